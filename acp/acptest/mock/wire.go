package mock

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Agent is one launch of a [Program]. It exits when its input ends, as most agents do.
type Agent struct {
	Launch
	// Session is the conversation's id.
	Session string

	t              testing.TB
	control        net.Conn
	stdout, stderr io.Writer
	inbox          chan Message
	done           chan int
	gone           chan struct{}
	lingers        atomic.Bool
	hungUp         func(awaited string)
	prompt         Message
}

// Message is a line of JSON-RPC.
type Message struct {
	ID                    json.RawMessage
	Method                string
	Params, Result, Error json.RawMessage
}

// Param gives the value at a path of names in the params: a string's text, or else JSON.
func (m Message) Param(path ...string) string {
	raw := m.Params
	for _, name := range path {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(raw, &object) // what is absent is ""
		raw = object[name]
	}
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// Quote gives text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func (a *Agent) listen(stdin io.Reader) {
	for in := json.NewDecoder(stdin); ; {
		var message Message
		if in.Decode(&message) != nil {
			break
		}
		a.inbox <- message
	}
	close(a.inbox)
	if !a.lingers.Load() {
		a.Exit(0)
	}
}

func (a *Agent) next(awaited string) Message {
	a.t.Helper()
	select {
	case message, open := <-a.inbox:
		if !open {
			a.hungUp(awaited)
		}
		return message
	case <-time.After(Patience):
		a.t.Fatalf("the client never sent %s", awaited)
		return Message{}
	}
}

// Next takes the client's next message, whatever it is.
func (a *Agent) Next() Message {
	a.t.Helper()
	return a.next("another message")
}

// Expect takes the client's next message, which must call method.
func (a *Agent) Expect(method string) Message {
	a.t.Helper()
	message := a.next(method)
	if message.Method != method {
		a.t.Fatalf("the client sent %s in place of %s", message, method)
	}
	return message
}

// Answer takes the client's next message, which must answer the request with this id.
func (a *Agent) Answer(id int) Message {
	a.t.Helper()
	message := a.next(fmt.Sprint("an answer to request ", id))
	if message.Method != "" || string(message.ID) != fmt.Sprint(id) {
		a.t.Fatalf("the client sent %s in place of an answer to request %d", message, id)
	}
	return message
}

// Sync returns once the client has handled all that was sent, and fails if it had anything else to say.
func (a *Agent) Sync() {
	a.t.Helper()
	const id = -1
	a.Request(id, "_mock/unknown", "{}")
	a.Answer(id)
}

// Write prints to standard output as it is. It blocks while the client is not reading.
func (a *Agent) Write(p []byte) (int, error) { return a.stdout.Write(p) }

// Raw prints a line. As for a real agent, it is lost if the client has gone.
func (a *Agent) Raw(line string) { _, _ = io.WriteString(a.stdout, line+"\n") }

// Stderr prints to standard error as it is.
func (a *Agent) Stderr(text string) { _, _ = io.WriteString(a.stderr, text) }

// envelope joins the lines of JSON that a test has spread out.
func envelope(members string) string {
	return `{"jsonrpc":"2.0",` + strings.ReplaceAll(members, "\n", "") + "}"
}

// Reply answers a request.
func (a *Agent) Reply(to Message, result string) {
	a.Raw(envelope(fmt.Sprintf(`"id":%s,"result":%s`, to.ID, result)))
}

// Refuse answers a request with an error object.
func (a *Agent) Refuse(to Message, failure string) {
	a.Raw(envelope(fmt.Sprintf(`"id":%s,"error":%s`, to.ID, failure)))
}

// Request sends a request. [Agent.Answer] takes its answer.
func (a *Agent) Request(id int, method, params string) {
	a.Raw(envelope(fmt.Sprintf(`"id":%d,"method":%q,"params":%s`, id, method, params)))
}

// Notify sends a notification.
func (a *Agent) Notify(method, params string) { a.Raw(notification(method, params)) }

func notification(method, params string) string {
	return envelope(fmt.Sprintf(`"method":%q,"params":%s`, method, params))
}
