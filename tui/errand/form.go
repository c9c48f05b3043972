package errand

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/loadout"
	"battlelab/tui/tab"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

const loadoutField, taskField = 0, 2

// taskForm stays open until its session has been launched.
type taskForm struct {
	*form.Form
	tab       *tab.Tab
	task      delegate.Task
	chosen    form.Option
	dir, text *editor.Editor
	last      form.Field
}

func openForm(t *tab.Tab, task delegate.Task) {
	f := &taskForm{tab: t, task: task}
	f.chosen.Label = f.safe(cmp.Or(task.Loadout, t.Status.Loadout, t.Status.Harness.Name))
	f.dir = form.Text(editor.Options{SingleLine: true, Placeholder: t.Dir()}, task.Dir)
	f.text = form.Text(editor.Options{Placeholder: "It sees nothing of this conversation"}, "")
	f.last = form.Field{Label: "Task", Required: true, Input: f.text, Rows: 5, Help: "Its answer comes back here as a message."}
	if task.Spawn {
		f.last.Help = "It runs by itself, and nothing comes back."
	}
	f.Form = form.New(
		&form.Field{Label: "Loadout", Input: form.Dropdown{Current: func() form.Option { return f.chosen }, Open: f.choose}},
		&form.Field{Label: "Directory", Input: f.dir}, &f.last)
	f.Focus(taskField)
	t.Host.Open(f)
}

func (f *taskForm) safe(raw string) string { return text.OneLine(f.tab.Sessions.Redactor.Text(raw)) }

func (f *taskForm) choose() tea.Cmd {
	return loadout.Choose(f.tab.Host, f.tab.Sessions, "Loadout", func(target session.Target) tea.Cmd {
		f.task.Loadout, f.chosen.Label = cmp.Or(target.Spec.Loadout, target.Spec.Harness), target.Name
		f.Focus(taskField)
		return nil
	})
}

func (f *taskForm) Title() string {
	if f.task.Spawn {
		return "Spawn a session"
	}
	return "Delegate a task"
}

func (f *taskForm) Size() (width, height int) { return 68, 16 }

func (f *taskForm) Bindings() []keys.Binding {
	enter := dialog.Accept.Do(f.submit).Hinted("start")
	if f.Focused() == loadoutField {
		enter = dialog.Accept.Do(f.choose)
	}
	return append([]keys.Binding{enter, dialog.Closing(f.tab.Host, f)}, f.Form.Bindings()...)
}

// Leave implements [pane.Guard].
func (f *taskForm) Leave(then func() tea.Cmd) tea.Cmd {
	leave := func() tea.Cmd {
		f.tab.Host.Close(f)
		return then()
	}
	if f.text.Empty() {
		return leave()
	}
	dialog.Discard(f.tab.Host, "the task", leave)
	return nil
}

func (f *taskForm) submit() tea.Cmd {
	f.task.Dir, f.task.Text = strings.TrimSpace(f.dir.Text()), strings.TrimSpace(f.text.Text())
	return start(f.tab, f.task, func(err error) {
		if err != nil {
			f.last.Error = f.safe(err.Error())
		} else {
			f.tab.Host.Close(f)
		}
	})
}
