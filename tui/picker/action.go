package picker

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Action is a caller's own use for a filled template, in place of sending and inserting.
type Action struct {
	// Label is such as "Insert into mission brief".
	Label string
	// NoSecrets is why a template with a secret field is refused. If it is empty, such a template is taken.
	NoSecrets string
	// Do gets the message once the picker has closed, and must not block.
	Do func(library.Message) tea.Cmd
}

// refusal is why the caller's action does not take a template, or "".
func (p *picker) refusal(t library.Template) string {
	if p.Only == nil || !slices.ContainsFunc(t.Fields, func(f library.Field) bool { return f.Kind == library.KindSecret }) {
		return ""
	}
	return p.Only.NoSecrets
}

// deliveries are the ways out other than Enter, which a caller's action leaves out.
func (f *filling) deliveries() []keys.Binding {
	if f.picker.Only != nil {
		return nil
	}
	return []keys.Binding{
		insert.Call(f.insert).Unless(f.whyNotInsert),
		chooseTargets.Call(f.chooseTargets).Unless(keys.When(len(f.picker.Targets) == 0, noSession)),
	}
}

func (f *filling) whyNotAct() string { return cmp.Or(f.picker.refusal(f.template), f.problem()) }

func (f *filling) act() tea.Cmd {
	f.picker.close()
	return f.picker.Only.Do(f.message)
}

func (f *filling) actionStatus(width int) []string {
	if reason := f.whyNotAct(); reason != "" {
		return text.Wrap(theme.Waiting+" "+f.picker.Only.Label+theme.Dot+reason, width, theme.Dim)
	}
	return text.Wrap(theme.Prompt+" "+f.picker.Only.Label, width, theme.Bold+theme.Accent)
}
