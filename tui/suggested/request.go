package suggested

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/suggest"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/text"
)

// request is the dialog that asks what a template is for.
type request struct {
	tab     *Suggested
	input   *editor.Editor
	refusal error
}

func (s *Suggested) askWhatFor() {
	r := &request{tab: s, input: editor.New(editor.Options{Limit: suggest.MaxRequest, Placeholder: "such as: reviewing a pull request for missing tests"})}
	r.input.ResetHiding(s.request, s.options.Show(s.request))
	s.host.Open(r)
}

func (r *request) Title() string { return "Write me a template for" + theme.Ellipsis }

func (r *request) Size() (width, height int) { return 70, 12 }

func (r *request) Bindings() []keys.Binding {
	return []keys.Binding{dialog.Accept.Do(r.send).Hinted("write"), dialog.Dismiss.Call(r.close)}
}

func (r *request) close() {
	r.tab.request = r.input.Text()
	r.tab.host.Close(r)
}

func (r *request) send() tea.Cmd {
	if r.refusal = suggest.CheckRequest(r.input.Text()); r.refusal != nil {
		return nil
	}
	r.close()
	return r.tab.write(r.input.Text())
}

func (r *request) Update(msg tea.Msg) tea.Cmd {
	cmd := r.input.Update(msg)
	r.refusal = r.input.Refused()
	return cmd
}

func (r *request) View(width, height int) pane.Frame {
	below := text.Wrap("Only this and the names of your templates and variables are sent.", width, theme.Dim)
	if r.refusal != nil {
		below = text.Wrap(theme.Failed+" "+r.tab.line(r.refusal.Error()), width, theme.Bad)
	}
	rows := max(min(4, height-len(below)-1), 1)
	frame := r.input.View(width, rows).Sized(rows + 1)
	frame.Add(below...)
	return frame.Sized(min(len(frame.Lines), height))
}
