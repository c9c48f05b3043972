package keys

import (
	"fmt"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

var modifiers = map[string]tea.KeyMod{"ctrl": tea.ModCtrl, "alt": tea.ModAlt, "shift": tea.ModShift, "super": tea.ModSuper}

var namedKeys = []rune{
	tea.KeyEnter, tea.KeyEscape, tea.KeyTab, tea.KeySpace, tea.KeyBackspace, tea.KeyDelete, tea.KeyInsert,
	tea.KeyHome, tea.KeyEnd, tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyPgUp, tea.KeyPgDown,
	tea.KeyF1, tea.KeyF2, tea.KeyF3, tea.KeyF4, tea.KeyF5, tea.KeyF6, tea.KeyF7, tea.KeyF8, tea.KeyF9, tea.KeyF10, tea.KeyF11, tea.KeyF12,
}

// Parse reads a key as people write it, such as "Ctrl+Shift+Up".
func Parse(name string) (pressed tea.KeyPressMsg, err error) {
	rest := name
	for {
		modifier, after, _ := strings.Cut(rest, "+")
		if modifiers[strings.ToLower(modifier)] == 0 {
			break
		}
		pressed.Mod, rest = pressed.Mod|modifiers[strings.ToLower(modifier)], after
	}
	if pressed.Mod == 0 && utf8.RuneCountInString(rest) == 1 {
		pressed.Text = rest
	} else {
		rest = strings.ToLower(rest)
	}
	if utf8.RuneCountInString(rest) == 1 {
		pressed.Code, _ = utf8.DecodeRuneInString(rest)
		return pressed, nil
	}
	for _, code := range namedKeys {
		if pressed.Code = code; (tea.Key{Code: code}).String() == rest {
			if code == tea.KeySpace && pressed.Mod == 0 {
				pressed.Text = " "
			}
			return pressed, nil
		}
	}
	return pressed, fmt.Errorf(`%q is not a key; write it like "ctrl+g", "f2" or "prefix g"`, name)
}

// Rebind replaces an action's keys. Call it before the workbench starts.
func Rebind(id string, names []string) error {
	action := declared[id]
	if action == nil {
		return fmt.Errorf("no action is named %q; docs/keys.md lists them", id)
	}
	var parsed []string
	for _, name := range names {
		name, inMenu := strings.CutPrefix(name, Prefix)
		pressed, err := Parse(name)
		if err != nil {
			return err
		}
		if name = pressed.String(); inMenu {
			name = InMenu(pressed).String()
		}
		parsed = append(parsed, name)
	}
	action.keys.SetKeys(parsed...)
	return nil
}
