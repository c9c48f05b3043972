package agent

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
)

var (
	noHalt  = keys.Declare("session.nohalt", "No halt: supervise until a goal is met or a command passes").Slash(string(supervisor.NoHalt))
	forever = keys.Declare("session.forever", "Forever: supervise toward a standing goal").Slash(string(supervisor.Forever))
)

// Commands start a supervisor: at once when they are typed, and otherwise through a form. Then they call started.
func Commands(t *tab.Tab, started func()) []keys.Binding {
	bind := func(action *keys.Action, kind supervisor.Kind) keys.Binding {
		return action.Do(func() tea.Cmd {
			if t.Command() == "" {
				openStart(t, kind, started)
				return nil
			}
			return startTyped(t, supervisor.Spec{Kind: kind}, started)
		}).With(func(args string) (tea.Cmd, error) {
			spec, err := supervisor.Parse(kind, args)
			if err != nil {
				return nil, err
			}
			return startTyped(t, spec, started), nil
		})
	}
	return []keys.Binding{bind(noHalt, supervisor.NoHalt), bind(forever, supervisor.Forever)}
}

// startTyped leaves the command in the composer for as long as the supervisor has not started.
func startTyped(t *tab.Tab, spec supervisor.Spec, started func()) tea.Cmd {
	command, givenBack := t.Command(), false
	return attempt(t, starting(t, spec), func() {
		if givenBack {
			t.Retract(command)
		}
		started()
	}, func() {
		t.Insert(session.Typed(command))
		givenBack = true
	})
}

func starting(t *tab.Tab, spec supervisor.Spec) func() error {
	return func() error {
		_, err := t.Crew.Supervisors.Start(t.Session, spec)
		return err
	}
}

// attempt runs work and calls done. After a failure it calls refused, and where a model was lacking it has one set up and tries again.
func attempt(t *tab.Tab, work func() error, done, refused func()) tea.Cmd {
	return t.Host.Hold(pane.Async(func() (struct{}, error) { return struct{}{}, work() }, func(_ struct{}, err error) tea.Cmd {
		if err == nil {
			done()
			return nil
		}
		if refused(); !errors.Is(err, assist.ErrNotSetUp) {
			t.Host.Fail(err)
			return nil
		}
		return consult.Run(t.Host, t.Assistant, "Supervisor", func(context.Context) (struct{}, error) { return struct{}{}, work() }, func(struct{}) tea.Cmd {
			done()
			return nil
		})
	}))
}
