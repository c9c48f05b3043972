package settings

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var reload = keys.Declare("settings.reload", "Read the mended settings again", "enter").Hint("read again")

const aboutAI = "The model for battlelab's own questions. Known secrets are masked first."

// ai is the tab that chooses the model.
type ai struct {
	host      pane.Host
	assistant *assist.Assistant
	// form is nil until the settings are read, and while there is a problem with them.
	form    *consult.Form
	problem string
}

const formAt = 2

func (a *ai) Enter() tea.Cmd {
	load := func() (consult.Offer, error) { return consult.LoadOffer(a.assistant) }
	return a.host.Hold(pane.Async(load, func(offer consult.Offer, err error) tea.Cmd {
		if err != nil {
			a.form, a.problem = nil, a.assistant.Sessions.Redactor.Text(err.Error())
		} else {
			a.form, a.problem = consult.NewForm(a.host, a.assistant, offer), ""
		}
		return nil
	}))
}

// Leave implements [pane.Guard].
func (a *ai) Leave(then func() tea.Cmd) tea.Cmd {
	if a.form == nil || !a.form.Changed() {
		return then()
	}
	dialog.Discard(a.host, "the choice of model", func() tea.Cmd {
		a.form = consult.NewForm(a.host, a.assistant, a.form.Offer)
		return then()
	})
	return nil
}

func (a *ai) Bindings() []keys.Binding {
	if a.form == nil {
		return []keys.Binding{reload.Do(a.Enter)}
	}
	return append([]keys.Binding{save.Do(a.form.Save)}, a.form.Bindings()...)
}

func (a *ai) Update(msg tea.Msg) tea.Cmd {
	if a.form == nil {
		return nil
	}
	return a.form.Update(pane.Shift(msg, 0, formAt))
}

func (a *ai) View(width, height int) pane.Frame {
	frame := pane.Frame{Lines: []string{theme.Dim.Render(text.Cut(aboutAI, width)), ""}}
	if a.form != nil {
		frame.Stack(a.form.View(width, max(height-formAt, 0)), "", 0)
	} else if a.problem != "" {
		frame.Add(text.Wrap(theme.Failed+" "+a.problem, width, theme.Bad)...)
		frame.Add("", text.Cut("Mend the file, then press "+reload.Key()+".", width))
	}
	return frame.Sized(height)
}
