package fleet

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/workflow"
	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/tui/keys"
	"battlelab/tui/loadout"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

var review = keys.Declare("workflow.review", "See what the workflow will start", "ctrl+s", "ctrl+enter", "super+enter").Hint("review")

// inputs is the form for a workflow's inputs.
type inputs struct {
	Options
	*form.Form
	workflow config.Workflow
	fields   []*form.Field
	editors  map[string]*editor.Editor
	loadouts map[string]string
	initial  map[string]string
}

func newInputs(o Options, w config.Workflow) *inputs {
	d := &inputs{Options: o, workflow: w, editors: map[string]*editor.Editor{}, loadouts: map[string]string{}}
	for _, in := range w.Inputs {
		field := &form.Field{Label: in.Name, Required: in.Required, Note: o.line(in.Description)}
		if in.Loadout {
			field.Input = d.loadoutInput(in)
		} else {
			d.editors[in.Name] = form.Text(editor.Options{}, o.shown(in.Default))
			field.Input = d.editors[in.Name]
		}
		d.fields = append(d.fields, field)
	}
	d.Form, d.initial = form.New(d.fields...), d.values()
	return d
}

func (d *inputs) loadoutInput(in config.Input) form.Input {
	d.loadouts[in.Name] = in.Default
	return form.Dropdown{
		Current: func() form.Option { return form.Option{Label: cmp.Or(d.line(d.loadouts[in.Name]), "Choose a loadout")} },
		Open: func() tea.Cmd {
			return loadout.Choose(d.Host, d.Assistant.Sessions, "Loadout for "+in.Name, func(target session.Target) tea.Cmd {
				d.loadouts[in.Name] = cmp.Or(target.Spec.Loadout, target.Spec.Harness)
				return nil
			})
		},
	}
}

func (d *inputs) values() map[string]string {
	values := maps.Clone(d.loadouts)
	for name, typed := range d.editors {
		values[name] = typed.Text()
	}
	return values
}

func (d *inputs) Title() string { return "Workflow " + d.line(d.workflow.Name) }

func (d *inputs) Size() (width, height int) { return dialogWidth, d.Height(dialogWidth, 24) }

func (d *inputs) Bindings() []keys.Binding {
	return slices.Concat([]keys.Binding{review.Do(d.review)}, d.Form.Bindings(), []keys.Binding{dialog.Closing(d.Host, d)})
}

// Leave implements [pane.Guard].
func (d *inputs) Leave(then func() tea.Cmd) tea.Cmd {
	if maps.Equal(d.values(), d.initial) {
		return then()
	}
	dialog.Discard(d.Host, "the inputs", then)
	return nil
}

func (d *inputs) review() tea.Cmd {
	values := d.values()
	plan := func() (workflow.Plan, error) {
		return d.Runs.Plan(context.Background(), d.workflow, d.Dir, values, nil)
	}
	return d.Host.Hold(pane.Async(plan, func(p workflow.Plan, err error) tea.Cmd {
		for _, field := range d.fields {
			field.Error = ""
		}
		if bad, ok := errors.AsType[*workflow.InputError](err); ok {
			i := slices.IndexFunc(d.fields, func(field *form.Field) bool { return field.Label == bad.Name })
			d.fields[i].Error = "It " + bad.Problem + "."
			d.Focus(i)
		} else if err != nil {
			d.tell(err)
		} else {
			d.Host.Open(&preview{Options: d.Options, plan: p, form: d})
		}
		return nil
	}))
}
