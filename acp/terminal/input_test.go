package terminal

import (
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

func TestKeys(t *testing.T) {
	const kitty, other = "\x1b[>1u", "\x1b[>4;2m"
	shiftEnter, ctrlC := uv.Key{Code: uv.KeyEnter, Mod: uv.ModShift}, uv.Key{Code: 'c', Mod: uv.ModCtrl}
	capital := uv.Key{Code: 'a', Text: "A", Mod: uv.ModShift}
	for _, c := range []struct {
		asked string
		key   uv.Key
		want  string
	}{
		{"", shiftEnter, "\r"},
		{kitty, shiftEnter, "\x1b[13;2u"},
		{kitty + "\x1b[<u", shiftEnter, "\r"},
		{kitty + "\x1b[?1049h", shiftEnter, "\r"},
		{kitty + "\x1bc", shiftEnter, "\r"},
		{other, shiftEnter, "\x1b[27;2;13~"},
		{"\x1b[>4;1m", shiftEnter, "\x1b[27;2;13~"},
		{"", ctrlC, "\x03"},
		{"\x1b[>4;1m", ctrlC, "\x03"},
		{other, ctrlC, "\x1b[27;5;99~"},
		{kitty, ctrlC, "\x1b[99;5u"},
		{"", uv.Key{Code: 'с', BaseCode: 'c', Mod: uv.ModCtrl}, "\x03"},
		{kitty, uv.Key{Code: uv.KeyEnter}, "\r"},
		{kitty, uv.Key{Code: uv.KeyEscape}, "\x1b[27u"},
		{kitty, capital, "A"},
		{"\x1b[>31u", capital, "\x1b[97:65;2;65u"},
		{"", uv.Key{Code: uv.KeyExtended, Text: "👩‍💻"}, "👩‍💻"},
		{"", uv.Key{Code: 'b', Mod: uv.ModAlt}, "\x1bb"},
		{"", uv.Key{Code: 'c', Mod: uv.ModSuper}, ""},
		{"", uv.Key{Code: uv.KeySpace, Mod: uv.ModCtrl}, "\x00"},
		{"", uv.Key{Code: uv.KeyTab, Mod: uv.ModShift}, "\x1b[Z"},
		{"", uv.Key{Code: uv.KeyUp, Mod: uv.ModNumLock}, "\x1b[A"},
		{"\x1b[?1h", uv.Key{Code: uv.KeyUp}, "\x1bOA"},
		{"\x1b[?1h", uv.Key{Code: uv.KeyLeft, Mod: uv.ModCtrl}, "\x1b[1;5D"},
		{"", uv.Key{Code: uv.KeyF1}, "\x1bOP"},
		{"", uv.Key{Code: uv.KeyDelete, Mod: uv.ModShift}, "\x1b[3;2~"},
		{"", uv.Key{Code: uv.KeyKpEnter}, "\r"},
		{"", uv.Key{Code: uv.KeyKpBegin}, "\x1b[E"},
		{"\x1b=", uv.Key{Code: uv.KeyKp9}, "\x1bOy"},
		{kitty, uv.Key{Code: uv.KeyLeftShift, Mod: uv.ModShift}, ""},
	} {
		if got := newBare(80, 24).show(c.asked).screen.keyboard().encode(c.key); got != c.want {
			t.Errorf("%v after %q: got %q, want %q", c.key, c.asked, got, c.want)
		}
	}
}

func TestMouse(t *testing.T) {
	left, wheel := uv.Mouse{X: 2, Y: 3, Button: uv.MouseLeft}, uv.MouseWheelEvent{Button: uv.MouseWheelDown}
	for _, c := range []struct {
		asked string
		event uv.MouseEvent
		want  string
	}{
		{"", uv.MouseClickEvent(left), ""},
		{"", wheel, ""},
		{"\x1b[?1049h", wheel, "\x1b[B\x1b[B\x1b[B"},
		{"\x1b[?1049h\x1b[?1007l", wheel, ""},
		{"\x1b[?1049;1000;1006h", wheel, "\x1b[<65;1;1M"},
		{"\x1b[?1000h", uv.MouseReleaseEvent(left), "\x1b[M##$"},
		{"\x1b[?1000;1006h", uv.MouseReleaseEvent(left), "\x1b[<0;3;4m"},
		{"\x1b[?1000;1006h", uv.MouseMotionEvent(left), ""},
		{"\x1b[?1002;1006h", uv.MouseMotionEvent(left), "\x1b[<32;3;4M"},
		{"\x1b[?1002;1006h", uv.MouseMotionEvent{}, ""},
		{"\x1b[?1003;1006h", uv.MouseMotionEvent{}, "\x1b[<35;1;1M"},
	} {
		if got := newBare(80, 24).show(c.asked).screen.encodeMouse(c.event); got != c.want {
			t.Errorf("%T after %q: got %q, want %q", c.event, c.asked, got, c.want)
		}
	}
}

func TestAPasteCutAnywhereIsClosed(t *testing.T) {
	const paste = "x\x1b[200~ab\x1b[201~\r"
	for n := range len(paste) + 1 {
		switch got := paste[:n] + pasteCloser(paste, n); got {
		case "", "x", "x\x1b[200~\x1b[201~", "x\x1b[200~a\x1b[201~", "x\x1b[200~ab\x1b[201~":
		default:
			if n < len(paste) || got != paste {
				t.Errorf("cut at %d, the program gets %q", n, got)
			}
		}
	}
}
