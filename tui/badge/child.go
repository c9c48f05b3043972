package badge

import (
	"strconv"
	"time"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// quiet is how long a running agent may give no sign before we say so.
const quiet = 30 * time.Second

// Pill is the styled count of what is below a session, or "". Its node is filled while any of that runs.
func Pill(below int, running bool) string {
	switch {
	case below == 0:
		return ""
	case running:
		return (theme.Good + theme.Bold).Render("├" + theme.Running + strconv.Itoa(below))
	}
	return theme.Dim.Render("├" + theme.Waiting + strconv.Itoa(below))
}

// ChildMark is the styled mark for a child's state.
func ChildMark(child transcript.Child) string {
	if child.NeedsYou {
		return badges[session.NeedsYou].Sign()
	}
	return Progress(child.Status)
}

// ChildLabel is a child's name, as plain text that also tells a shell from an agent.
func ChildLabel(child transcript.Child) string {
	if child.Kind == transcript.ChildShell {
		return "$ " + session.ChildName(child)
	}
	return session.ChildName(child)
}

// ChildFacts lists what is known of a child, styled, the most pressing first. A zero now leaves out what changes by the clock.
func ChildFacts(child transcript.Child, now time.Time) (facts []string) {
	ticking := child.Running() && !now.IsZero()
	// Counted from whole seconds, so that all the clocks on screen move in one frame.
	since := func(t time.Time) time.Duration { return now.Sub(t.Truncate(time.Second)) }
	switch {
	case child.NeedsYou:
		needs := badges[session.NeedsYou]
		facts = append(facts, needs.Style.Render(needs.Word))
	case child.Session != "" && child.Owed && child.Status == transcript.Pending:
		facts = append(facts, theme.Warn.Render("cut off"))
	case child.Kind != transcript.ChildAgent && child.Session == "" && child.Phase != "":
		facts = append(facts, theme.Accent.Render(child.Phase))
	case child.Kind == transcript.ChildAgent && ticking && !child.Heard.IsZero() && since(child.Heard) >= quiet:
		facts = append(facts, theme.Warn.Render("silent "+text.Duration(since(child.Heard))))
	}
	switch {
	case child.Started.IsZero():
	case ticking && since(child.Started) >= time.Second:
		facts = append(facts, theme.Dim.Render(text.Duration(since(child.Started))))
	case !child.Ended.IsZero():
		facts = append(facts, theme.Dim.Render(text.Duration(child.Ended.Sub(child.Started))))
	}
	if child.Tokens > 0 {
		facts = append(facts, theme.Dim.Render(text.Tokens(child.Tokens)+" tok"))
	}
	return facts
}
