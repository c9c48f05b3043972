package session

import (
	"errors"
	"maps"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// pollEvery is how often a harness's files are read while something runs. While nothing does, they are not.
const pollEvery = 400 * time.Millisecond

func (s *Session) below() harness.Below {
	status := s.Status()
	return status.Harness.Below(s.manager.Env, status.Conversation, status.Dir)
}

// followBelow keeps the tree up with the harness's files for the life of a link.
func (s *Session) followBelow(l *link) {
	var below harness.Below
	var conversation string
	for l.ctx.Err() == nil {
		s.mu.Lock()
		turns, now := l.turnsEnded, s.record.Conversation
		s.mu.Unlock()
		if now != conversation {
			below, conversation = s.below(), now
		}
		children := s.childrenOnDisk(below)
		s.edit(func() {
			if l.ready {
				s.takeFromDisk(l, children)
				if waker, ok := below.(harness.Waker); ok {
					// A reading from before a turn's end says nothing of the time after it.
					s.awake(l, children != nil && turns == l.turnsEnded && waker.Awake(l.began))
				}
			}
			l.turnsChecked = turns
		})
		_, _ = s.Await(l.ctx, func(status Status) bool { return status.State.Busy() && !status.resting || status.harnessed })
		select {
		case <-l.turnEnded:
		case <-time.After(pollEvery):
		case <-l.ctx.Done():
		}
	}
}

// awake takes the files' word that the agent works with no turn open. The settle time bridges the gaps between its messages.
func (s *Session) awake(l *link, awake bool) {
	if awake = awake && s.turn == nil; awake != l.active {
		l.active = awake
		s.stir(l)
	}
}

func (s *Session) childrenOnDisk(below harness.Below) []transcript.Child {
	if below == nil || !s.canMask() || s.manager.glanceAtSecrets() != nil {
		return nil
	}
	children, _ := below.Children() // a file that is being written is read again soon
	return children
}

// checkBelow keeps the session from halting until the files have been read after a turn, which may have left an agent working.
func (l *link) checkBelow() {
	if l != nil && l.turnEnded != nil {
		if l.turnsEnded++; len(l.turnEnded) == 0 {
			l.turnEnded <- struct{}{}
		}
	}
}

// takeFromDisk merges what the files say. l is nil for a session with no process.
func (s *Session) takeFromDisk(l *link, children []transcript.Child) {
	for _, found := range children {
		n := s.tree.of(s.root.text(found.ID))
		switch {
		case n.talk != nil && n.Status != transcript.Pending:
			found.Status, found.Ended, found.Heard = "", time.Time{}, time.Time{} // the wire knows better
		case !found.Running() || n.Running():
		case n.Status.Finished() && !found.Heard.After(n.Ended):
			found.Status = "" // the files lag behind
		case l == nil || found.Started.Before(l.began) && found.Heard.Before(l.began):
			found.Status, found.Ended = transcript.Cancelled, found.Heard // its process has gone
		}
		if found.Status.Finished() && found.Ended.IsZero() && n.Running() {
			found.Ended = time.Now()
		}
		if found.Heard.Before(n.Heard) {
			found.Heard = n.Heard
		}
		s.update(l, n, s.merged(n.Child, found))
	}
}

// recallBelow finds the tree of a conversation that went on without us, as an imported one has.
func (s *Session) recallBelow() {
	below := s.below()
	if below == nil {
		return
	}
	if children, _ := below.Children(); len(children) > 0 && s.unveil() == nil { // without them, the tree stays as it was stored
		s.edit(func() {
			if s.link == nil && s.elsewhere == nil {
				s.takeFromDisk(nil, children)
			}
		})
	}
}

var errVeiled = errors.New("a secret was sent to this conversation and cannot be masked any more, so the harness's own files are not shown")

// unveil makes sure that every secret that was sent to the session can be masked in the harness's files.
func (s *Session) unveil() error {
	m := s.manager
	s.mu.Lock()
	record, found, live := s.record, maps.Clone(s.veil.found), s.link.running()
	s.mu.Unlock()
	if err := m.RefreshSecrets(); err != nil {
		return err
	}
	whole := s.canMask()
	if !live { // a start has done this
		masks, err := m.registry.Masks(record.Harness)
		if err != nil {
			return err
		}
		past, _ := m.read(origin(record)) // with no transcript, no secret is found
		whole = uncover(found, masks, m.reader(record.Harness), origin(record), past)
		s.keepMasked(found)
	}
	if !whole {
		return errVeiled
	}
	return nil
}

// treeWrites is the write, if one is due, of the tree. It needs both locks, and the write the saver's.
func (s *Session) treeWrites() []func() error {
	sv, version, children := &s.saver, s.tree.version, s.tree.children()
	ours := s.link.running() || s.tree.attached > sv.tree && s.elsewhere == nil
	if version == sv.tree || !ours || !s.stored && !sv.behind {
		return nil
	}
	project, news := s.record.Project, s.kept && s.tree.attached > sv.tree
	return []func() error{func() (err error) {
		if s.manager.logs(project) {
			err = s.manager.registry.SaveTree(s.id, children)
		}
		if err == nil {
			if sv.tree = version; news {
				s.manager.registry.Announce()
			}
		}
		return err
	}}
}

// restoreTree takes in the stored tree.
func (s *Session) restoreTree(stored []transcript.Child) {
	for _, child := range stored {
		n := s.tree.of(child.ID)
		if child.Kind.Attached() {
			s.restoreAttached(n, child)
		} else {
			s.tree.put(n, s.merged(n.Child, child))
		}
	}
	if s.elsewhere == nil {
		s.tree.endAll(time.Time{})
	}
}
