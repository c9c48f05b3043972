// Package agent is the Agent tab, which shows and steers a session's supervisors, and the ways to start one.
package agent

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
)

var (
	pause   = keys.Declare("agent.pause", "Pause the supervisor", "p").Hint("pause")
	resume  = keys.Declare("agent.resume", "Resume the supervisor", "r").Hint("resume")
	edit    = keys.Declare("agent.edit", "Edit the supervisor's goal, command and limits", "e").Hint("edit")
	stop    = keys.Declare("agent.stop", "Stop the supervisor", "ctrl+x").Hint("stop")
	another = keys.Declare("agent.other", "Show the session's other supervisors in turn", "o").Hint("other")
)

// Pane shows one of a session's supervisors at a time.
type Pane struct {
	tab         *tab.Tab
	supervision tab.Supervision
	// views is meaningless until heard is set.
	views []supervisor.View
	heard bool
	// chosen is the id of the one that the user asked for, or "".
	chosen string

	scroll tab.Scroll
	// history is the shown one's decisions as drawn for historyWidth, which is 0 once they may have changed.
	history      []string
	historyWidth int
	zones        pane.Zones
}

// New does no I/O.
func New(t *tab.Tab) pane.Pane { return &Pane{tab: t} }

// Follow keeps the pane up to date while it is shown.
func (p *Pane) Follow(shown bool) tea.Cmd { return p.supervision.Follow(p.tab, shown, p.apply) }

func (p *Pane) apply(views []supervisor.View) {
	if p.heard && len(views) > 0 && (len(p.views) == 0 || views[len(views)-1].ID != p.views[len(p.views)-1].ID) {
		p.Choose("")
	}
	p.views, p.heard, p.historyWidth = views, true, 0
}

// Choose shows a supervisor by its id.
func (p *Pane) Choose(id string) { p.chosen, p.scroll, p.historyWidth = id, tab.Scroll{}, 0 }

// index is the place of the one that is shown, or -1 if there is none.
func (p *Pane) index() int {
	if i := slices.IndexFunc(p.views, func(v supervisor.View) bool { return v.ID == p.chosen }); i >= 0 {
		return i
	}
	return tab.Foremost(p.views)
}

// NextChange is how long until the time left reads otherwise, or 0 while it stands.
func (p *Pane) NextChange() time.Duration {
	i := p.index()
	if i < 0 || p.views[i].Since.IsZero() {
		return 0
	}
	switch left := p.views[i].Left(time.Now()).Time; {
	case left == 0:
		return 0
	case left > time.Hour:
		return left%time.Minute + time.Millisecond
	default:
		return left%time.Second + time.Millisecond
	}
}

// controls are the actions on the one that is shown.
func (p *Pane) controls() []keys.Binding {
	i := p.index()
	if i < 0 {
		return nil
	}
	t, v := p.tab, p.views[i]
	all := t.Crew.Supervisors
	act := func(do func(*session.Session, string) error) func() tea.Cmd {
		return func() tea.Cmd {
			p.chosen = v.ID
			return pane.Attempt(t.Host, func() error { return do(t.Session, v.ID) }, nil)
		}
	}
	// One that left a question to the user can be told to push on without an answer.
	asks := slices.ContainsFunc(t.Status.Tree, func(row transcript.Child) bool { return row.ID == v.ID && row.NeedsYou })
	return []keys.Binding{
		pause.Do(act(all.Pause)).Unless(keys.When(!v.State.Active(), "The supervisor is not running")),
		resume.Do(act(all.Resume)).Unless(keys.When(v.State.Active() && !asks, "The supervisor is running")),
		edit.Call(func() { openEdit(t, v) }),
		stop.Do(act(all.Stop)).Unless(keys.When(v.State.Ended(), "The supervisor has ended")),
		another.Call(func() { p.Choose(p.views[(i+len(p.views)-1)%len(p.views)].ID) }).Unless(keys.When(len(p.views) == 1, "The session has had no other supervisor")),
	}
}

// Bindings implements [pane.Pane].
func (p *Pane) Bindings() []keys.Binding { return append(p.controls(), p.scroll.Bindings()...) }

// Update implements [pane.Pane].
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	p.scroll.Wheel(msg)
	return p.zones.Route(msg)
}
