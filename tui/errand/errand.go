// Package errand has /delegate and /spawn, and their form.
package errand

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
)

var (
	delegating = keys.Declare("session.delegate", "Delegate a task to a new session, which answers here").Slash("delegate")
	spawning   = keys.Declare("session.spawn", "Spawn a new session with a task, and let it run").Slash("spawn")
)

// Commands start a child of a session: at once when they are typed with a task, and otherwise through a form.
func Commands(t *tab.Tab) []keys.Binding {
	bind := func(action *keys.Action, spawn bool) keys.Binding {
		return action.Call(func() { openForm(t, delegate.Task{Spawn: spawn}) }).With(func(args string) (tea.Cmd, error) {
			task, err := delegate.Parse(args)
			if task.Spawn = spawn; err != nil {
				return nil, err
			}
			if task.Text == "" {
				openForm(t, task)
				return nil, nil
			}
			command := t.Command()
			return start(t, task, func(err error) {
				if err != nil {
					t.Insert(session.Typed(command))
					t.Host.Fail(err)
				}
			}), nil
		})
	}
	return []keys.Binding{bind(delegating, false), bind(spawning, true)}
}

func start(t *tab.Tab, task delegate.Task, done func(error)) tea.Cmd {
	task.Author = transcript.ByUser
	work := func() (*session.Session, error) { return t.Crew.Delegates.Start(context.Background(), t.Session, task) }
	return t.Host.Hold(pane.Async(work, func(_ *session.Session, err error) tea.Cmd {
		if done(err); err != nil {
			return nil
		}
		news := "Delegated. Its answer comes back here."
		if task.Spawn {
			news = "Spawned."
		}
		t.Host.Notify(news + " " + tab.ShowTree.Key() + " shows it.")
		return nil
	}))
}
