// Package logbook is the Logbook page: every stored session, to search, ask about, read, resume, export or delete.
package logbook

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
)

// mostHits bounds a search. Past it, more words or a filter serve better than scrolling.
const mostHits = 100

// Options connects the page to the rest of the workbench.
type Options struct {
	Sessions  *session.Manager
	Assistant *assist.Assistant
	// Dir is where an export goes unless the user says otherwise.
	Dir string
	// Show brings a session up on the Sessions page.
	Show func(id string) tea.Cmd
}

// Logbook is the page. It is a [pane.Page].
type Logbook struct {
	Options
	host pane.Host
	// ctx ends with the workbench.
	ctx context.Context
	shelf

	query   *editor.Editor
	filters filters
	rows    []row
	list    list.List
	// pending is the search under way, or nil.
	pending *pending
	failure error
	answer  *answer
	// reader takes the list's place while a conversation is being read.
	reader *reader

	listHeight int
	zones      pane.Zones
}

// shelf is the registry as it was last read.
type shelf struct {
	sessions []session.Status
	byID     map[string]*session.Status
	unlogged map[string]bool
}

// row is a session, with a hit in it while there is a query.
type row struct {
	*session.Status
	hit *registry.Hit
	// why is the model's reason for a link.
	why string
}

type pending struct {
	cancel context.CancelFunc
	// then is a key that was pressed for the results before they came.
	then func() tea.Cmd
}

// New returns the page. It reads nothing until it is entered.
func New(ctx context.Context, host pane.Host, options Options) *Logbook {
	query := editor.New(editor.Options{SingleLine: true, Placeholder: "Type to search every conversation, or to ask a question", Limit: 1000})
	return &Logbook{Options: options, host: host, ctx: ctx, query: query}
}

// Enter implements [pane.Page].
func (l *Logbook) Enter() tea.Cmd {
	l.reader = nil // it may hold a secret that has been stored since
	return l.reload()
}

func (l *Logbook) reload() tea.Cmd {
	return l.host.Hold(pane.Async(l.readShelf, func(read shelf, err error) tea.Cmd {
		if l.shelf, l.failure = read, err; err != nil {
			l.show(nil, false)
			return nil
		}
		if l.answer != nil {
			l.answer.mask(l.Sessions.Redactor.Text)
		}
		l.rows = slices.DeleteFunc(l.rows, func(r row) bool { return read.byID[r.ID] == nil })
		l.show(l.rows, true)
		return l.search(true)
	}))
}

func (l *Logbook) readShelf() (read shelf, err error) {
	_ = l.Sessions.RefreshSecrets() // a failure shows in the banner
	if read.sessions, err = l.Sessions.Stored(); err != nil {
		return shelf{}, err
	}
	read.byID, read.unlogged = map[string]*session.Status{}, map[string]bool{}
	for i := range read.sessions {
		read.byID[read.sessions[i].ID] = &read.sessions[i]
	}
	projects, err := l.Sessions.Projects()
	for _, project := range projects {
		read.unlogged[project.Dir] = project.Unlogged
	}
	return read, err
}

func (l *Logbook) searching() bool { return strings.TrimSpace(l.query.Text()) != "" }

// search makes the rows follow the query and the filters. With stay, the selection keeps its place.
func (l *Logbook) search(stay bool) tea.Cmd {
	if l.pending != nil {
		l.pending.cancel()
	}
	l.pending, l.failure = nil, nil
	if l.answer != nil {
		l.show(l.links(), stay)
		return nil
	}
	query := registry.Query{Text: l.query.Text(), Filter: l.filters.now(), Limit: mostHits}
	if !l.searching() {
		var rows []row
		for i := range l.sessions {
			if query.Allows(l.sessions[i].Session) {
				rows = append(rows, row{Status: &l.sessions[i]})
			}
		}
		l.show(rows, stay)
		return nil
	}
	ctx, cancel := context.WithCancel(l.ctx)
	p := &pending{cancel: cancel}
	l.pending = p
	return pane.Async(func() ([]row, error) { return l.find(ctx, query) }, func(rows []row, err error) tea.Cmd {
		if cancel(); l.pending != p {
			return nil
		}
		l.pending, l.failure = nil, err
		if l.show(rows, stay); p.then != nil {
			return p.then()
		}
		return nil
	})
}

func (l *Logbook) find(ctx context.Context, query registry.Query) ([]row, error) {
	hits, err := l.Sessions.Search(ctx, query)
	rows := make([]row, len(hits))
	for i := range hits {
		rows[i] = row{Status: &hits[i].Status, hit: &hits[i].Hit}
	}
	return rows, err
}

func (l *Logbook) show(rows []row, stay bool) {
	selected := l.list.Selected()
	l.rows = rows
	if l.list.Reset(len(rows)); stay {
		l.list.Select(selected)
	}
}

// Update implements [pane.Pane].
func (l *Logbook) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return l.zones.Route(msg)
	}
	if l.reader != nil {
		return l.reader.Update(msg)
	}
	return l.edit(msg)
}

func (l *Logbook) edit(msg tea.Msg) tea.Cmd {
	before := l.query.Version()
	cmd := l.query.Update(msg)
	if err := l.query.Refused(); err != nil {
		l.host.Fail(err)
	}
	if l.query.Version() == before || l.answer != nil {
		return cmd
	}
	return tea.Batch(cmd, l.search(false))
}
