package harness

import (
	"battlelab/acp"
	"battlelab/store/transcript"
)

// newQwenDialect also says which subagent asks for a permission. The request has only its call's
// id, and it is the call's start that names the call above it.
func newQwenDialect() acp.Dialect {
	titles, makers := map[string]string{}, map[string]transcript.Child{}
	return func(update acp.Update, event transcript.Event, emit func(transcript.Event)) {
		if call, ok := event.(transcript.ToolUpdate); ok {
			meta := acp.Peek[struct{ ParentToolCallID, SubagentType string }](update.Meta)
			if title := acp.Peek[struct{ Description string }](update.RawInput).Description; title != "" {
				titles[call.ID] = title
			}
			switch maker, known := makers[call.ID]; {
			case call.Status.Finished():
				delete(titles, call.ID)
				delete(makers, call.ID)
			case known && call.Status == transcript.Pending:
				emit(maker)
			case update.Kind == "tool_call" && meta.ParentToolCallID != "" && meta.SubagentType != "":
				above := meta.ParentToolCallID
				makers[call.ID] = transcript.Child{ID: qwenAgentID(meta.SubagentType, above), Call: above, Title: titles[above]}
				emit(makers[call.ID]) // the request may come before the files have been read
			}
		}
		qwenDialect(update, event, emit)
	}
}

func qwenAgentID(kind, call string) string { return kind + "-" + call }
