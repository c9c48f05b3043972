package acp

import (
	"bytes"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// toolCall stands in for the SDK's type, which reads a call's output a dozen times over.
type toolCall struct {
	ID        string            `json:"toolCallId"`
	Title     string            `json:"title"`
	Kind      sdk.ToolKind      `json:"kind"`
	Status    transcript.Status `json:"status"`
	Content   json.RawMessage   `json:"content"`
	RawInput  json.RawMessage   `json:"rawInput"`
	RawOutput json.RawMessage   `json:"rawOutput"`
	Meta      json.RawMessage   `json:"_meta"`
}

type toolContent struct {
	Type    string          `json:"type"`
	Content json.RawMessage `json:"content"`
	Path    string          `json:"path"`
	OldText string          `json:"oldText"`
	NewText string          `json:"newText"`
}

func (call *toolCall) update(kind string) Update {
	return Update{Kind: kind, Meta: call.Meta, RawInput: call.RawInput, RawOutput: call.RawOutput}
}

func (call *toolCall) event() transcript.ToolUpdate {
	update := transcript.ToolUpdate{Tool: transcript.Tool{ID: call.ID, Title: call.Title, Kind: string(call.Kind), Status: call.Status}}
	update.Command, update.Input = Arguments(call.RawInput)

	var items []toolContent
	var output []string
	_ = decode(call.Content, &items) // it may be absent
	for _, item := range items {
		switch item.Type {
		case "content":
			text, ok := textOf(item.Content)
			if !ok {
				text = describe(Peek[sdk.ContentBlock](item.Content))
			}
			output = append(output, text)
		case "diff":
			// The protocol has null for a new file, but several harnesses send "".
			update.Diffs = append(update.Diffs, transcript.Diff{Path: item.Path, Old: item.OldText, New: item.NewText, Created: item.OldText == ""})
		}
	}
	if output != nil {
		update.Output = new(strings.Join(output, "\n"))
	}
	shellOutput(&update, call.Meta)
	return update
}

// shellOutput reads the _meta convention that several harnesses share in place of the terminal methods.
func shellOutput(update *transcript.ToolUpdate, raw json.RawMessage) {
	type output struct {
		Data *string `json:"data"`
	}
	var meta struct {
		Whole output `json:"terminal_output"`
		More  output `json:"terminal_output_delta"`
		Exit  struct {
			Code *int `json:"exit_code"`
		} `json:"terminal_exit"`
	}
	_ = decode(raw, &meta) // it may be absent
	if meta.Whole.Data != nil {
		update.Output = meta.Whole.Data
	}
	update.More, update.ExitCode = value(meta.More.Data), meta.Exit.Code
}

// Arguments splits a call's input into its shell command and the rest.
func Arguments(input json.RawMessage) (command, rest string) {
	var lines []string
	for name, raw := range Members(input) {
		text := plain(raw)
		if name == "command" {
			command = text
		} else {
			lines = append(lines, name+": "+text)
		}
	}
	if command == "" && lines == nil && !bytes.HasPrefix(input, []byte("{")) {
		return "", plain(input)
	}
	return command, strings.Join(lines, "\n")
}
