package harness

import (
	"errors"
	"fmt"
	"strings"

	"battlelab/acp"
	"battlelab/store/transcript"
)

var gemini = Harness{
	ID: "gemini", Name: "Gemini CLI", Mark: "GM",
	ACP: []string{"gemini", "--acp"}, Terminal: []string{"gemini"},
	Install: "npm install -g @google/gemini-cli",
	SignIn:  "gemini",
	Tested:  "0.72.0", minVersion: "0.72.0", minNode: 20,
	Asking:       []string{"default", "plan"},
	opensToCheck: true,
	nesting:      []string{"GEMINI_CLI"},
	dialect:      geminiDialect, reader: geminiReader, ui: geminiUI, below: newGeminiBelow,
	consultant: geminiConsultant, outfitter: geminiOutfitter,
}

func geminiDialect(_ acp.Update, event transcript.Event, emit func(transcript.Event)) {
	switch e := event.(type) {
	case transcript.Chunk:
		// A change of mode is announced as if the agent had said it.
		if mode, ok := strings.CutPrefix(e.Text, "[MODE_UPDATE] "); ok && !strings.ContainsAny(mode, " \n") {
			event = transcript.ModeChanged(mode)
		}
	case transcript.ToolUpdate:
		if e.Kind == "execute" {
			e.Command = e.Title // it sends no rawInput
			if e.Output != nil && e.Status == transcript.Pending {
				e.Input, e.Output = *e.Output, nil // where and why it would run, and no output yet
			} else if e.Output != nil {
				e.Output = new(trimLineEnds(*e.Output)) // padded to 80 columns
			}
		}
		if event = e; strings.HasPrefix(e.ID, geminiDelegates+"__") && e.Status != "" && e.Status != transcript.Pending {
			emit(e)
			event = geminiSubagent(e)
		}
	case transcript.TurnEnded:
		// A model's error comes as the body of its HTTP response.
		if refusal, ok := errors.AsType[*acp.Refusal](e.Err); ok {
			if body := acp.Peek[struct{ Error struct{ Message string } }]([]byte(refusal.Message)); body.Error.Message != "" {
				e.Err = fmt.Errorf("the model answered %d: %s", refusal.Code, body.Error.Message)
			}
		}
		event = e
	}
	emit(event)
}

// geminiSubagent is the child that a call stands for. The files add its prompt, its tokens and whether it failed.
func geminiSubagent(call transcript.ToolUpdate) transcript.Child {
	child := transcript.Child{ID: call.ID, Call: call.ID, Status: call.Status}
	if child.Running() {
		child.Title = strings.Trim(strings.TrimPrefix(call.Title, "Delegating to agent "), "'")
	}
	return child
}

func trimLineEnds(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
