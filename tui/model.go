package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/redact"
	"battlelab/tui/clipboard"
	"battlelab/tui/composer"
	"battlelab/tui/desk"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// model is the [tea.Model], and the [pane.Host] of everything in it.
type model struct {
	width, height int
	label         string
	redactor      *redact.Redactor
	start         tea.Cmd

	desk    *desk.Desk
	dialogs []pane.Dialog
	input   input
	zones   pane.Zones

	notice      string
	noticeStyle theme.Style
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{label: options.Label, redactor: options.Sessions.Redactor}
	m.desk = desk.New(tab.Shared{
		Host: m, Sessions: options.Sessions, Library: options.Library,
		History: composer.NewHistory(), Files: composer.NewFiles(), Actions: m.actions,
	}, options.Dir)
	if options.First != nil {
		m.desk.Show(options.First)
	}
	m.start = m.desk.Start(ctx)
	return m
}

func (m *model) Init() tea.Cmd { return m.start }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case pane.Then:
		return m, msg()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		return m, m.receive(msg)
	}
	return m, nil
}

func (m *model) Open(dialog pane.Dialog) { m.dialogs = append(m.dialogs, dialog) }

func (m *model) Close(dialog pane.Dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(open pane.Dialog) bool { return open == dialog })
}

func (m *model) Notify(notice string) {
	m.notice, m.noticeStyle = text.OneLine(m.redactor.Text(notice)), theme.Accent
}

func (m *model) Fail(err error) {
	m.Notify(theme.Failed + " " + err.Error())
	m.noticeStyle = theme.Bad
}

func (m *model) Copy(copied string) tea.Cmd {
	m.Notify("Copied " + text.Count(len([]rune(copied)), "character") + ".")
	return clipboard.Copy(m.redactor.Mask(copied))
}
