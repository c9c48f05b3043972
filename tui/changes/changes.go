// Package changes is the Changes tab, which lists what differs in a session's checkout, and the dialog that shows the diffs.
package changes

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/widget/list"
	"battlelab/tui/worktrees"
)

var (
	// Show is bound by the page, which has the right column.
	Show   = keys.Declare("session.changes", "Show or hide the Changes tab", "prefix C").Slash("changes")
	read   = keys.Declare("changes.open", "Show the selected file's diff", "enter").Hint("diff")
	merge  = keys.Declare("changes.merge", "Merge the worktree back", "m").Hint("merge")
	reload = keys.Declare("changes.reload", "Look for changes again", "r").Hint("reload")
)

// lookEvery spaces out the looks at a checkout in which an agent is at work.
const lookEvery = 2 * time.Second

// Pane is the tab.
type Pane struct {
	tab *tab.Tab
	// survey is meaningless until looked is set.
	survey  survey
	failure error
	looked  bool
	list    list.List
	listY   int

	// at is where the session was at the last look, and next the soonest that work in progress is looked at again.
	at   progress
	next time.Time
	// cancel is set during a look.
	cancel context.CancelFunc
}

type survey struct {
	files []worktree.File
	// own is nil for an ordinary checkout.
	own *worktree.Worktree
}

type progress struct {
	lastTurn *transcript.TurnEnd
	state    session.State
}

// New does no I/O.
func New(t *tab.Tab) pane.Pane { return &Pane{tab: t} }

// Follow looks when the pane is first shown, when the session moves on, and now and then while it works.
func (p *Pane) Follow(shown bool) tea.Cmd {
	status := &p.tab.Status
	switch now := (progress{status.LastTurn, status.State}); {
	case !shown && p.cancel != nil:
		p.cancel()
	case shown && (!p.looked || now != p.at || status.State == session.Working && time.Now().After(p.next)):
		return p.look()
	}
	return nil
}

func (p *Pane) look() tea.Cmd {
	if p.cancel != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	sessions, status, began := p.tab.Sessions, p.tab.Status, time.Now()
	p.cancel = cancel
	return pane.Async(func() (s survey, err error) {
		own, isOurs, err := worktree.Of(sessions, status.Dir)
		if err != nil {
			return s, err
		}
		if isOurs {
			s.own = &own
		}
		s.files, err = worktree.Changes(ctx, sessions, status.Dir)
		return s, err
	}, func(s survey, err error) tea.Cmd {
		defer cancel()
		if p.cancel = nil; ctx.Err() == nil {
			// In a huge repository, looking takes at most a tenth of the time.
			p.at, p.next = progress{status.LastTurn, status.State}, time.Now().Add(max(lookEvery, 10*time.Since(began)))
			p.apply(s, err)
		}
		return nil
	})
}

func (p *Pane) apply(s survey, err error) {
	selected := p.list.Selected()
	if was := p.survey.files; len(was) > 0 {
		if i := slices.IndexFunc(s.files, func(f worktree.File) bool { return f.Path == was[selected].Path }); i >= 0 {
			selected = i
		}
	}
	if p.survey, p.failure, p.looked = s, err, true; p.list.Len() != len(s.files) {
		p.list.Reset(len(s.files))
	}
	p.list.Select(selected)
}

func (p *Pane) open() tea.Cmd {
	t := p.tab
	r := &reader{host: t.Host, sessions: t.Sessions, dir: t.Status.Dir, title: "Changes", files: p.survey.files}
	t.Host.Open(r)
	return r.show(p.list.Selected())
}

// Bindings implements [pane.Pane].
func (p *Pane) Bindings() []keys.Binding {
	return append([]keys.Binding{
		read.Do(p.open).Unless(keys.When(len(p.survey.files) == 0, "No file has changed")),
		merge.Do(func() tea.Cmd { return worktrees.Merge(p.tab.Host, p.tab.Sessions, *p.survey.own) }).
			Unless(keys.When(p.survey.own == nil, "The session has no worktree of its own")),
		reload.Do(p.look),
	}, p.list.Bindings()...)
}

// Update implements [pane.Pane].
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	if p.list.Mouse(msg, p.listY) {
		return p.open()
	}
	return nil
}
