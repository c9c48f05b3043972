package variables

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/widget/dialog"
)

var (
	up       = keys.Declare("variables.up", "Select the variable above", "up", "k")
	down     = keys.Declare("variables.down", "Select the variable below", "down", "j")
	pageUp   = keys.Declare("variables.page_up", "Move up a page of variables", "pgup")
	pageDown = keys.Declare("variables.page_down", "Move down a page of variables", "pgdown")

	editValue      = keys.Declare("variables.edit", "Edit the variable's value", "enter").Hint("edit")
	editDefinition = keys.Declare("variables.define", "Edit the variable's definition", "e")
	newVariable    = keys.Declare("variables.new", "New variable", "n").Hint("new variable")
	newSecret      = keys.Declare("variables.new_secret", "New secret", "s").Hint("new secret")
	unset          = keys.Declare("variables.unset", "Remove the value and keep the definition", "u")
	remove         = keys.Declare("variables.delete", "Delete the variable", "d", "delete")
	enable         = keys.Declare("variables.enable", "Enable shared variables", "m")
)

func (v *Variables) moves() []keys.Binding {
	const page = 10
	by := func(n int) func() { return func() { v.list.Select(v.list.Selected() + n) } }
	return []keys.Binding{up.Call(by(-1)), down.Call(by(1)), pageUp.Call(by(-page)), pageDown.Call(by(page))}
}

func (v *Variables) variableBindings() []keys.Binding {
	create := func(kind library.Kind) func() {
		return func() { v.define(library.Variable{Identity: library.Identity{Kind: kind}}, false) }
	}
	bindings := []keys.Binding{
		editValue.Call(v.editValue).Unless(v.whyNotEdit),
		newVariable.Call(create(library.KindText)).Unless(v.whyNotWrite),
		newSecret.Call(create(library.KindSecret)).Unless(v.whyNotWrite),
		editDefinition.Call(func() { v.define(v.selected().Variable, true) }).Unless(v.whyNotEdit),
		unset.Call(v.askToUnset).Unless(v.whyNotUnset),
		remove.Call(v.askToDelete).Unless(v.whyNotDelete),
	}
	if v.snapshot.NeedsUpgrade() {
		bindings = append(bindings, enable.Do(v.migrate).Unless(v.whyNotWrite))
	}
	return bindings
}

func (v *Variables) whyNotWrite() string {
	if err := cmp.Or(v.failure, v.snapshot.VariablesWritable()); err != nil {
		return err.Error()
	}
	return ""
}

func (v *Variables) whyNotDelete() string {
	if reason := v.whyNotWrite(); reason != "" || len(v.rows) > 0 {
		return reason
	}
	return "There is no variable here; " + newVariable.Key() + " adds one"
}

func (v *Variables) whyNotEdit() string {
	if v.selected().Kind == library.KindSecretFile {
		return "A secret file can be changed only in the BattleLab web app"
	}
	return v.whyNotDelete()
}

func (v *Variables) whyNotUnset() string {
	if v.selected().Unset {
		return "It has no value to remove"
	}
	return v.whyNotEdit()
}

func (v *Variables) askToUnset() {
	edit := editOf(v.selected().Variable)
	edit.Unset = true
	dialog.Ask(v.host, "Remove the value of "+edit.Name+"?", "The definition stays. A template that uses it cannot be sent until it has a value again.",
		dialog.Answer{Label: "Keep the value"},
		dialog.Answer{Label: "Remove the value", Do: func() tea.Cmd { return v.save(edit, nil, edit.Name+" has no value now.") }})
}

func (v *Variables) askToDelete() {
	variable := v.selected()
	deletion := change{done: "Deleted " + variable.Name + ".", write: func() error { return v.Library.DeleteVariable(variable.Variable) }}
	dialog.Ask(v.host, "Delete "+variable.Name+"?", "Its value and its definition go. This cannot be undone.",
		dialog.Answer{Label: "Keep it"},
		dialog.Answer{Label: "Delete", Do: func() tea.Cmd { return v.apply(deletion) }})
}

func (v *Variables) migrate() tea.Cmd {
	return v.apply(change{done: "Shared variables are enabled.", write: func() error {
		_, err := v.Library.Migrate()
		return err
	}})
}
