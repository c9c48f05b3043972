// Package mission takes a brief through a plan to met objectives.
//
// The registry's record is the only truth about a mission, so any window may act on one.
// The methods of [Missions] that give an error do I/O and may block. The error is for the user to read.
package mission

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"battlelab/acp/assist"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/registry"
)

// Kind is that of a mission's supervisor.
const Kind supervisor.Kind = "mission"

// Missions are those of one process.
type Missions struct {
	assistant   *assist.Assistant
	sessions    *session.Manager
	supervisors *supervisor.Supervisors

	mu sync.Mutex
	// drives has, by session, the supervisors that are active here, and dispatching the missions that soon have one.
	drives      map[string]*drive
	dispatching map[string]bool
	closed      bool
	steering    sync.WaitGroup
}

// New does no I/O.
func New(assistant *assist.Assistant, supervisors *supervisor.Supervisors) *Missions {
	ms := &Missions{assistant: assistant, sessions: assistant.Sessions, supervisors: supervisors, drives: map[string]*drive{}, dispatching: map[string]bool{}}
	supervisors.Register(Kind, judge{ms})
	return ms
}

// Close comes before that of the supervisors, which pauses what is running.
func (ms *Missions) Close() {
	ms.mu.Lock()
	ms.closed = true
	for _, d := range ms.drives {
		d.stop()
	}
	ms.mu.Unlock()
	ms.steering.Wait()
}

func (ms *Missions) records() registry.Records[Mission] {
	return registry.RecordsOf[Mission](ms.sessions.Registry(), "missions")
}

// List gives the missions by state, and within one the newest first.
func (ms *Missions) List() ([]Mission, error) {
	if err := ms.refreshSecrets(); err != nil {
		return nil, err
	}
	all, err := ms.records().All()
	for i, m := range all {
		all[i] = ms.seen(m)
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Mission) int { return slices.Index(States, a.State) - slices.Index(States, b.State) })
	return all, err
}

// Find gives a mission by its id or a unique prefix of it.
func (ms *Missions) Find(id string) (Mission, error) {
	all, err := ms.List()
	all = slices.DeleteFunc(all, func(m Mission) bool { return id == "" || !strings.HasPrefix(m.ID, id) })
	switch {
	case err != nil:
		return Mission{}, err
	case len(all) == 0:
		return Mission{}, fmt.Errorf("no mission has the id %q; `battlelab mission list` shows what there is", id)
	case len(all) > 1:
		return Mission{}, fmt.Errorf("%d missions have an id that starts with %q; give more of it", len(all), id)
	}
	return all[0], nil
}

// Changes signals whenever a mission may have changed, in any window, until ctx ends.
func (ms *Missions) Changes(ctx context.Context) (<-chan struct{}, error) {
	return ms.sessions.Registry().Watch(ctx)
}

func (ms *Missions) refreshSecrets() error {
	if err := ms.sessions.RefreshSecrets(); err != nil {
		return fmt.Errorf("missions are withheld, as the secrets to mask cannot be read: %w", err)
	}
	return nil
}

// seen is a stored mission as it is now. One whose process was killed is paused, though nobody could store that.
func (ms *Missions) seen(m Mission) Mission {
	if m.State == Running && !m.Paused && !ms.attended(m) {
		m.Paused, m.NeedsYou, m.Reason = true, false, "battlelab was closed."
	}
	return m.masked(ms.sessions.Redactor.Text)
}

func (ms *Missions) attended(m Mission) bool {
	if m.Watch.Pid == os.Getpid() {
		ms.mu.Lock()
		here := ms.dispatching[m.ID] || ms.drives[m.session()] != nil
		ms.mu.Unlock()
		if here {
			return true
		}
	}
	if m.session() == "" {
		return false
	}
	status, err := ms.sessions.Find(m.session())
	return err == nil && status.Elsewhere != nil && status.Elsewhere.Pid == m.Watch.Pid
}

var errGone = errors.New("there is no such mission")

// change edits a stored mission with no other window in between, and tells them all.
func (ms *Missions) change(id string, edit func(*Mission) error) (Mission, error) {
	m, err := ms.records().Change(id, func(m *Mission) error {
		if m.ID == "" {
			return errGone
		}
		err := edit(m)
		*m = m.masked(ms.sessions.Redactor.Text)
		return err
	})
	if err == nil {
		ms.sessions.Registry().Announce()
	}
	return m, err
}

// take is change for a step of the user's, which a supervisor that runs here then meets at once.
func (ms *Missions) take(id string, step Step, edit func(*Mission) error) (Mission, error) {
	if err := ms.refreshSecrets(); err != nil {
		return Mission{}, err
	}
	m, err := ms.change(id, func(m *Mission) error {
		if err := m.Refuses(step); err != nil {
			return err
		}
		return edit(m)
	})
	if err == nil {
		ms.steer(m.session())
	}
	return m, err
}

// of finds the mission whose last session this is.
func (ms *Missions) of(session string) (Mission, error) {
	all, err := ms.records().All()
	if err != nil {
		return Mission{}, err
	}
	i := slices.IndexFunc(all, func(m Mission) bool { return m.session() == session })
	if i < 0 {
		return Mission{}, errGone
	}
	return all[i].masked(ms.sessions.Redactor.Text), nil
}
