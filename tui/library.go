package tui

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/gallery"
	"battlelab/tui/pane"
	"battlelab/tui/shelf"
	"battlelab/tui/suggested"
	"battlelab/tui/variables"
)

func (m *model) libraryPage(options Options, secretSaved func() tea.Cmd) pane.Page {
	lib, show := options.Library, m.sessions.Redactor.Text
	use := func(t library.Template) tea.Cmd {
		m.desk.UseTemplate(t, m.toDesk)
		return nil
	}
	m.gallery = gallery.New(m, gallery.Options{Library: lib, Paths: m.sessions.Paths, Show: show, Use: use})
	stored := variables.Options{Library: lib, Show: show, Changed: m.sessions.RefreshSecretsSoon, SecretSaved: secretSaved}
	return shelf.New(
		shelf.Tab{Name: "Templates", Page: m.gallery},
		shelf.Tab{Name: "Variables", Page: variables.New(m, stored)},
		shelf.Tab{Name: "Suggested", Page: suggested.New(m, suggested.Options{Assistant: options.Assistant, Options: stored})},
	)
}
