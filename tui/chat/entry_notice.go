package chat

import (
	"strings"

	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var noticeLooks = map[transcript.Level]look{
	transcript.Warning: {mark: theme.Warn.Render(theme.Caution) + " ", style: theme.Warn},
	transcript.Error:   {mark: theme.Bad.Render(theme.Failed) + " ", style: theme.Bad},
}

func notice(l *layout) {
	how, ok := noticeLooks[l.entry.Level]
	if !ok {
		how = look{style: theme.Dim}
	}
	l.addText(strings.TrimSpace(l.entry.Text), how)
}

func compaction(l *layout) {
	head := headline{words: "Conversation compacted", style: theme.Dim}
	if l.entry.Open {
		head.words = "Compacting the conversation" + theme.Ellipsis
	}
	if l.foldable = l.entry.Text != ""; l.foldable {
		head.mark = l.foldMark()
	}
	l.addHeadline(head)
	if l.open {
		l.addMarkdown()
	}
}

var stopWords = map[transcript.StopReason]string{
	transcript.StopCutOff:     "Cut off: battlelab ended during this turn",
	transcript.StopUnfinished: "The harness recorded no end for this turn",
	"max_tokens":              "Stopped at the token limit",
	"max_turn_requests":       "Stopped at the limit of requests for a turn",
	"refusal":                 "The model refused to continue",
}

func turnEnd(l *layout) {
	var end transcript.TurnEnd
	if l.entry.End != nil {
		end = *l.entry.End
	}
	head := verdict(end.Reason)
	if end.Took > 0 {
		head.words += theme.Dot + text.Duration(end.Took)
	}
	if end.Tokens > 0 {
		head.words += theme.Dot + text.Tokens(end.Tokens) + " tokens"
	}
	head.wrap = true
	l.addHeadline(head)
	cause := look{mark: indent, style: theme.Dim}
	if end.Reason == transcript.StopError {
		cause.style = theme.Bad
	}
	l.addText(strings.TrimSpace(l.entry.Text), cause)
	l.quiet = l.entry.Text == ""
}

func verdict(reason transcript.StopReason) headline {
	switch reason {
	case transcript.StopDone:
		return headline{words: "Done", style: theme.Dim}
	case transcript.StopUnknown:
		return headline{words: "Sent to the pane", style: theme.Dim}
	case "":
		return headline{words: "Turn ended", style: theme.Dim}
	case transcript.StopCancelled:
		return headline{mark: badge.Progress(transcript.Cancelled), words: "Cancelled", style: theme.Warn}
	case transcript.StopError:
		return headline{mark: badge.Progress(transcript.Failed), words: "The turn failed", style: theme.Bold + theme.Bad}
	}
	words, ok := stopWords[reason]
	if !ok {
		words = "Stopped: " + string(reason)
	}
	return headline{mark: theme.Warn.Render(theme.Caution), words: words, style: theme.Warn}
}
