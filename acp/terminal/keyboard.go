package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// A keyboard holds the modes that change what a key sends.
type keyboard struct {
	kitty, modifyOtherKeys               int
	applicationCursor, applicationKeypad bool
}

var (
	letterKeys = map[rune]byte{
		uv.KeyUp: 'A', uv.KeyDown: 'B', uv.KeyRight: 'C', uv.KeyLeft: 'D', uv.KeyBegin: 'E', uv.KeyEnd: 'F', uv.KeyHome: 'H',
		uv.KeyF1: 'P', uv.KeyF2: 'Q', uv.KeyF3: 'R', uv.KeyF4: 'S',
	}
	numberedKeys = map[rune]int{
		uv.KeyFind: 1, uv.KeyInsert: 2, uv.KeyDelete: 3, uv.KeySelect: 4, uv.KeyPgUp: 5, uv.KeyPgDown: 6,
		uv.KeyF5: 15, uv.KeyF6: 17, uv.KeyF7: 18, uv.KeyF8: 19, uv.KeyF9: 20, uv.KeyF10: 21, uv.KeyF11: 23, uv.KeyF12: 24,
		uv.KeyF13: 25, uv.KeyF14: 26, uv.KeyF15: 28, uv.KeyF16: 29, uv.KeyF17: 31, uv.KeyF18: 32, uv.KeyF19: 33, uv.KeyF20: 34,
	}
	// keypad lists, from [uv.KeyKpEnter] on, the ordinary key that each stands for.
	keypad = append([]rune("\r=*+,-./0123456789,"), uv.KeyUp, uv.KeyDown, uv.KeyLeft, uv.KeyRight,
		uv.KeyPgUp, uv.KeyPgDown, uv.KeyHome, uv.KeyEnd, uv.KeyInsert, uv.KeyDelete, uv.KeyBegin)
	// controlCodes are what Ctrl makes of keys other than letters.
	controlCodes = map[rune]rune{
		' ': 0, '2': 0, '3': 0x1b, '4': 0x1c, '5': 0x1d, '6': 0x1e, '7': 0x1f, '/': 0x1f, '-': 0x1f, '8': 0x7f, '?': 0x7f,
		uv.KeyBackspace: '\b',
	}
)

// applicationKeypad is the letter of each of the first keys in keypad.
const applicationKeypad = "MXjklmnopqrstuvwxyl"

// encode gives the bytes for a key, or none if the program has no way to hear of it.
func (k keyboard) encode(key uv.Key) string {
	key.Mod &^= uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock
	if i := int(key.Code - uv.KeyKpEnter); 0 <= i && i < len(keypad) {
		// As in xterm, a key that types a digit under Num Lock does so in either mode.
		if k.applicationKeypad && k.kitty == 0 && key.Mod == 0 && key.Text == "" && i < len(applicationKeypad) {
			return "\x1bO" + applicationKeypad[i:i+1]
		}
		key.Code = keypad[i]
	}
	if final, ok := letterKeys[key.Code]; ok {
		return k.letterKey(final, key.Mod)
	}
	if number, ok := numberedKeys[key.Code]; ok {
		return "\x1b[" + strconv.Itoa(number) + modifiers(key.Mod) + "~"
	}
	switch {
	case key.Code == 0 && key.Mod == 0, key.Code >= uv.KeyExtended, utf8.RuneCountInString(key.Text) > 1:
		return key.Text
	case k.needsKitty(key):
		return k.kittyKey(key)
	case k.needsModifyOtherKeys(key):
		return fmt.Sprintf("\x1b[27%s;%d~", modifiers(key.Mod), character(key))
	}
	return traditional(key)
}

func (k keyboard) letterKey(final byte, mod uv.KeyMod) string {
	switch function := final >= 'P'; {
	case k.kitty != 0 && final == 'R': // which would read as a report of the cursor's position
		return "\x1b[13" + modifiers(mod) + "~"
	case mod != 0:
		return "\x1b[1" + modifiers(mod) + string(final)
	case k.kitty == 0 && (function || k.applicationCursor):
		return "\x1bO" + string(final)
	}
	return "\x1b[" + string(final)
}

// modifiers is the parameter that xterm and Kitty put after a key's number.
func modifiers(mod uv.KeyMod) string {
	bits := 0
	for i, m := range []uv.KeyMod{uv.ModShift, uv.ModAlt, uv.ModCtrl, uv.ModSuper, uv.ModHyper, uv.ModMeta} {
		if mod&m != 0 {
			bits |= 1 << i
		}
	}
	if bits == 0 {
		return ""
	}
	return ";" + strconv.Itoa(bits+1)
}

func isText(key uv.Key) bool { return key.Mod&^uv.ModShift == 0 && !unicode.IsControl(key.Code) }

// character is what the key types with no modifier but Shift.
func character(key uv.Key) rune {
	switch {
	case key.Text != "":
		r, _ := utf8.DecodeRuneInString(key.Text)
		return r
	case key.Mod&uv.ModShift != 0:
		return cmp.Or(key.ShiftedCode, unicode.ToUpper(key.Code))
	}
	return key.Code
}

func (k keyboard) needsKitty(key uv.Key) bool {
	return k.kitty&ansi.KittyReportAllKeysAsEscapeCodes != 0 ||
		k.kitty&ansi.KittyDisambiguateEscapeCodes != 0 && !isText(key) && (key.Mod != 0 || key.Code == uv.KeyEscape)
}

func (k keyboard) kittyKey(key uv.Key) string {
	code, rest := strconv.Itoa(int(unicode.ToLower(key.Code))), modifiers(key.Mod)
	if shifted := character(key); k.kitty&ansi.KittyReportAlternateKeys != 0 && key.Mod&uv.ModShift != 0 && shifted != key.Code {
		code += ":" + strconv.Itoa(int(shifted))
	}
	if k.kitty&ansi.KittyReportAssociatedKeys != 0 && isText(key) {
		rest = cmp.Or(rest, ";1") + ";" + strconv.Itoa(int(character(key)))
	}
	return "\x1b[" + code + rest + "u"
}

func (k keyboard) needsModifyOtherKeys(key uv.Key) bool {
	if k.modifyOtherKeys == 0 || key.Mod == 0 || isText(key) || key.Code == uv.KeyTab && key.Mod == uv.ModShift {
		return false
	}
	// An Esc and a quick next key arrive as one key with Alt. The traditional bytes mean either, so vim leaves insert mode.
	if key.Mod == uv.ModAlt || key.Mod == uv.ModAlt|uv.ModShift && !unicode.IsControl(key.Code) {
		return false
	}
	// The first level is only for keys whose modifier would otherwise be lost.
	bare := key
	bare.Mod &= uv.ModAlt
	return k.modifyOtherKeys > 1 || traditional(key) == traditional(bare)
}

func traditional(key uv.Key) string {
	if key.Mod&(uv.ModSuper|uv.ModHyper) != 0 {
		return ""
	}
	var bytes strings.Builder
	if key.Mod&(uv.ModAlt|uv.ModMeta) != 0 {
		bytes.WriteByte(ansi.ESC)
	}
	char := character(key)
	if key.Mod&uv.ModCtrl != 0 {
		if char > unicode.MaxASCII { // Ctrl+C interrupts in any layout
			char = cmp.Or(key.BaseCode, char)
		}
		if code, ok := controlCodes[char]; ok {
			char = code
		} else if '@' <= char && char <= '~' {
			char &= 0x1f
		}
	}
	if key.Code == uv.KeyTab && key.Mod&uv.ModShift != 0 {
		bytes.WriteString("\x1b[Z")
	} else {
		bytes.WriteRune(char)
	}
	return bytes.String()
}
