// Package badge is how the state of a session or of a piece of work looks, wherever it is shown.
package badge

import (
	"cmp"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/theme"
)

// Badge is a state as a mark and a word.
type Badge struct {
	Style      theme.Style
	Mark, Word string
}

var badges = map[session.State]Badge{
	session.Detached: {theme.Dim, theme.Detached, "detached"},
	session.Starting: {theme.Dim, theme.Ellipsis, "starting"},
	session.Idle:     {theme.Dim, theme.Waiting, "idle"},
	session.Working:  {theme.Accent, theme.Running, "working"},
	session.NeedsYou: {theme.Warn + theme.Bold, theme.NeedsYou, "needs you"},
	session.Unknown:  {theme.Dim, "?", "unknown"},
	session.Failed:   {theme.Bad, theme.Failed, "failed"},
}

var workingBelow = Badge{theme.Good, "↓", "working below"}

// Of is the badge for a session. unread says that it has output that the user has not seen.
func Of(status session.Status, unread bool) Badge {
	switch {
	case status.Elsewhere != nil && !status.State.Live():
		return Badge{theme.Keyword, "↗", "in another window"}
	case status.Outside && !status.State.Live():
		return Badge{theme.Keyword, "↗", "in its own UI"}
	case status.Asker.ID != "" && status.State == session.Detached:
		return badges[session.NeedsYou]
	case status.Archived && !status.State.Live():
		return Badge{theme.Dim, theme.Detached, "archived"}
	case status.State == session.Detached && WorkingBelow(status) > 0:
		return workingBelow
	case status.State != session.Idle:
	case status.LastTurn != nil && status.LastTurn.Reason == transcript.StopError:
		return Badge{theme.Bad, theme.Failed, "turn failed"}
	case unread:
		return Badge{theme.Good, theme.Done, "unread"}
	case WorkingBelow(status) > 0:
		return workingBelow
	case status.Driven:
		return Badge{theme.Good, "»", "supervised"}
	}
	return badges[status.State]
}

// Sign is the styled mark.
func (b Badge) Sign() string { return b.Style.Render(b.Mark) }

func (b Badge) String() string { return b.Style.Render(b.Mark + " " + b.Word) }

// The glyphs differ in shape from each other, and stay clear of the colours that mean a state.
var glyphs = func() (styled [session.Glyphs]string) {
	styles := []theme.Style{theme.Keyword, theme.Literal, theme.Plain}
	for i, shape := range []rune("◆▲★□▼♣◇△☆♠▽✚") {
		styled[i] = styles[i%len(styles)].Render(string(shape))
	}
	return styled
}()

// Glyph is the styled cell that tells a session from others of its harness.
func Glyph(status session.Status) string { return glyphs[status.GlyphIndex()] }

var progressMarks = map[transcript.Status]string{
	transcript.InProgress: theme.Accent.Render(theme.Running),
	transcript.Completed:  theme.Good.Render(theme.Done),
	transcript.Failed:     theme.Bad.Render(theme.Failed),
	transcript.Cancelled:  theme.Warn.Render(theme.Stopped),
}

// Progress is the styled mark for a tool call or a plan's step.
func Progress(status transcript.Status) string {
	return cmp.Or(progressMarks[status], theme.Dim.Render(theme.Waiting))
}
