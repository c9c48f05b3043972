package consult

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/store/config"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var proceed = keys.Declare("ai.proceed", "Go on with the chosen model", "enter", "ctrl+s").Hint("go on")

const explanation = "This needs a model, and nothing has been sent. It would get an instruction and the text to work on, " +
	"such as your request or parts of your conversations. Known secrets are masked first."

// setup is the dialog of the first use.
type setup struct {
	*Form
	task   string
	retry  func() tea.Cmd
	formAt int
}

func setUp(host pane.Host, assistant *assist.Assistant, task string, retry func() tea.Cmd) tea.Cmd {
	return pane.Fetch(host, func() (Offer, error) { return LoadOffer(assistant) }, func(offer Offer) tea.Cmd {
		host.Open(&setup{Form: newForm(host, assistant, offer), task: task, retry: retry})
		return nil
	})
}

func (s *setup) Title() string { return "Choose a model" + theme.Dot + s.task }

func (s *setup) Size() (width, height int) { return 76, 32 }

// Leave implements [pane.Guard].
func (s *setup) Leave(then func() tea.Cmd) tea.Cmd {
	if !s.Changed() {
		return then()
	}
	dialog.Discard(s.host, "the choice of model", then)
	return nil
}

func (s *setup) Bindings() []keys.Binding {
	return append([]keys.Binding{
		proceed.Do(func() tea.Cmd { return s.submit(s.confirm) }).Unless(keys.When(s.chosen() == noProvider, "Choose a provider first, with Space or the arrows")),
		dialog.Closing(s.host, s).Hinted("not now"),
	}, s.Form.Bindings()...)
}

func (s *setup) confirm(ai config.AI) tea.Cmd {
	name, who := s.name(ai), ""
	if ai.Harness != "" {
		who = ", and so to the provider that it is signed in to"
	}
	agree := func() tea.Cmd {
		return s.write(ai, func() tea.Cmd {
			s.host.Close(s)
			return s.retry()
		})
	}
	dialog.Ask(s.host, "Send to "+name+"?",
		"This and later requests for a model's help will go to "+name+who+". A credential that battlelab does not know may not be masked. "+
			"Settings > AI changes the choice.",
		dialog.Answer{Label: "Go back"}, dialog.Answer{Label: "Save and use " + name, Do: agree})
	return nil
}

func (s *setup) Update(msg tea.Msg) tea.Cmd { return s.Form.Update(pane.Shift(msg, 0, s.formAt)) }

func (s *setup) View(width, height int) pane.Frame {
	frame := pane.Frame{Lines: append(text.Wrap(explanation, width, theme.Plain), "")}
	if caveat := s.caveat(); caveat != "" && s.chosen() == noProvider {
		frame.Add(append(text.Wrap(caveat, width, theme.Dim), "")...)
	}
	s.formAt = min(len(frame.Lines), height/2)
	frame = frame.Sized(s.formAt)
	frame.Stack(s.Form.View(width, height-s.formAt), "", 0)
	return frame
}
