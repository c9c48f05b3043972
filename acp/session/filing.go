package session

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"battlelab/store/lessons"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Rename gives a session a title that its harness no longer changes.
func (m *Manager) Rename(id, title string) error {
	if err := m.RefreshSecrets(); err != nil {
		return ErrWithheld
	}
	if title = firstLine(m.Redactor.Text(title)); title == "" {
		return errors.New("a title cannot be blank")
	}
	if s := m.opened(id); s != nil {
		// With the saver held, a first save comes wholly before the new title or wholly after.
		s.saver.Lock()
		defer s.saver.Unlock()
		s.edit(func() { s.record.Title, s.record.Named = title, true })
	}
	return m.registry.Rename(id, title)
}

// Archive ends a session's processes, waits for that, and moves it to the archive. One with nothing stored is just forgotten.
func (m *Manager) Archive(ctx context.Context, id string) error {
	if s := m.opened(id); s != nil {
		if err := s.Detach(ctx); err != nil {
			return err
		}
		if !s.Status().Stored {
			m.forget(id)
			return nil
		}
	}
	// Held, so that nobody resumes it in between.
	hold, err := m.hold(id)
	if err != nil {
		return err
	}
	if err = m.setArchived(id, true); err == nil {
		err = m.makePassDue(id)
	}
	return errors.Join(err, hold.Close())
}

// makePassDue leaves word for whichever process runs the self-learning passes.
func (m *Manager) makePassDue(id string) error {
	record, err := m.registry.Find(id)
	if err != nil || len(record.Learns) == 0 {
		return err
	}
	defer m.registry.Announce()
	return lessons.Due(m.registry).Of(id).Put(id, id)
}

// Unarchive brings a session back to its project's group, detached.
func (m *Manager) Unarchive(id string) error { return m.setArchived(id, false) }

func (m *Manager) setArchived(id string, archived bool) error {
	err := m.registry.SetArchived(id, archived)
	if s := m.opened(id); s != nil && err == nil {
		m.file(s, archived)
	}
	return err
}

// Detach is [Session.Stop], and waits until the processes are gone and the session is let go.
func (s *Session) Detach(ctx context.Context) error {
	s.Stop()
	_, err := s.Await(ctx, func(status Status) bool { return !status.State.Live() })
	return err
}

// Await returns the first status for which done is true.
func (s *Session) Await(ctx context.Context, done func(Status) bool) (Status, error) {
	for {
		status, changed := s.watch()
		if done(status) {
			return status, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return status, context.Cause(ctx)
		}
	}
}

// underWay is the work that the session itself knows of. Its link is nil if no conversation is open.
func (s *Session) underWay() (l *link, helpers map[int]string, work []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l = s.link; l == nil || !l.ready {
		return nil, nil, nil
	}
	if s.turn != nil || l.settling != nil {
		work = append(work, "the turn")
	}
	for _, child := range s.tree.children() {
		switch {
		case !child.Running() || child.Kind == transcript.ChildShell: // the process table has those
		case child.Kind.Crewed(): // they have processes of their own
		case child.Kind.Attached():
			work = append(work, string(child.Kind)+": "+ChildName(child))
		default:
			work = append(work, "subagent: "+ChildName(child))
		}
	}
	return l, l.helpers, work
}

// Running lists what ending the session's process would cut short. It reads the process table.
func (s *Session) Running() []string {
	l, helpers, work := s.underWay()
	if l == nil {
		return nil
	}
	jobs, helper := l.trace.Jobs(), s.Status().Harness.Helper
	for _, pid := range slices.Sorted(maps.Keys(jobs)) {
		if _, early := helpers[pid]; !early && (helper == "" || !strings.Contains(jobs[pid], helper)) {
			work = append(work, "$ "+firstLine(s.manager.Redactor.Text(jobs[pid])))
		}
	}
	return work
}

// LetRest stops offering to resume sessions that were left live, unless somebody has resumed them.
func (m *Manager) LetRest(ids []string) (err error) {
	held := m.holders()
	for _, id := range ids {
		if held[id] == nil {
			err = errors.Join(err, m.registry.LetRest(id))
		}
	}
	return err
}

// OfferImport counts the conversations begun outside battlelab, but only the first time that it is asked about a project.
func (m *Manager) OfferImport(ctx context.Context, dir string) int {
	project := projectOf(dir)
	projects, err := m.registry.Projects()
	if err != nil || slices.ContainsFunc(projects, func(p registry.Project) bool { return p.Dir == project && p.Offered }) {
		return 0
	}
	// An offer is a courtesy: the import dialog is where failures are shown.
	foreign, _ := m.foreignOnDisk(ctx, dir)
	if len(foreign) > 0 {
		_ = m.ChangeProject(project, func(p *registry.Project) { p.Offered = true })
	}
	return len(foreign)
}

// ChangeProject edits what is chosen for a project.
func (m *Manager) ChangeProject(dir string, change func(*registry.Project)) error {
	return m.registry.ChangeProject(dir, change)
}

// Desk is the tabs that were last open.
func (m *Manager) Desk() (registry.Desk, error) {
	if m.nothingStored() {
		return registry.Desk{}, nil
	}
	return m.registry.Desk()
}

// SaveDesk keeps the tabs, without waiting for the disk.
func (m *Manager) SaveDesk(desk registry.Desk) {
	m.desk.latest.Store(&desk)
	m.background(func() {
		m.desk.Lock()
		defer m.desk.Unlock()
		if latest := m.desk.latest.Swap(nil); latest != nil {
			_ = m.registry.SaveDesk(*latest) // at worst, the next start opens other tabs
		}
	})
}
