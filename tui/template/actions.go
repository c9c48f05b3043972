package template

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

var (
	save     = keys.Declare("template.save", "Save the template", "ctrl+s", "ctrl+enter", "super+enter").Hint("save")
	leave    = keys.Declare("template.leave", "Leave the field, the preview or the editor", "esc", "ctrl+c").Hint("leave")
	advance  = keys.Declare("template.advance", "Go on from a one-line input", "enter")
	external = keys.Declare("template.editor", "Edit the instructions in $EDITOR", "ctrl+g").Hint("$EDITOR")
	declare  = keys.Declare("template.declare", "Make a field for each undeclared slot", "ctrl+l")
	paste    = keys.Declare("template.paste", "Paste an image or text from the clipboard", "ctrl+v")

	togglePreview = keys.Declare("template.preview", "Show or hide the preview on a narrow screen", "ctrl+o").Hint("preview")
	previewUp     = keys.Declare("template.preview_up", "Scroll the preview up", "pgup")
	previewDown   = keys.Declare("template.preview_down", "Scroll the preview down", "pgdown")

	openRow   = keys.Declare("template.open", "Edit the field, or add a field or an image", "enter").Hint("edit")
	removeRow = keys.Declare("template.remove", "Remove the field or image", "delete", "backspace").Hint("remove")
	moveUp    = keys.Declare("template.move_up", "Move the field or image up", "shift+up", "alt+up", "K").Hint("move")
	moveDown  = keys.Declare("template.move_down", "Move the field or image down", "shift+down", "alt+down", "J")
	rowUp     = keys.Declare("template.up", "Select the previous field or image", "up")
	rowDown   = keys.Declare("template.down", "Select the next field or image", "down")
)

func (s *sheet) Bindings() []keys.Binding {
	s.refresh()
	bindings := []keys.Binding{save.Do(s.save), s.leaveBinding()}
	if s.narrow {
		bindings = append(bindings, togglePreview.Call(func() { s.previewing = !s.previewing }))
	}
	bindings = append(bindings,
		declare.Call(s.declare).Unless(keys.When(len(s.undeclared) == 0, "Every slot has a field")),
		previewUp.Call(func() { s.preview.Turn(-1) }), previewDown.Call(func() { s.preview.Turn(1) }),
	)
	if s.formHidden() {
		return bindings
	}
	return slices.Concat(bindings, s.focusBindings(), s.current().Bindings(), []keys.Binding{paste.Do(s.pasteClipboard)})
}

func (s *sheet) leaveBinding() keys.Binding {
	switch {
	case s.formHidden():
		return leave.Call(func() { s.previewing = false }).Hinted("back")
	case s.unfolded != nil:
		return leave.Call(s.fold).Hinted("back")
	}
	return leave.Do(func() tea.Cmd { return s.Leave(func() tea.Cmd { return nil }) })
}

// focusBindings are those that depend on where the focus is. A multi-line input keeps Enter for itself.
func (s *sheet) focusBindings() []keys.Binding {
	next := advance.Call(func() { s.current().Focus(s.current().Focused() + 1) })
	if s.unfolded != nil {
		if s.unfolded.takesEnter() {
			return nil
		}
		return []keys.Binding{next}
	}
	inEditor := external.Do(func() tea.Cmd { return editor.External(s.host, s.body) }).
		Unless(keys.When(s.body.Folded(), "Hidden text is never written to a file; delete it from the instructions first"))
	switch at := s.form.Focused(); {
	case at < atBody:
		return []keys.Binding{next, inEditor.Hinted("")}
	case at > atBody:
		return []keys.Binding{inEditor.Hinted("")}
	}
	return []keys.Binding{inEditor}
}

func (s *sheet) formHidden() bool { return s.narrow && s.previewing }

func (s *sheet) current() *form.Form {
	if s.unfolded != nil {
		return s.unfolded.form
	}
	return s.form
}

// fold goes back to the template's form. A field in which nothing was written is dropped.
func (s *sheet) fold() {
	if s.unfolded.blank() {
		s.fields.remove()
	}
	s.unfolded = nil
}

func (s *sheet) declare() {
	for _, name := range s.undeclared {
		if !s.fields.add(s.snapshot.Declare(name)) {
			return
		}
	}
}

func (s *sheet) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return s.zones.Route(msg)
	}
	if s.formHidden() {
		return nil
	}
	return s.current().Update(msg)
}
