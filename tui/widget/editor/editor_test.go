package editor

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane/panetest"
)

const family = "👨‍👩‍👧"

// open makes an editor from a text in which | marks the cursor.
func open(t testing.TB, options Options, marked string) (*Editor, *panetest.Driver) {
	e, d := New(options), panetest.New(t)
	before, after, _ := strings.Cut(marked, "|")
	e.Reset(before + after)
	e.cursor, d.Pane = len(before), e
	return e, d
}

func wantText(t *testing.T, e *Editor, want string) {
	t.Helper()
	if got := e.Text()[:e.Cursor()] + "|" + e.Text()[e.Cursor():]; got != want {
		t.Errorf("the text is %q, want %q", got, want)
	}
}

func TestKeys(t *testing.T) {
	for _, test := range []struct{ start, keys, want string }{
		{"a|", "enter ctrl+j shift+enter alt+enter", "a\n\n\n\n|"},
		{"a" + family + "|", "left", "a|" + family},
		{"a" + family + "e\u0301|", "backspace ctrl+h", "a|"},
		{"|🇯🇵🇫🇷", "ctrl+f ctrl+d delete", "🇯🇵|"},
		{"|\u0301", "e", "e\u0301|"},
		{"|", "backspace delete left right up down ctrl+k ctrl+u ctrl+w ctrl+y ctrl+_ alt+/", "|"},
		{"a\nb|c\nd", "ctrl+a x ctrl+e", "a\nxbc|\nd"},
		{"a\nb|c\nd", "ctrl+home x ctrl+end", "xa\nbc\nd|"},
		{"foo bar.baz|", "alt+b ctrl+left", "foo |bar.baz"},
		{"|foo, bar", "alt+f alt+d", "foo|"},
		{"foo bar.baz |", "ctrl+w", "foo |"},
		{"foo bar.baz|", "alt+backspace", "foo bar.|"},
		{"a|b\nc", "ctrl+k ctrl+k end ctrl+y", "acb\n|"},
		{"one two|", "ctrl+w ctrl+w ctrl+y ctrl+y", "one twoone two|"},
		{"a\nb|", "ctrl+u ctrl+u", "a|"},
		{"abc|d\nx\nabcd", "down down", "abcd\nx\nabc|d"},
		{"あい\nabc|", "up", "あ|い\nabc"},
		{"|", "a b space c d ctrl+_", "ab|"},
		{"|", "a b space c d ctrl+_ ctrl+/ alt+/", "ab|"},
		{"ab|c", "backspace backspace ctrl+_", "ab|c"},
		{"|", "a ctrl+_ b alt+/", "b|"},
		{"a|", "ctrl+p ctrl+t ctrl+s tab esc", "a|"},
	} {
		t.Run(test.keys, func(t *testing.T) {
			e, d := open(t, Options{}, test.start)
			d.Press(strings.Fields(test.keys)...)
			wantText(t, e, test.want)
		})
	}
}

func TestDrawing(t *testing.T) {
	for _, test := range []struct {
		options    Options
		text, want string
		x, y       int
	}{
		{Options{Placeholder: "Type something"}, "", "Type some…", 0, 0},
		{Options{}, "one two three", "one two \nthree", 5, 1},
		{Options{}, "abcdefghijk", "abcdefghi\njk", 2, 1},
		{Options{}, "あい" + family, "あい" + family, 6, 0},
		{Options{}, "あいうえお", "あいうえ\nお", 2, 1},
		{Options{}, "\ta\x1b[\x7f\u202e", "    a␛[��", 9, 0},
		{Options{}, "\u009b\xff", "��", 2, 0},
		{Options{}, "1\n2\n3\n4\n", "3\n4\n", 0, 2},
		{Options{Masked: true}, "a あ\n", "••••", 4, 0},
		{Options{SingleLine: true}, "one two three", "two three", 9, 0},
		{Options{SingleLine: true}, "one| two three", "one two th", 3, 0},
		{Options{SingleLine: true}, "a\nb", "a␊b", 3, 0},
	} {
		e, d := open(t, test.options, test.text)
		d.Width, d.Height = 10, 3
		got, cursor := d.Screen(), *e.View(10, 3).Cursor
		if got != test.want || cursor != (tea.Position{X: test.x, Y: test.y}) {
			t.Errorf("%q is drawn as %q with the cursor at %v, want %q at %d,%d", test.text, got, cursor, test.want, test.x, test.y)
		}
	}
}

func TestClick(t *testing.T) {
	e, d := open(t, Options{}, "hidden\nあいう\nend")
	d.Height = 2
	d.Send(tea.MouseClickMsg{X: 3, Button: tea.MouseLeft})
	wantText(t, e, "hidden\nあ|いう\nend")
	d.Send(tea.MouseClickMsg{X: 50, Button: tea.MouseLeft})
	wantText(t, e, "hidden\nあいう|\nend")
}

func TestPaste(t *testing.T) {
	for _, test := range []struct {
		options      Options
		pasted, want string
		refused      bool
	}{
		{Options{}, "a\r\nb\rc\t\x00", "a\nb\nc\t\x00|", false},
		{Options{SingleLine: true}, "a\nb\n", "a b|", false},
		{Options{SingleLine: true, Masked: true}, "token\n", "token|", false},
		{Options{SingleLine: true, Masked: true}, "a\nb", "|", true},
		{Options{Limit: 3}, "あいう", "あいう|", false},
		{Options{Limit: 3}, "abcd", "|", true},
	} {
		e, d := open(t, test.options, "")
		d.Send(tea.PasteMsg{Content: test.pasted})
		wantText(t, e, test.want)
		if (e.Refused() != nil) != test.refused {
			t.Errorf("pasting %q: refused is %v", test.pasted, e.Refused())
		}
	}
}

func TestAStoredTextPastTheLimitCanOnlyShrink(t *testing.T) {
	e, d := open(t, Options{Limit: 2}, "abcd")
	if d.Press("x"); e.Refused() == nil {
		t.Error("typing was not refused")
	}
	if d.Press("backspace"); e.Refused() != nil {
		t.Error(e.Refused())
	}
	wantText(t, e, "abc|")
}

func TestSetTextUndoesAndResetDoesNot(t *testing.T) {
	e, d := open(t, Options{}, "o|ld")
	version := e.Version()
	e.SetText("new")
	d.Press("ctrl+_")
	wantText(t, e, "o|ld")
	e.Reset("fresh")
	d.Press("ctrl+_", "alt+/")
	wantText(t, e, "fresh|")
	if e.Version() != version+3 {
		t.Errorf("three edits moved the version by %d", e.Version()-version)
	}
}

func TestAFoldIsOneGlyph(t *testing.T) {
	e, d := open(t, Options{}, "a|z")
	if err := e.InsertFolded("1\n2\n"); err != nil {
		t.Fatal(err)
	}
	d.Press("home", "x", "end", "left")
	d.Sees("xa[Pasted 2 lines]z")
	d.Press("backspace")
	wantText(t, e, "xa|z")
	d.Press("ctrl+_")
	d.Sees("xa[Pasted 2 lines]z")
	e.Unfold()
	d.Sees("xa1\n2\nz")
}

func TestMouseReportsAreNotTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"[<65;10;5M": "|", "a[<0;1;2mb": "ab|", "a<64;100;50M": "a|", "65;10;5M": "|", "[1;31;40m": "[1;31;40m|",
	} {
		e, d := open(t, Options{}, "")
		d.Type(typed)
		wantText(t, e, want)
		d.Press("ctrl+_", "alt+/")
		wantText(t, e, want)
	}
}

func BenchmarkKeyIn100000Characters(b *testing.B) {
	for _, test := range []struct {
		name, text string
		options    Options
	}{
		{"lines", strings.Repeat("\ta line\n", 12_500), Options{}},
		{"one line", strings.Repeat("word ", 20_000), Options{}},
		{"one word", strings.Repeat("x", 100_000), Options{}},
		{"wide", strings.Repeat("あ", 100_000), Options{}},
		{"single-line field", strings.Repeat("x", 100_000), Options{SingleLine: true}},
	} {
		for _, place := range []string{"ctrl+home", "ctrl+end"} {
			b.Run(test.name+"/"+place, func(b *testing.B) {
				e, d := open(b, test.options, test.text)
				d.Press(place)
				presses := []tea.Msg{panetest.Key("x"), panetest.Key("backspace")}
				for i := 0; b.Loop(); i++ {
					e.Update(presses[i%2])
					e.View(160, e.Height(160, 20))
				}
			})
		}
	}
}
