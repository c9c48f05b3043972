package terminal

import "testing"

func TestKeyEncoding(t *testing.T) {
	plain, kitty := keyboard{}, keyboard{kitty: true}
	for _, c := range []struct {
		board      keyboard
		name, want string // want is empty for an error
	}{
		{plain, "é", "é"},
		{plain, "+", "+"},
		{plain, "alt++", "\x1b+"},
		{plain, "shift+a", "A"},
		{plain, "enter", "\r"},
		{plain, "esc", "\x1b"},
		{plain, "ctrl+t", "\x14"},
		{plain, `ctrl+\`, "\x1c"},
		{plain, "ctrl+space", "\x00"},
		{plain, "ctrl+alt+a", "\x1b\x01"},
		{plain, "shift+tab", "\x1b[Z"},
		{plain, "up", "\x1b[A"},
		{plain, "ctrl+left", "\x1b[1;5D"},
		{plain, "shift+pgup", "\x1b[5;2~"},
		{plain, "shift+enter", ""},
		{plain, "hyper+x", ""},
		{keyboard{applicationCursor: true}, "up", "\x1bOA"},
		{kitty, "enter", "\r"},
		{kitty, "esc", "\x1b[27u"},
		{kitty, "shift+enter", "\x1b[13;2u"},
		{kitty, "ctrl+j", "\x1b[106;5u"},
	} {
		got, err := c.board.encode(c.name)
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: %s = %q, %v; want %q", c.board, c.name, got, err, c.want)
		}
	}
}
