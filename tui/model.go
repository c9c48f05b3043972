package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
	"battlelab/acp/session"
	"battlelab/tui/approve"
	"battlelab/tui/clipboard"
	"battlelab/tui/composer"
	"battlelab/tui/desk"
	"battlelab/tui/gallery"
	"battlelab/tui/keys"
	"battlelab/tui/logbook"
	"battlelab/tui/missions"
	"battlelab/tui/pane"
	"battlelab/tui/settings"
	"battlelab/tui/tab"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// model is the [tea.Model], and the [pane.Host] of everything in it.
type model struct {
	width, height int
	label         string
	sessions      *session.Manager
	start         tea.Cmd

	desk    *desk.Desk
	inbox   *approve.Inbox
	gallery *gallery.Gallery
	pages   []page
	page    pane.Page
	dialogs []pane.Dialog
	input   input
	// blurred is set while the terminal says that another window has the focus.
	blurred bool
	zones   pane.Zones
	// drawing is the pane that was last asked to draw.
	drawing pane.Pane

	notice      string
	noticeStyle theme.Style
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{label: options.Label, sessions: options.Sessions}
	m.desk = desk.New(tab.Shared{
		Host: m, Sessions: options.Sessions, Library: options.Library, Assistant: options.Assistant, Crew: options.Crew,
		History: composer.NewHistory(), Files: composer.NewFiles(), Actions: m.actions,
	}, options.Dir)
	m.page = m.desk
	show := func(id string) tea.Cmd { return m.toDesk(func() tea.Cmd { return m.desk.Open(id) }) }
	book := logbook.New(ctx, m, logbook.Options{Sessions: options.Sessions, Assistant: options.Assistant, Dir: options.Dir, Show: show})
	var control *missions.Page
	control = missions.New(ctx, m, missions.Options{
		Missions: options.Crew.Missions, Assistant: options.Assistant, Dir: options.Dir, Show: show,
		Shown: func() bool { return m.page == pane.Page(control) },
	})
	m.pages = []page{
		{m.desk, "Sessions", keys.Sessions},
		{m.libraryPage(options, book.OfferErase), "Library", keys.Library},
		{book, "Logbook", keys.Logbook},
		{control, "Missions", keys.Missions},
		{settings.New(m, options.Assistant), "Settings", keys.Settings},
	}
	if options.First != nil {
		m.desk.Show(options.First)
	}
	m.inbox = approve.New(m, m.desk.Ring)
	m.start = tea.Batch(m.desk.Start(ctx), m.inbox.Follow(ctx, options.Approvals))
	return m
}

func (m *model) Init() tea.Cmd { return confined(m.start) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd, watch, settle tea.Cmd
	m.confine(nil, func() { cmd = m.update(msg) })
	m.confine(m.front(), func() { watch = m.watch() })
	m.confine(m.desk, func() { settle = m.desk.Settle(m.blurred || m.page != pane.Page(m.desk)) })
	return m, confined(tea.Batch(cmd, watch, settle))
}

// watch tells each pane that may show a program whether it is on screen, and whether it has the focus.
func (m *model) watch() tea.Cmd {
	var cmds []tea.Cmd
	for _, open := range slices.Clone(m.dialogs) {
		if program, ok := open.(pane.Program); ok {
			cmds = append(cmds, program.Watch(true, !m.blurred && m.front() == pane.Pane(open)))
		}
	}
	return tea.Batch(append(cmds, m.desk.Watch(m.page == pane.Page(m.desk), !m.blurred && m.front() == pane.Pane(m.desk)))...)
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case pane.Then:
		return msg()
	case *fault.Panic:
		m.Fail(m.sessions.Panicked(msg))
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.desk.Resize(m.width)
		return m.gallery.Resized()
	case tea.FocusMsg:
		m.blurred = false
	case tea.BlurMsg:
		m.blurred = true
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		return m.receive(msg)
	}
	return nil
}

func (m *model) Open(dialog pane.Dialog) { m.dialogs = append(m.dialogs, dialog) }

func (m *model) Close(dialog pane.Dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(open pane.Dialog) bool { return open == dialog })
}

func (m *model) Notify(notice string) {
	m.notice, m.noticeStyle = text.OneLine(m.sessions.Redactor.Text(notice)), theme.Accent
}

func (m *model) Fail(err error) {
	m.Notify(theme.Failed + " " + err.Error())
	m.noticeStyle = theme.Bad
}

func (m *model) Copy(copied string) tea.Cmd {
	m.Notify("Copied " + text.Count(len([]rune(copied)), "character") + ".")
	return clipboard.Copy(m.sessions.Redactor.Mask(copied))
}
