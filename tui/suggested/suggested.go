// Package suggested is the Library's tab of drafts: templates written on request, and templates and
// variables proposed from what the user keeps typing.
//
// It analyses only when asked, and a draft reaches the library only through its own form.
package suggested

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/assist/suggest"
	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/variables"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// Options connects the tab to a model and to the library.
type Options struct {
	Assistant *assist.Assistant
	// Options serves the template's editor too.
	variables.Options
}

// Suggested is a [pane.Page].
type Suggested struct {
	options   Options
	host      pane.Host
	suggester *suggest.Suggester

	loaded bool
	state
	// failure is why the last analysis cannot be read, or nil.
	failure error
	// notes are about the last analysis made here.
	notes []string
	// request is kept until a template comes of it.
	request string

	list  list.List
	zones pane.Zones
}

// state is what the tab reads each time that it comes on screen.
type state struct {
	suggest.Result
	// provider is "" with no model set up.
	provider string
}

// New returns the tab. It reads nothing until it is entered.
func New(host pane.Host, options Options) *Suggested {
	return &Suggested{options: options, host: host, suggester: suggest.New(options.Assistant)}
}

// Enter implements [pane.Page].
func (s *Suggested) Enter() tea.Cmd {
	return s.host.Hold(pane.Async(s.read, func(now state, err error) tea.Cmd {
		at := s.list.Selected()
		s.loaded, s.state, s.failure = true, now, err
		s.list.Reset(len(s.Suggestions))
		s.list.Select(min(at, len(s.Suggestions)-1))
		return nil
	}))
}

func (s *Suggested) read() (now state, err error) {
	if provider, err := s.options.Assistant.Provider(); err == nil {
		now.provider = provider
	}
	now.Result, err = s.suggester.Last()
	return now, err
}

// selected is the zero suggestion while there is none.
func (s *Suggested) selected() library.Suggestion {
	if len(s.Suggestions) == 0 {
		return library.Suggestion{}
	}
	return s.Suggestions[s.list.Selected()]
}

// line makes text from outside fit to be one line. It is redacted before it is cut, which could split a secret.
func (s *Suggested) line(outside string) string { return text.OneLine(s.options.Show(outside)) }

// Update implements [pane.Pane].
func (s *Suggested) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return s.zones.Route(msg)
	}
	return nil
}
