// Package control is the socket through which commands reach a running workbench.
//
// A workbench runs a [Server]. A command uses [List] or [Find] to learn where a session is live, and a
// [Client] to act on it there. A connection carries one request as a line of JSON, then any notices and
// one result the other way. Hanging up withdraws the request.
//
// What an agent asks for waits in [Approvals] until the user has answered. That prevents accidents and is
// no sandbox: a caller says itself that it is an agent. A [Use] of a tool is different: it carries the
// token of one session's start, and reaches only that session's children.
package control

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// maxLine has room for the largest message that a command reads, with the usual share of escapes.
const maxLine = 32 << 20

var errTooLarge = fmt.Errorf("more than %d MiB cannot pass between a command and a workbench", maxLine>>20)

type verb string

const (
	verbList    verb = "list"
	verbSend    verb = "send"
	verbWait    verb = "wait"
	verbRename  verb = "rename"
	verbArchive verb = "archive"
	verbApprove verb = "approve"
	verbUse     verb = "use"
)

type request struct {
	Verb verb `json:"verb"`
	// Agent is the session whose agent is calling, or "" for the user.
	Agent   string   `json:"agent,omitempty"`
	Session string   `json:"session,omitempty"`
	Message Message  `json:"message,omitzero"`
	NoWait  bool     `json:"no_wait,omitempty"`
	Title   string   `json:"title,omitempty"`
	Force   bool     `json:"force,omitempty"`
	Propose Proposal `json:"propose,omitzero"`
	Token   string   `json:"token,omitempty"`
	Use     Use      `json:"use,omitzero"`
}

// response is a notice if it has one, and otherwise the result.
type response struct {
	Notice   string                `json:"notice,omitempty"`
	Error    string                `json:"error,omitempty"`
	Sessions []Summary             `json:"sessions,omitempty"`
	Reply    string                `json:"reply,omitempty"`
	Reason   transcript.StopReason `json:"reason,omitempty"`
	Running  []string              `json:"running,omitempty"`
}

// Message is a message as a command gives it. A template travels unfilled, so that its
// stored secrets are opened only by the process that delivers it.
type Message struct {
	Text string `json:"text,omitempty"`
	// Typed lets a / or ! at the start of Text be a command.
	Typed bool `json:"typed,omitempty"`
	// Template is an id. Values fill its fields, typed-once secrets among them.
	Template string             `json:"template,omitempty"`
	Values   map[string]string  `json:"values,omitempty"`
	Images   []transcript.Image `json:"images,omitempty"`
}

// Assemble makes the message to send. An agent's is recorded as such, and is never a command.
func (m Message) Assemble(lib *library.Library, byAgent bool) (session.Message, error) {
	message := session.Message{Text: m.Text, Author: transcript.ByUser, Command: m.Typed}
	if m.Template != "" {
		filled, err := m.fill(lib)
		if err != nil {
			return message, err
		}
		message = session.FromTemplate(filled)
	}
	message.Images = append(message.Images, m.Images...)
	if byAgent {
		message.Author, message.Command = transcript.ByAgent, false
	}
	return message, message.Check()
}

func (m Message) fill(lib *library.Library) (library.Message, error) {
	snapshot, err := lib.Load()
	if err != nil {
		return library.Message{}, err
	}
	template, err := snapshot.Find(m.Template)
	if err != nil {
		return library.Message{}, err
	}
	return snapshot.Assemble(template, m.Values)
}

func writeLine[T request | response](to io.Writer, value T) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if len(line) >= maxLine {
		return errTooLarge
	}
	_, err = to.Write(append(line, '\n'))
	return err
}

func lines(from io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(from)
	scanner.Buffer(nil, maxLine)
	return scanner
}

func readLine[T request | response](from *bufio.Scanner) (value T, err error) {
	switch {
	case from.Scan():
		err = json.Unmarshal(from.Bytes(), &value)
	case errors.Is(from.Err(), bufio.ErrTooLong):
		err = errTooLarge
	default:
		err = io.EOF
	}
	return value, err
}
