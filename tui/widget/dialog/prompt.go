package dialog

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
)

type prompt struct {
	*editor.Editor
	host  pane.Host
	title string
	save  func(string) error
}

// Prompt asks for one line. save runs off the event loop; after an error the dialog stays open.
func Prompt(host pane.Host, title, value string, save func(string) error) {
	p := &prompt{Editor: editor.New(editor.Options{SingleLine: true, Limit: 4096}), host: host, title: title, save: save}
	p.Reset(value)
	host.Open(p)
}

func (p *prompt) Title() string { return p.title }

func (p *prompt) Size() (width, height int) { return 64, 3 }

func (p *prompt) Bindings() []keys.Binding {
	leave := func() { p.host.Close(p) }
	return []keys.Binding{Accept.Do(func() tea.Cmd {
		value := p.Text()
		return pane.Attempt(p.host, func() error { return p.save(value) }, leave)
	}).Hinted("save"), Dismiss.Call(leave)}
}
