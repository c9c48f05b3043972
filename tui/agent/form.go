package agent

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/supervisor"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/tab"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

// specForm is the dialog that starts or edits a supervisor. It stays open until that has worked.
type specForm struct {
	*form.Form
	tab                     *tab.Tab
	title, verb             string
	was                     supervisor.Spec
	goal, until, limits     *editor.Editor
	untilField, limitsField form.Field
	save                    func(supervisor.Spec) error
	saved                   func()
}

func openStart(t *tab.Tab, kind supervisor.Kind, started func()) {
	save := func(spec supervisor.Spec) error { return starting(t, spec)() }
	(&specForm{tab: t, title: "Start /" + string(kind), verb: "start", was: supervisor.Spec{Kind: kind}, save: save, saved: started}).open()
}

func openEdit(t *tab.Tab, v supervisor.View) {
	save := func(spec supervisor.Spec) error { return t.Crew.Supervisors.Edit(t.Session, v.ID, spec) }
	(&specForm{tab: t, title: "Edit /" + string(v.Kind), verb: "save", was: v.Spec, save: save, saved: func() {}}).open()
}

func (f *specForm) open() {
	f.goal = form.Text(editor.Options{Placeholder: "Your last request"}, f.was.Goal)
	f.until = form.Text(editor.Options{Placeholder: "go test ./..."}, f.was.Until)
	f.limits = form.Text(editor.Options{Placeholder: supervisor.Spec{Limits: f.was.Kind.Defaults()}.Args()}, f.limitsAtFirst())
	f.untilField = form.Field{Label: "Command", Input: f.until, Rows: 3, Help: "The goal is met once it passes. Without one, a model judges."}
	f.limitsField = form.Field{Label: "Limits", Input: f.limits, Rows: 2, Help: "One that is left out has its default."}
	var fields []*form.Field // a mission's supervisor goes by its objectives, so only its limits are edited here
	switch goal := (&form.Field{Label: "Goal", Input: f.goal, Rows: 4}); f.was.Kind {
	case supervisor.NoHalt:
		fields = append(fields, goal, &f.untilField)
	case supervisor.Forever:
		fields = append(fields, goal)
	}
	f.Form = form.New(append(fields, &f.limitsField)...)
	f.tab.Host.Open(f)
}

func (f *specForm) limitsAtFirst() string {
	return supervisor.Spec{Limits: f.was.Limits, Timeout: f.was.Timeout}.Args()
}

func (f *specForm) Title() string { return f.title }

func (f *specForm) Size() (width, height int) { return 68, 17 }

func (f *specForm) Bindings() []keys.Binding {
	return append([]keys.Binding{dialog.Accept.Do(f.submit).Hinted(f.verb), dialog.Closing(f.tab.Host, f)}, f.Form.Bindings()...)
}

// Leave implements [pane.Guard].
func (f *specForm) Leave(then func() tea.Cmd) tea.Cmd {
	leave := func() tea.Cmd {
		f.tab.Host.Close(f)
		return then()
	}
	if f.goal.Text() == f.was.Goal && f.until.Text() == f.was.Until && f.limits.Text() == f.limitsAtFirst() {
		return leave()
	}
	dialog.Discard(f.tab.Host, "the supervisor", leave)
	return nil
}

func (f *specForm) submit() tea.Cmd {
	f.untilField.Error, f.limitsField.Error = "", ""
	until := strings.TrimSpace(f.until.Text())
	if library.HoldsMask(until) {
		f.untilField.Error = "The command holds the mask of a secret, and would run with those words. Write it anew."
		return nil
	}
	spec, err := parseLimits(f.was.Kind, f.limits.Text(), until != "")
	if err != nil {
		f.limitsField.Error = err.Error()
		return nil
	}
	spec.Goal, spec.Until = strings.TrimSpace(f.goal.Text()), until
	return attempt(f.tab, func() error { return f.save(spec) }, func() {
		f.tab.Host.Close(f)
		f.saved()
	}, func() {})
}

// parseLimits reads the flags as the command does, for which --timeout needs an --until.
func parseLimits(kind supervisor.Kind, flags string, hasCommand bool) (supervisor.Spec, error) {
	if strings.Contains(flags, "until") {
		return supervisor.Spec{}, errors.New("--until is no limit; only /nohalt has a command, in a field of its own")
	}
	if hasCommand {
		flags = "--until 'true' " + flags
	}
	spec, err := supervisor.Parse(kind, flags)
	if err == nil && spec.Goal != "" {
		err = fmt.Errorf("%q is no limit; write them as in --turns 30 --time 90m", spec.Goal)
	}
	return spec, err
}
