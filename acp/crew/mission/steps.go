package mission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/acp/crew/child"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// ToAccept is the index of the first objective whose command would have to run but may not, or -1.
func (p Plan) ToAccept() int {
	return slices.IndexFunc(p.Objectives, func(o Objective) bool { return o.Unaccepted() && !o.Waived })
}

// opening is the first message of a session.
func (p Plan) opening() string {
	var text strings.Builder
	text.WriteString(p.Message + "\n\nThe work is done when all of these hold at once:\n")
	for i, o := range p.Objectives {
		if o.Waived {
			continue
		}
		fmt.Fprintf(&text, "\n%d. %s", i+1, o.Text)
		if o.Command != "" {
			text.WriteString(" This command must pass:\n" + supervisor.Fenced(o.Command))
		}
	}
	return text.String()
}

// Dispatch opens a session on the plan that a mission had at a revision, and supervises it. If that is refused, the mission stays planned.
func (ms *Missions) Dispatch(ctx context.Context, id string, revision int) (Mission, error) {
	m, err := ms.Find(id)
	if err = cmp.Or(err, m.Refuses(Dispatching)); err != nil {
		return m, err
	}
	if m.Revision != revision {
		return m, ErrChanged
	}
	if i := m.ToAccept(); i >= 0 {
		return m, fmt.Errorf("the command of objective %d is not accepted; accept it, change it or waive the objective", i+1)
	}
	spec, err := ms.sessions.Loadout(m.Loadout)
	if err != nil {
		return m, err
	}
	spec.Dir, spec.Title = m.Dir, m.Name()
	if err := child.Check(ctx, ms.sessions, spec); err != nil {
		return m, err
	}
	before := m.Before
	if len(m.Sessions) == 0 {
		before, _ = worktree.MarkNow(ctx, ms.sessions, m.Dir) // outside git there is no diff to leave anything out of
	}
	defer ms.attend(m.ID)()
	// The state changes first, so that two windows cannot both dispatch it.
	if m, err = ms.take(m.ID, Dispatching, func(stored *Mission) error {
		if stored.Revision != revision {
			return ErrChanged
		}
		stored.enter(Running, "Its session is starting.")
		stored.Watch, stored.Before = Watch{Pid: os.Getpid()}, before
		return nil
	}); err != nil {
		return m, err
	}
	opened, err := child.Open(ctx, ms.sessions, child.Order{
		Spec: spec, Kind: transcript.ChildSpawn, Message: session.Message{Text: m.opening(), Author: transcript.ByMission},
	})
	if err != nil {
		return m, errors.Join(err, ms.fallBack(m.ID, Planned, "The dispatch was refused: "+err.Error()))
	}
	m, err = ms.change(m.ID, func(m *Mission) error {
		m.Sessions = append(m.Sessions, Session{opened.Session.ID(), m.Loadout, time.Now()})
		m.note("You dispatched it to " + m.Loadout + ".")
		return nil
	})
	if err != nil || m.State != Running {
		opened.Session.Stop()
		return m, err
	}
	if err := ms.supervise(m, opened.Session); err != nil {
		return m, errors.Join(err, ms.fallBack(m.ID, Failed, "Its supervisor could not start: "+err.Error()))
	}
	return ms.Find(m.ID)
}

// attend has a mission count as running here until the result is called.
func (ms *Missions) attend(id string) (done func()) {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	ms.dispatching[id] = true
	return func() {
		ms.mu.Lock()
		defer ms.mu.Unlock()
		delete(ms.dispatching, id)
	}
}

func (ms *Missions) fallBack(id string, to State, reason string) error {
	_, err := ms.change(id, func(m *Mission) error {
		if m.State == Running {
			m.enter(to, reason)
			m.note(reason)
		}
		return nil
	})
	return err
}

func (ms *Missions) supervise(m Mission, s *session.Session) error {
	_, err := ms.supervisors.Start(s, supervisor.Spec{Kind: Kind, Goal: m.Name()})
	return err
}

// Resume goes on with a paused or failed mission in its last session. A supervisor that has reached a limit gives way to a new one.
func (ms *Missions) Resume(id string) (Mission, error) {
	m, err := ms.Find(id)
	if err = cmp.Or(err, m.Refuses(Resuming)); err != nil {
		return m, err
	}
	s, err := ms.sessions.Open(cmp.Or(m.session(), m.ID))
	if err != nil {
		return m, fmt.Errorf("its session cannot be opened, so reopen the mission and dispatch it again: %w", err)
	}
	if ms.supervisors.Resume(s, m.Watch.ID) != nil {
		if err := ms.supervise(m, s); err != nil {
			return m, err
		}
	}
	return ms.Find(m.ID)
}

// Tick is the user's word that an objective without a command is met by the work as it stands.
func (ms *Missions) Tick(id string, i int, seen Objective) (Mission, error) {
	m, err := ms.Find(id)
	if err = cmp.Or(err, m.Refuses(Ticking)); err != nil {
		return m, err
	}
	if seen.Command != "" {
		return m, errors.New("only its command can meet that objective; waive it to do without")
	}
	status, entries, err := ms.sessions.Read(m.session())
	if err != nil {
		return m, err
	}
	if status.State == session.Working {
		return m, errors.New("the agent is still at work; tick the objective once it has halted")
	}
	return ms.amend(m.ID, Ticking, i, seen, func(o *Objective) string {
		o.Ticked, o.Finding = digest.Place{}.After(entries), ticked
		return "ticked"
	})
}

// Finish closes a mission as done. A running turn goes on.
func (ms *Missions) Finish(id string) (Mission, error) {
	return ms.take(id, Finishing, func(m *Mission) error {
		m.enter(Done, "")
		m.note(fmt.Sprintf("You closed it as done, with %d of %d objectives met or waived.", m.Held(), len(m.Objectives)))
		return nil
	})
}

// Abandon closes a mission, and cancels the turn that its supervisor waits for.
func (ms *Missions) Abandon(id string) (Mission, error) {
	return ms.take(id, Abandoning, func(m *Mission) error {
		m.enter(Abandoned, "")
		m.note("You abandoned it.")
		return nil
	})
}

// Reopen takes a mission back to its plan, to be edited and dispatched to a new session. A running turn is cancelled.
func (ms *Missions) Reopen(id string) (Mission, error) {
	return ms.take(id, Reopening, func(m *Mission) error {
		if m.enter(Planned, ""); len(m.Objectives) == 0 {
			m.State = Draft
		}
		for i := range m.Objectives {
			m.Objectives[i].Ticked, m.Objectives[i].Finding = digest.Place{}, Finding{}
		}
		m.Revision++
		m.note("You reopened it.")
		return nil
	})
}
