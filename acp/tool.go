package acp

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

func toolUpdate(call sdk.ToolCallUpdate) transcript.ToolUpdate {
	update := transcript.ToolUpdate{Tool: transcript.Tool{
		ID: string(call.ToolCallId), Title: set(call.Title),
		Kind: string(set(call.Kind)), Status: transcript.Status(set(call.Status)),
	}}
	update.Command, update.Input = arguments(set(call.RawInput))

	var blocks []sdk.ContentBlock
	for _, item := range set(call.Content) {
		switch {
		case item.Content != nil:
			blocks = append(blocks, item.Content.Content)
		case item.Diff != nil:
			update.Diffs = append(update.Diffs, transcript.Diff{
				Path: item.Diff.Path, Old: value(item.Diff.OldText), New: item.Diff.NewText, Created: item.Diff.OldText == nil,
			})
		}
	}
	if len(blocks) > 0 {
		update.Output = new(describe(blocks...))
	}
	shellOutput(&update, set(call.Meta))
	return update
}

// shellOutput reads the _meta convention that several harnesses share in place of the terminal methods.
func shellOutput(update *transcript.ToolUpdate, meta sdk.Meta) {
	type output struct{ Data *string }
	if whole := Peek[output](meta["terminal_output"]).Data; whole != nil {
		update.Output = whole
	}
	update.More = value(Peek[output](meta["terminal_output_delta"]).Data)
	update.ExitCode = Peek[struct {
		Code *int `json:"exit_code"`
	}](meta["terminal_exit"]).Code
}

// arguments splits a call's input into its shell command and the rest.
func arguments(input json.RawMessage) (command, rest string) {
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

// plain gives a JSON string's text, and any other value as it is written.
func plain(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// Members walks a JSON object in the order it was written, which a map would lose.
func Members(object json.RawMessage) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		decoder := json.NewDecoder(bytes.NewReader(object))
		if open, _ := decoder.Token(); open != json.Delim('{') {
			return
		}
		for decoder.More() {
			key, _ := decoder.Token()
			name, _ := key.(string)
			var raw json.RawMessage
			if decoder.Decode(&raw) != nil || !yield(name, raw) {
				return
			}
		}
	}
}
