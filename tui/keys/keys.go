// Package keys is where an action is declared, once. Dispatch, the footer, help, the palette,
// the user's [keys] settings and the key reference all read these declarations.
//
//	var send = keys.Declare("composer.send", "Send the message", "enter").Hint("send")
//
//	func (c *Composer) Bindings() []keys.Binding {
//		return []keys.Binding{send.Do(c.send).Unless(c.whyNotSend)}
//	}
package keys

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// Prefix starts the name of a key that is pressed in the prefix menu, as in "prefix q".
const Prefix = "prefix "

// Action is something that a user can do with a key or from the palette.
type Action struct {
	// ID is "scope.name". Settings refer to it, so it does not change.
	ID    string
	Label string
	// Command is the action's name after a / in the composer, or "".
	Command string
	hint    string
	keys    key.Binding
}

var declared = map[string]*Action{}

// Declare adds an action. Call it when initialising a package-level variable.
// Keys are written as Bubble Tea prints them; the first is the one advertised.
func Declare(id, label string, keys ...string) *Action {
	if declared[id] != nil {
		panic("keys: " + id + " is declared twice")
	}
	declared[id] = &Action{ID: id, Label: label, keys: key.NewBinding(key.WithKeys(keys...))}
	return declared[id]
}

// Hint puts the action in the footer, under a word or two.
func (a *Action) Hint(words string) *Action {
	a.hint = words
	return a
}

// Slash makes the action a command in the composer.
func (a *Action) Slash(command string) *Action {
	a.Command = command
	return a
}

// Keys lists the action's keys.
func (a *Action) Keys() []string { return a.keys.Keys() }

// Key is the key to advertise, or "" when there is none.
func (a *Action) Key() string {
	if len(a.Keys()) == 0 {
		return ""
	}
	return Show(a.Keys()[0])
}

// Scope is the part of the workbench that the action belongs to.
func (a *Action) Scope() string {
	scope, _, _ := strings.Cut(a.ID, ".")
	return scope
}

// Matches reports whether a key is one of the action's.
func (a *Action) Matches(pressed fmt.Stringer) bool { return key.Matches(pressed, a.keys) }

// Menu is the prefix. Many terminals send Ctrl+4 and Ctrl+\ as one byte.
var Menu = Declare("workbench.menu", "Open the menu", `ctrl+\`, "ctrl+q", "ctrl+4")

// Show writes a key for the screen, spelling out the prefix.
func Show(name string) string {
	if letter, ok := strings.CutPrefix(name, Prefix); ok && len(Menu.Keys()) > 0 {
		return Menu.Keys()[0] + " " + letter
	}
	return name
}

// MenuKey is the action's key in the prefix menu, or "".
func (a *Action) MenuKey() string {
	for _, name := range a.Keys() {
		if letter, ok := strings.CutPrefix(name, Prefix); ok {
			return letter
		}
	}
	return ""
}

// KeyThroughMenu is the key to advertise where a program has all the others, or "".
func (a *Action) KeyThroughMenu() string {
	if a.MenuKey() == "" {
		return ""
	}
	return Show(Prefix + a.MenuKey())
}

// InMenu is a key that was pressed after the prefix.
type InMenu tea.KeyPressMsg

func (k InMenu) String() string { return Prefix + tea.KeyPressMsg(k).String() }

// All lists every declared action, by id.
func All() []*Action {
	return slices.SortedFunc(maps.Values(declared), func(a, b *Action) int { return cmp.Compare(a.ID, b.ID) })
}
