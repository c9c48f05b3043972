// Package missions is the Missions page: mission control, the new-mission page, and the dialogs that edit a plan.
package missions

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew/mission"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/widget/list"
)

const (
	reloadEvery  = 100 * time.Millisecond
	recheckEvery = 2 * time.Second
)

// Options connects the page to the rest of the workbench.
type Options struct {
	Missions  *mission.Missions
	Assistant *assist.Assistant
	// Dir is the project that a new mission starts with.
	Dir string
	// Show opens a session, and Shown reports whether the page is on screen.
	Show  func(id string) tea.Cmd
	Shown func() bool
}

// Page is mission control, or the new-mission page while that is open.
type Page struct {
	Options
	host   pane.Host
	follow func() tea.Cmd

	all []mission.Mission
	// problem is why they could not be read. asked and read count the readings, so that a late one is dropped.
	problem     error
	asked, read int
	rechecking  bool
	list        list.List
	scroll      tab.Scroll
	// detail is the selected mission as drawn for detailWidth, which is 0 once it may have changed.
	detail      []string
	detailOf    string
	detailWidth int
	zones       pane.Zones
	// writing is nil in mission control.
	writing *briefForm
}

// New does no I/O. From its first showing until ctx ends, the page follows what any window does.
func New(ctx context.Context, host pane.Host, options Options) *Page {
	p := &Page{Options: options, host: host}
	var changes <-chan struct{}
	next := func(ctx context.Context) (changed bool, err error) {
		if changes == nil {
			changes, err = p.Missions.Changes(ctx)
			return true, err
		}
		select {
		case <-changes:
			changed = true
		case <-ctx.Done():
		}
		return changed, nil
	}
	p.follow = func() tea.Cmd {
		p.follow = func() tea.Cmd { return nil }
		return pane.Follow(ctx, host, reloadEvery, next, func(changed bool) tea.Cmd {
			if !changed || !p.Shown() {
				return nil
			}
			return p.reload("")
		})
	}
	return p
}

// Enter implements [pane.Page].
func (p *Page) Enter() tea.Cmd { return tea.Batch(p.host.Hold(p.reload("")), p.follow()) }

// reload reads the missions, and selects the one with an id, or else the one that was selected.
func (p *Page) reload(id string) tea.Cmd {
	p.asked++
	turn := p.asked
	return pane.Async(p.Missions.List, func(all []mission.Mission, err error) tea.Cmd {
		if id == "" {
			id = p.selected().ID
		}
		if turn > p.read {
			p.all, p.problem, p.read, p.detailWidth = all, err, turn, 0
		}
		p.list.Reset(len(p.all))
		p.list.Select(slices.IndexFunc(p.all, func(m mission.Mission) bool { return m.ID == id }))
		return p.recheck()
	})
}

// recheck reads again shortly, but only while the page shows a mission that runs in another window.
func (p *Page) recheck() tea.Cmd {
	if p.rechecking || !p.Shown() || !slices.ContainsFunc(p.all, mission.Mission.Elsewhere) {
		return nil
	}
	p.rechecking = true
	return tea.Tick(recheckEvery, func(time.Time) tea.Msg {
		return pane.Then(func() tea.Cmd {
			p.rechecking = false
			return p.reload("")
		})
	})
}

// changed shows a mission that the user has just changed.
func (p *Page) changed(m mission.Mission) tea.Cmd { return p.host.Hold(p.reload(m.ID)) }

func (p *Page) selected() mission.Mission {
	if len(p.all) == 0 {
		return mission.Mission{}
	}
	return p.all[p.list.Selected()]
}

// Leave implements [pane.Guard].
func (p *Page) Leave(then func() tea.Cmd) tea.Cmd {
	if p.writing != nil {
		return p.writing.Leave(then)
	}
	return then()
}

// Bindings implements [pane.Pane].
func (p *Page) Bindings() []keys.Binding {
	if p.writing != nil {
		return p.writing.Bindings()
	}
	return append(p.actions(), p.list.Bindings()...)
}

// Update implements [pane.Pane].
func (p *Page) Update(msg tea.Msg) tea.Cmd {
	if _, isMouse := msg.(tea.MouseMsg); !isMouse && p.writing != nil {
		return p.writing.Update(msg)
	}
	return p.zones.Route(msg)
}
