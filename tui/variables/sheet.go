package variables

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

// sheet is a dialog around a form: it saves, shows a refusal, and asks before it discards.
type sheet struct {
	keeper *keeper
	title  string
	// what names the subject, for the question about unsaved changes.
	what    string
	content content
	refusal string
}

// content is what a sheet edits.
type content interface {
	// form is asked for anew each time, as the fields may depend on what has been chosen.
	form() *form.Form
	// focusOn goes to the field for a part, if there is one.
	focusOn(library.Part)
	changed() bool
	save(from draft) tea.Cmd
}

func (s *sheet) close() { s.keeper.host.Close(s) }

func (s *sheet) refuse(err error) {
	s.refusal = s.keeper.notSaved(err)
	if broken, ok := errors.AsType[*library.RuleError](err); ok {
		s.content.focusOn(broken.Part)
	}
}

func (s *sheet) Title() string { return s.title }

func (s *sheet) Size() (width, height int) { return 82, 32 }

func (s *sheet) Leave(then func() tea.Cmd) tea.Cmd {
	return s.keeper.leave(s, s.content.changed(), s.what, then)
}

func (s *sheet) Bindings() []keys.Binding {
	return append([]keys.Binding{
		save.Do(func() tea.Cmd { return s.content.save(s) }),
		dialog.Dismiss.Do(func() tea.Cmd { return s.Leave(stay) }),
	}, s.content.form().Bindings()...)
}

func (s *sheet) Update(msg tea.Msg) tea.Cmd { return s.content.form().Update(msg) }

// View keeps a refusal in sight until the next save, since mending it may take several fields.
func (s *sheet) View(width, height int) pane.Frame {
	var below []string
	if s.refusal != "" {
		below = append([]string{""}, text.Wrap(theme.Failed+" "+s.refusal, width, theme.Bad)...)
		below = below[:min(len(below), height/2)]
	}
	frame := s.content.form().View(width, height-len(below))
	frame.Add(below...)
	return frame
}
