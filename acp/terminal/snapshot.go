package terminal

import (
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// A Snapshot is what a harness's driver goes by. Nothing in it is masked, so none of it is to be drawn or stored.
type Snapshot struct {
	// Lines has the text of each row of the screen, without trailing blanks.
	Lines []string
	// Solid is Lines with blanks for all that is faint or grey, as the placeholder in a prompt is.
	Solid         []string
	Cursor        uv.Position
	CursorVisible bool
	AltScreen     bool
	Title         string

	// Status is the program's last report of its state (OSC 7501), such as "state=idle:app=codex".
	Status string
	// Statuses counts the reports.
	Statuses int
	// Recent holds the last few reports, oldest first.
	Recent []string

	BracketedPaste bool
	// Blurred is set once the program has been told that it lost the focus.
	Blurred bool
	// Raw is whether the program takes input key by key. A change in it alone does not close [Terminal.Changed].
	Raw bool
	// Outputs grows whenever the program writes, and Inputs with each key or paste of the user's.
	Outputs, Inputs int
	// LastInput is the user's last key, or the zero Key after a paste.
	LastInput uv.Key
}

// Snapshot gives the state of the terminal at one moment.
func (t *Terminal) Snapshot() Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.screen
	snap := Snapshot{
		Cursor: s.CursorPosition(), CursorVisible: s.modes[ansi.ModeTextCursorEnable], AltScreen: s.IsAltScreen(),
		Title: s.title, Statuses: s.statusCount, Recent: slices.Clone(s.statuses),
		BracketedPaste: s.modes[ansi.ModeBracketedPaste], Blurred: t.blurred, Raw: t.pty.Raw(),
		Outputs: t.outputs, Inputs: t.inputs, LastInput: t.lastInput,
	}
	if n := len(s.statuses); n > 0 {
		snap.Status = s.statuses[n-1]
	}
	for _, line := range s.page().grid.Lines {
		all, solid := textOf(trimmed(line))
		snap.Lines, snap.Solid = append(snap.Lines, all), append(snap.Solid, solid)
	}
	return snap
}

// StatusesSince gives the reports made since Statuses was count, as far as they are kept.
func (s Snapshot) StatusesSince(count int) []string {
	return s.Recent[len(s.Recent)-min(max(s.Statuses-count, 0), len(s.Recent)):]
}

// Faint reports whether a cell holds a character that is faint or grey.
func (s Snapshot) Faint(col, row int) bool {
	if row < 0 || row >= len(s.Lines) || row >= len(s.Solid) {
		return false
	}
	blank := func(line string) bool { return strings.TrimSpace(ansi.Cut(line, col, col+1)) == "" }
	return !blank(s.Lines[row]) && blank(s.Solid[row])
}

func textOf(line uv.Line) (all, solid string) {
	var a, s strings.Builder
	for x := 0; x < len(line); x++ {
		text, width := glyph(line, x), 1
		if whole(line, x) {
			width = line[x].Width
		}
		a.WriteString(text)
		if faint(&line[x].Style) {
			text = "  "[:width]
		}
		s.WriteString(text)
		x += width - 1
	}
	return strings.TrimRight(a.String(), " "), strings.TrimRight(s.String(), " ")
}

func faint(style *uv.Style) bool {
	if style.Fg == nil || style.Attrs&uv.AttrFaint != 0 {
		return style.Attrs&uv.AttrFaint != 0
	}
	// A grey has little colour, and is well short of both black and white.
	const tint, darkest, lightest = 0x2800, 0x4000, 0xb800
	r, g, b, _ := style.Fg.RGBA()
	low, high := min(r, g, b), max(r, g, b)
	return high-low <= tint && darkest <= low && high <= lightest
}
