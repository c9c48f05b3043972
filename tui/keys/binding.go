package keys

import (
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// Binding is an action as one pane offers it at one moment.
type Binding struct {
	*Action
	run      func() tea.Cmd
	runWith  func(argument string) (tea.Cmd, error)
	disabled func() string
	hint     string
}

// Do binds the action to its handler.
func (a *Action) Do(run func() tea.Cmd) Binding { return Binding{Action: a, run: run, hint: a.hint} }

// Call binds the action to a handler that starts no command.
func (a *Action) Call(run func()) Binding {
	return a.Do(func() tea.Cmd { run(); return nil })
}

// With gives the handler for when the action is typed as a command with an argument.
func (b Binding) With(run func(argument string) (tea.Cmd, error)) Binding {
	b.runWith = run
	return b
}

// Typed runs the binding as a command.
func (b Binding) Typed(argument string) (tea.Cmd, error) {
	switch reason := b.Disabled(); {
	case reason != "":
		return nil, errors.New(reason)
	case argument == "":
		return b.run(), nil
	case b.runWith == nil:
		return nil, fmt.Errorf("/%s takes nothing after it", b.Command)
	}
	return b.runWith(argument)
}

// Unless disables the binding whenever reason returns one. It runs for every frame, so it must be cheap.
func (b Binding) Unless(reason func() string) Binding {
	b.disabled = reason
	return b
}

// Hinted changes the footer's words for now; "" keeps the binding out of the footer.
func (b Binding) Hinted(words string) Binding {
	b.hint = words
	return b
}

// Footer is the binding's words in the footer, or "".
func (b Binding) Footer() string { return b.hint }

// Disabled says why the binding cannot run now, or "".
func (b Binding) Disabled() string {
	if b.disabled == nil {
		return ""
	}
	return b.disabled()
}

// Run calls the handler, or tells refuse why it cannot.
func (b Binding) Run(refuse func(reason string)) tea.Cmd {
	if reason := b.Disabled(); reason != "" {
		refuse(reason)
		return nil
	}
	return b.run()
}

// Find returns the first binding that a key belongs to.
func Find(bindings []Binding, pressed fmt.Stringer) (Binding, bool) {
	i := slices.IndexFunc(bindings, func(b Binding) bool { return b.Matches(pressed) })
	if i < 0 {
		return Binding{}, false
	}
	return bindings[i], true
}

// When returns reason if a condition holds, for use in [Binding.Unless].
func When(condition bool, reason string) func() string {
	if !condition {
		return nil
	}
	return func() string { return reason }
}
