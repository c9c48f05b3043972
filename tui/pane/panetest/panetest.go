// Package panetest drives a pane as the workbench would, one step at a time.
package panetest

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/text"
)

// Driver is a [pane.Host] that runs each command to its end before the next step.
type Driver struct {
	Pane          pane.Pane
	Width, Height int
	Dialogs       []pane.Dialog
	// Notice is the last thing given to Notify or Fail, and Copied the last given to Copy.
	Notice, Copied string

	t testing.TB
}

// New returns a driver for an 80x24 pane. Set its Pane next.
func New(t testing.TB) *Driver { return &Driver{t: t, Width: 80, Height: 24} }

// Open implements [pane.Host].
func (d *Driver) Open(dialog pane.Dialog) { d.Dialogs = append(d.Dialogs, dialog) }

// Close implements [pane.Host].
func (d *Driver) Close(dialog pane.Dialog) {
	d.Dialogs = slices.DeleteFunc(d.Dialogs, func(open pane.Dialog) bool { return open == dialog })
}

// Notify implements [pane.Host].
func (d *Driver) Notify(notice string) { d.Notice = notice }

// Fail implements [pane.Host].
func (d *Driver) Fail(err error) { d.Notice = err.Error() }

// Hold implements [pane.Host].
func (d *Driver) Hold(cmd tea.Cmd) tea.Cmd { return cmd }

// Copy implements [pane.Host].
func (d *Driver) Copy(copied string) tea.Cmd {
	d.Copied = copied
	return nil
}

func (d *Driver) focused() pane.Pane {
	if n := len(d.Dialogs); n > 0 {
		return d.Dialogs[n-1]
	}
	return d.Pane
}

// Run runs a command and all that follows from it.
func (d *Driver) Run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, next := range msg {
			d.Run(next)
		}
	case pane.Then:
		d.Run(msg())
	}
}

// Send gives a message to the top dialog, or else the pane, after drawing it as the workbench would have.
func (d *Driver) Send(msg tea.Msg) {
	d.t.Helper()
	d.Screen()
	d.Run(pane.Dispatch(d, d.focused(), msg))
}

// Press presses keys by name, such as "ctrl+j".
func (d *Driver) Press(names ...string) {
	d.t.Helper()
	for _, name := range names {
		d.Send(Key(name))
	}
}

// Type presses one key for each character.
func (d *Driver) Type(typed string) {
	d.t.Helper()
	for _, r := range typed {
		d.Send(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

// Screen returns what has the focus as plain text, and fails the test if it overflows its room.
func (d *Driver) Screen() string {
	d.t.Helper()
	if d.focused() == nil {
		return ""
	}
	lines := d.focused().View(d.Width, d.Height).Lines
	screen := ansi.Strip(strings.Join(lines, "\n"))
	if len(lines) > d.Height || slices.ContainsFunc(lines, func(line string) bool { return text.Width(line) > d.Width }) {
		d.t.Fatalf("the pane overflows %dx%d:\n%s", d.Width, d.Height, screen)
	}
	return screen
}

// Sees fails the test unless each text is on the screen.
func (d *Driver) Sees(wanted ...string) {
	d.t.Helper()
	d.check(true, wanted)
}

// Lacks fails the test if any text is on the screen.
func (d *Driver) Lacks(unwanted ...string) {
	d.t.Helper()
	d.check(false, unwanted)
}

func (d *Driver) check(present bool, texts []string) {
	d.t.Helper()
	screen := d.Screen()
	for _, s := range texts {
		if strings.Contains(screen, s) != present {
			d.t.Fatalf("%q on screen: want %v, in\n%s", s, present, screen)
		}
	}
}

// Key is the message for a key's name.
func Key(name string) tea.KeyPressMsg {
	pressed, err := keys.Parse(name)
	if err != nil {
		panic(err)
	}
	return pressed
}
