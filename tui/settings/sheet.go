package settings

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

var external = keys.Declare("settings.editor", "Edit the prompt or instructions in $EDITOR", "ctrl+g").Hint("$EDITOR")

// sheet is the dialog that edits one prompt.
type sheet struct {
	*editor.Editor
	tab    *prompts
	prompt prompt
}

func newSheet(tab *prompts, p prompt) *sheet {
	return &sheet{Editor: form.Text(editor.Options{Placeholder: "Save it empty to go back to the default"}, p.text), tab: tab, prompt: p}
}

func (s *sheet) Title() string { return "Prompt" + theme.Dot + s.prompt.Label }

func (s *sheet) Size() (width, height int) { return 100, 32 }

// Leave implements [pane.Guard].
func (s *sheet) Leave(then func() tea.Cmd) tea.Cmd {
	if s.Text() == s.prompt.text {
		return then()
	}
	dialog.Discard(s.tab.host, "the prompt", then)
	return nil
}

func (s *sheet) Bindings() []keys.Binding {
	return []keys.Binding{
		save.Do(s.save),
		dialog.Closing(s.tab.host, s),
		external.Do(func() tea.Cmd { return editor.External(s.tab.host, s.Editor) }),
	}
}

func (s *sheet) save() tea.Cmd {
	typed := s.Text()
	return s.tab.after(func() error { return s.tab.assistant.SetInstructions(s.prompt.Prompt, typed) }, func() {
		s.tab.host.Close(s)
		s.tab.host.Notify("Saved " + s.prompt.Label + ".")
	})
}

func (s *sheet) View(width, height int) pane.Frame {
	below := ending(s.prompt.Prompt, width, height/2)
	if refused := s.Refused(); refused != nil && len(below) > 0 {
		below[0] = theme.Bad.Render(text.Cut(theme.Failed+" "+refused.Error(), width))
	}
	frame := s.Editor.View(width, height-len(below)).Sized(height - len(below))
	frame.Add(below...)
	return frame
}
