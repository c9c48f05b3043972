package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A modifier is a set of modifier keys, in the bits that xterm and Kitty use.
type modifier int

const (
	shift modifier = 1 << iota
	alt
	ctrl
	super
)

var (
	modifiers = map[string]modifier{"shift": shift, "alt": alt, "ctrl": ctrl, "super": super}

	characterKeys = map[string]rune{"enter": '\r', "tab": '\t', "esc": '\x1b', "space": ' ', "backspace": '\x7f'}
	cursorKeys    = map[string]rune{"up": 'A', "down": 'B', "right": 'C', "left": 'D', "home": 'H', "end": 'F'}
	numberedKeys  = map[string]int{
		"insert": 2, "delete": 3, "pgup": 5, "pgdown": 6, "f1": 11, "f2": 12, "f3": 13, "f4": 14,
		"f5": 15, "f6": 17, "f7": 18, "f8": 19, "f9": 20, "f10": 21, "f11": 23, "f12": 24,
	}
)

// A keyboard holds the modes that change what a key sends.
type keyboard struct{ kitty, applicationCursor bool }

// encode returns the bytes for a key named as Bubble Tea names it.
func (k keyboard) encode(name string) (string, error) {
	key, mods := cutModifiers(name)
	if final, ok := cursorKeys[key]; ok {
		switch {
		case mods != 0:
			return csi(1, mods, final), nil
		case k.applicationCursor:
			return "\x1bO" + string(final), nil
		default:
			return "\x1b[" + string(final), nil
		}
	}
	if number, ok := numberedKeys[key]; ok {
		return csi(number, mods, '~'), nil
	}
	char, ok := characterKeys[key]
	if !ok {
		if utf8.RuneCountInString(key) != 1 {
			return "", fmt.Errorf("no key is named %q", name)
		}
		char, _ = utf8.DecodeRuneInString(key)
	}

	// Kitty's form keeps Esc and a following key from reading as Alt and that key.
	bytes, ok := traditional(char, mods)
	if ambiguous := char == '\x1b' || mods&(alt|ctrl) != 0; k.kitty && (ambiguous || !ok) {
		return csi(int(char), mods, 'u'), nil
	}
	if !ok {
		return "", fmt.Errorf("a terminal cannot send %q until the program turns the Kitty keyboard protocol on", name)
	}
	return bytes, nil
}

func cutModifiers(name string) (key string, mods modifier) {
	for {
		first, rest, ok := strings.Cut(name, "+")
		if !ok || modifiers[first] == 0 {
			return name, mods
		}
		name, mods = rest, mods|modifiers[first]
	}
}

func traditional(char rune, mods modifier) (bytes string, ok bool) {
	upper := unicode.ToUpper(char)
	switch {
	case mods == 0:
		return string(char), true
	case mods&alt != 0:
		bytes, ok = traditional(char, mods&^alt)
		return "\x1b" + bytes, ok
	case mods == shift && char == '\t':
		return "\x1b[Z", true
	case mods == shift && upper != char:
		return string(upper), true
	case mods == ctrl && (char == ' ' || '@' <= upper && upper <= '_'):
		return string(upper & 0x1f), true
	default:
		return "", false
	}
}

func csi(number int, mods modifier, final rune) string {
	if mods == 0 {
		return fmt.Sprintf("\x1b[%d%c", number, final)
	}
	return fmt.Sprintf("\x1b[%d;%d%c", number, mods+1, final)
}
