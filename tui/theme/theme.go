// Package theme holds the workbench's colours and marks.
//
// Colours come from the terminal's own 16, so they suit a light or dark palette without asking
// the terminal which it has. Every state also has a mark, so none depends on colour.
package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Style is a ready-made escape sequence: Lip Gloss's own Render is too slow to call for each span of a frame.
type Style string

// Reset ends any style.
const Reset = "\x1b[m"

func compile(style lipgloss.Style) Style {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return Style(start)
}

// Render styles one line of text that holds no styles of its own.
func (s Style) Render(text string) string {
	if s == "" || text == "" {
		return text
	}
	return string(s) + text + Reset
}

var base = lipgloss.NewStyle()

// The styles. Adding two gives both.
var (
	Plain     Style
	Bold      = compile(base.Bold(true))
	Dim       = compile(base.Faint(true))
	Italic    = compile(base.Italic(true))
	Underline = compile(base.Underline(true))
	Strike    = compile(base.Strikethrough(true))
	Selected  = compile(base.Reverse(true))
	Accent    = compile(base.Foreground(lipgloss.Cyan))
	Good      = compile(base.Foreground(lipgloss.Green))
	Warn      = compile(base.Foreground(lipgloss.Yellow))
	Bad       = compile(base.Foreground(lipgloss.Red))
	Keyword   = compile(base.Foreground(lipgloss.Magenta))
	Literal   = compile(base.Foreground(lipgloss.Blue))
)

// The marks, each one cell wide.
const (
	Prompt   = "›"
	Cursor   = "▌"
	Done     = "✓"
	Running  = "●"
	Waiting  = "○"
	Failed   = "✗"
	Stopped  = "■"
	NeedsYou = "!"
	Unread   = "•"
	Detached = "◌"
	Caution  = "▲"
	Folded   = "▸"
	Unfolded = "▾"
	Rule     = "─"
	Divider  = "│"
	Ellipsis = "…"
)

// Dot separates the parts of a status line.
const Dot = " · "
