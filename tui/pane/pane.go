// Package pane is the contract between the root model and the parts of the screen.
//
// Panes are plain structs that only the event loop touches. They do no I/O there: [Async] runs
// it elsewhere and brings the result back.
package pane

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
	"battlelab/tui/keys"
)

// Pane is a rectangle of the screen that can hold the focus.
type Pane interface {
	// Bindings lists the actions on offer now, most specific first. It runs for every frame.
	Bindings() []keys.Binding
	// Update takes keys that no binding took, pastes, and mouse events in the pane's own coordinates.
	Update(msg tea.Msg) tea.Cmd
	// View draws at most height lines of at most width cells. Its cost follows what is visible.
	View(width, height int) Frame
}

// Dialog is a pane that floats above the rest and takes all input. The host draws its border,
// its title and its key hints, and shrinks it to the lines that View returns.
type Dialog interface {
	Pane
	Title() string
	// Size is the most room that the dialog would use, inside its border.
	Size() (width, height int)
}

// Host is what a pane may ask of the workbench. Calls take effect at once, so the next key
// already finds the dialog that the last one opened.
type Host interface {
	Open(Dialog)
	Close(Dialog)
	// Notify and Fail put one line in the footer until the next key.
	Notify(text string)
	Fail(err error)
	// Hold keeps input back until a brief [Async] command is done, so that keys typed ahead meet its result.
	Hold(tea.Cmd) tea.Cmd
	// Copy puts text on the clipboard.
	Copy(text string) tea.Cmd
}

// Then is a message that the event loop handles by calling it.
type Then func() tea.Cmd

// Async runs work off the event loop, then done on it. A panic in work is its error.
func Async[T any](work func() (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		var result T
		var err error
		if p := fault.Catch(func() { result, err = work() }); p != nil {
			return Then(func() tea.Cmd { return tea.Batch(done(result, p), Report(p)) })
		}
		return Then(func() tea.Cmd { return done(result, err) })
	}
}

// Report has the workbench log and show a panic that was caught. It is nil for nil.
func Report(p *fault.Panic) tea.Cmd {
	if p == nil {
		return nil
	}
	return func() tea.Msg { return p }
}

// Dispatch gives a message to a pane: a key goes to its binding if it has one, and all else to Update.
func Dispatch(host Host, to Pane, msg tea.Msg) tea.Cmd {
	if pressed, ok := msg.(tea.KeyPressMsg); ok && !TakesAllKeys(to) {
		if binding, ok := keys.Find(to.Bindings(), pressed); ok {
			return binding.Run(host.Notify)
		}
	}
	return to.Update(msg)
}

// Page is a pane that fills the screen between the top bar and the footer.
type Page interface {
	Pane
	// Enter is called each time that the page comes on screen.
	Enter() tea.Cmd
}

// Program is a pane that may show another program.
type Program interface {
	// TakesAllKeys reports whether every key but the menu's goes straight to Update.
	TakesAllKeys() bool
	// Watch follows every message. While the pane is shown, it asks for a frame when the program next draws.
	Watch(shown, focused bool) tea.Cmd
}

// TakesAllKeys reports whether a pane is a [Program] that has the keys.
func TakesAllKeys(p Pane) bool {
	program, ok := p.(Program)
	return ok && program.TakesAllKeys()
}

// Guard is a page or dialog that may hold unsaved changes.
type Guard interface {
	// Leave calls then at once if nothing would be lost, and otherwise once the user has agreed to discard it.
	Leave(then func() tea.Cmd) tea.Cmd
}

// Leave asks a pane that is a [Guard] before it calls then.
func Leave(from Pane, then func() tea.Cmd) tea.Cmd {
	if guard, ok := from.(Guard); ok {
		return guard.Leave(then)
	}
	return then()
}

// Attempt runs brief work off the event loop, with input held back. It shows a failure, and otherwise calls done, which may be nil.
func Attempt(host Host, work func() error, done func()) tea.Cmd {
	return Fetch(host, func() (struct{}, error) { return struct{}{}, work() }, func(struct{}) tea.Cmd {
		if done != nil {
			done()
		}
		return nil
	})
}

// Fetch is [Attempt] for work that has a result.
func Fetch[T any](host Host, work func() (T, error), done func(T) tea.Cmd) tea.Cmd {
	return host.Hold(Async(work, Checked(host, done)))
}

// Checked is an end for [Async] that shows a failure, and otherwise calls done.
func Checked[T any](host Host, done func(T) tea.Cmd) func(T, error) tea.Cmd {
	return func(result T, err error) tea.Cmd {
		if err != nil {
			host.Fail(err)
			return nil
		}
		return done(result)
	}
}
