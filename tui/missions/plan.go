package missions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/mission"
	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/loadout"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

var save = keys.Declare("missions.save", "Save the plan", "ctrl+s", "ctrl+enter", "super+enter").Hint("save")

// planForm is the dialog that writes or edits a plan. It stays open until that is stored.
type planForm struct {
	*form.Form
	page       *Page
	was        mission.Mission
	objectives []mission.Objective
	loadout    string
	message    *editor.Editor
}

func (p *Page) editPlan(m mission.Mission) tea.Cmd {
	m.Message = cmp.Or(m.Message, m.Brief)
	f := &planForm{page: p, was: m, objectives: slices.Clone(m.Objectives), loadout: m.Loadout}
	f.message = form.Text(editor.Options{Limit: mission.LongestBrief}, m.Message)
	objectives := &form.Entries{
		List: f.rows, Add: "Add an objective", Open: f.editObjective,
		Remove: func(i int) { f.objectives = slices.Delete(f.objectives, i, i+1) },
	}
	chooser := form.Dropdown{Open: f.chooseLoadout, Current: func() form.Option { return form.Option{Label: cmp.Or(p.line(f.loadout), "Choose one")} }}
	f.Form = form.New(
		&form.Field{Label: "Objectives", Required: true, Input: objectives, Rows: mission.MostObjectives + 1},
		&form.Field{Label: "Loadout", Required: true, Input: chooser},
		&form.Field{Label: "Opening message", Required: true, Input: f.message, Rows: 10, Help: "The objectives and their commands are added to it."},
	)
	p.host.Open(f)
	return nil
}

func (f *planForm) rows() (rows []form.Option) {
	for _, o := range f.objectives {
		row := form.Option{Label: o.Text}
		if o.Command != "" {
			row.Note = "$ " + o.Command
		}
		rows = append(rows, row)
	}
	return rows
}

func (f *planForm) chooseLoadout() tea.Cmd {
	return loadout.Choose(f.page.host, f.page.Assistant.Sessions, "Loadout of the mission", func(target session.Target) tea.Cmd {
		f.loadout = cmp.Or(target.Spec.Loadout, target.Spec.Harness)
		return nil
	})
}

func (f *planForm) Title() string { return "Plan" }

func (f *planForm) Size() (width, height int) { return 100, 26 }

func (f *planForm) Bindings() []keys.Binding {
	return append([]keys.Binding{save.Do(f.save), dialog.Closing(f.page.host, f)}, f.Form.Bindings()...)
}

// Leave implements [pane.Guard].
func (f *planForm) Leave(then func() tea.Cmd) tea.Cmd {
	if slices.Equal(f.objectives, f.was.Objectives) && f.loadout == f.was.Loadout && f.message.Text() == f.was.Message {
		return then()
	}
	dialog.Discard(f.page.host, "the plan", then)
	return nil
}

func (f *planForm) save() tea.Cmd {
	p, was := f.page, f.was
	plan := mission.Plan{Objectives: slices.Clone(f.objectives), Loadout: f.loadout, Message: f.message.Text()}
	if plan.Loadout == was.Loadout {
		plan.Why = was.Why
	}
	return p.host.Hold(pane.Async(func() (mission.Mission, error) {
		m, err := p.Missions.SetPlan(was.ID, was.Revision, plan)
		if errors.Is(err, mission.ErrChanged) {
			m, _ = p.Missions.Find(was.ID) // without it, the next save is refused in the same way
		}
		return m, err
	}, func(m mission.Mission, err error) tea.Cmd {
		switch {
		case errors.Is(err, mission.ErrChanged):
			f.was.Revision = m.Revision
			p.host.Fail(fmt.Errorf("%w; save again to replace that with yours", err))
		case err != nil:
			p.host.Fail(err)
		default:
			p.host.Close(f)
			return p.changed(m)
		}
		return nil
	}))
}

// objectiveForm is the dialog that edits one objective of a plan form.
type objectiveForm struct {
	*form.Form
	plan          *planForm
	index         int
	was           mission.Objective
	text, command *editor.Editor
}

func (f *planForm) editObjective(i int) {
	o := &objectiveForm{plan: f, index: i}
	if i < len(f.objectives) {
		o.was = f.objectives[i]
	} else if i == mission.MostObjectives {
		f.page.host.Notify(fmt.Sprintf("A plan has at most %d objectives; remove one first.", mission.MostObjectives))
		return
	}
	o.text = form.Text(editor.Options{Placeholder: "What holds once the work is done", Limit: mission.LongestObjective}, o.was.Text)
	o.command = form.Text(editor.Options{Placeholder: "go test ./...", Limit: mission.LongestCommand}, o.was.Command)
	o.Form = form.New(
		&form.Field{Label: "Objective", Required: true, Input: o.text, Rows: 4},
		&form.Field{Label: "Check command", Input: o.command, Rows: 4, Help: "Met once it passes. Without one, a model judges, or you tick it."},
	)
	f.page.host.Open(o)
}

func (o *objectiveForm) Title() string { return fmt.Sprint("Objective ", o.index+1) }

func (o *objectiveForm) Size() (width, height int) { return 70, 13 }

func (o *objectiveForm) Bindings() []keys.Binding {
	return append([]keys.Binding{dialog.Accept.Call(o.keep).Hinted("keep"), dialog.Closing(o.plan.page.host, o)}, o.Form.Bindings()...)
}

// Leave implements [pane.Guard].
func (o *objectiveForm) Leave(then func() tea.Cmd) tea.Cmd {
	if o.text.Text() == o.was.Text && o.command.Text() == o.was.Command {
		return then()
	}
	dialog.Discard(o.plan.page.host, "the objective", then)
	return nil
}

func (o *objectiveForm) keep() {
	f, edited := o.plan, o.was
	edited.Text, edited.Command = o.text.Text(), o.command.Text()
	edited, err := edited.Check(f.page.Assistant.Sessions.Redactor)
	if err != nil {
		f.page.host.Fail(err)
		return
	}
	f.objectives = slices.Replace(f.objectives, o.index, min(o.index+1, len(f.objectives)), edited)
	f.page.host.Close(o)
}
