package tui

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"battlelab/acp/acptest/mock"
)

const beCounter = "be-the-counting-agent"

func init() {
	if len(os.Args) == 2 && os.Args[1] == beCounter {
		count()
		os.Exit(0)
	}
}

// counted is the reply to a message, in chunks that all differ, so that a lost or repeated one shows.
func counted(message string) (chunks []string) {
	for i := range 40 {
		chunks = append(chunks, fmt.Sprintf("%s/%d. ", message, i))
	}
	return chunks
}

// count is an agent. After its reply it ends the turn, waits for a cancel or dies, as the message's first word says.
func count() {
	reply := func(id json.RawMessage, result string) {
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", id, result)
	}
	var prompt mock.Message
	for in := json.NewDecoder(os.Stdin); ; {
		var message mock.Message
		if in.Decode(&message) != nil {
			return
		}
		switch message.Method {
		case "initialize":
			reply(message.ID, `{"protocolVersion":1,`+mock.Capable+`}`)
		case "session/new":
			reply(message.ID, fmt.Sprintf(`{"sessionId":"counter-%d-%d"}`, os.Getpid(), time.Now().UnixNano()))
		case "session/load":
			reply(message.ID, `{}`)
		case "session/cancel":
			reply(prompt.ID, `{"stopReason":"cancelled"}`)
		case "session/prompt":
			prompt = message
			for _, chunk := range counted(prompt.Text()) {
				fmt.Println(mock.UpdateLine(prompt.Param("sessionId"), "agent_message_chunk", mock.Content(chunk)))
			}
			switch verb, _, _ := strings.Cut(prompt.Text(), " "); verb {
			case "say":
				reply(prompt.ID, `{"stopReason":"end_turn"}`)
			case "crash":
				os.Exit(3)
			}
		}
	}
}
