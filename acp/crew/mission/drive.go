package mission

import (
	"context"
	"errors"
	"os"
	"sync"

	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
)

// drive is a mission's supervisor while it is active in this process.
type drive struct {
	session    *session.Session
	supervisor string
	stop       context.CancelFunc

	// steering guards revision, which is the last that the supervisor knows of.
	steering sync.Mutex
	revision int
}

// supervised reports whether a supervisor has a say in the mission. Only the user takes one out of any other state.
func (m Mission) supervised() bool {
	return m.State == Running || m.State == Failed || m.State == Review
}

// Observe implements [supervisor.Observer]. The mission follows its supervisor, whoever steers that.
func (j judge) Observe(s *session.Session, v supervisor.View) {
	m, err := j.of(s.ID())
	if v.State.Active() && err == nil {
		j.startDrive(s, v.ID, m)
	} else {
		defer j.endDrive(s.ID(), v.ID)
	}
	if err == nil {
		// What is not stored now is at the next change, and a failing registry shows in the session's status.
		_, _ = j.change(m.ID, func(m *Mission) error { return m.follow(v) })
	}
}

var errMoot = errors.New("its mission has been closed or reopened")

func (m *Mission) follow(v supervisor.View) error {
	if !m.supervised() || v.ID != m.Watch.ID && !v.State.Active() {
		return errMoot
	}
	if v.ID != m.Watch.ID {
		m.Watch = Watch{ID: v.ID}
	}
	for _, d := range v.Decisions[min(m.Watch.Decisions, len(v.Decisions)):] {
		if d.Action == supervisor.DidStart {
			m.note("A supervisor started.")
		} else {
			m.note("Supervisor " + string(d.Action) + ": " + d.Reason)
		}
	}
	m.Watch.Pid, m.Watch.Decisions = os.Getpid(), len(v.Decisions)
	was := m.State
	switch {
	case v.State == supervisor.Met && m.Held() == len(m.Objectives):
		m.enter(Review, v.Reason)
	case v.State == supervisor.Met:
		m.enter(Failed, "An objective was restored as the others were met; resume to have it checked.")
	case v.State == supervisor.Stopped:
		m.enter(Failed, v.Reason)
	default:
		m.enter(Running, v.Reason)
		m.Paused, m.NeedsYou = v.State == supervisor.Paused, v.State == supervisor.NeedsYou
	}
	if m.State != was {
		m.note("It moved to " + string(m.State) + ".")
	}
	return nil
}

func (ms *Missions) startDrive(s *session.Session, id string, m Mission) {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if ms.closed || ms.drives[s.ID()] != nil {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	ms.drives[s.ID()] = &drive{session: s, supervisor: id, stop: stop, revision: m.Revision}
	ms.steering.Go(func() {
		// Without a watcher, what another window does is still met at the next halt.
		changes, _ := ms.Changes(ctx)
		for ctx.Err() == nil {
			ms.steer(s.ID())
			select {
			case <-changes:
			case <-ctx.Done():
			}
		}
	})
}

func (ms *Missions) endDrive(session, id string) {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if d := ms.drives[session]; d != nil && d.supervisor == id {
		d.stop()
		delete(ms.drives, session)
	}
}

// steer brings a session's supervisor, if it runs here, in line with what the user has done to its mission.
// A command fails only as battlelab closes, and the judge goes by the stored mission in any case.
func (ms *Missions) steer(session string) {
	ms.mu.Lock()
	d := ms.drives[session]
	ms.mu.Unlock()
	if d == nil {
		return
	}
	d.steering.Lock()
	defer d.steering.Unlock()
	switch m, err := ms.of(session); {
	case err != nil && !errors.Is(err, errGone):
	case !m.supervised():
		_ = ms.supervisors.Stop(d.session, d.supervisor)
		if m.State != Done && d.session.Status().State.Busy() {
			d.session.Cancel()
		}
	case m.Revision != d.revision:
		d.revision = m.Revision
		_ = ms.supervisors.Rehear(d.session, d.supervisor)
	}
}
