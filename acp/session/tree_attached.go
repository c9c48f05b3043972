package session

import (
	"slices"
	"time"

	"battlelab/store/transcript"
)

// Attach puts a row of battlelab's own in the tree, or replaces the one with its ID. Its kind must be
// [transcript.ChildKind.Attached], and says what the row means for halting. While it runs, its NeedsYou makes the
// session need the user. After a restart, a row that was running is Pending, and unless it is a session, in the phase "paused".
func (s *Session) Attach(child transcript.Child) {
	var same bool
	s.locked(func() {
		child.Title, child.Phase = firstLine(s.root.text(child.Title)), firstLine(s.root.text(child.Phase))
		child.NeedsYou = child.NeedsYou && child.Running()
		n := s.tree.byID[child.ID]
		same = n != nil && n.Child == child
	})
	if same {
		return
	}
	s.edit(func() { s.attach(child) })
}

func (s *Session) attach(child transcript.Child) {
	n := s.tree.of(child.ID)
	if n.Child == child {
		return
	}
	if child.Running() && child.Awaited() && s.ownState() == Idle {
		s.link.since = time.Now()
	}
	s.tree.put(n, child)
	n.here, s.tree.attached = child.Running(), s.tree.version
	s.kept = s.kept || child.Kind.Crewed()
}

// restoreAttached takes in a stored row, unless this process knows better.
func (s *Session) restoreAttached(n *node, stored transcript.Child) {
	if n.here {
		return
	}
	if stored.Running() && s.elsewhere == nil {
		if stored.Status = transcript.Pending; stored.Session == "" {
			stored.Phase = "paused"
		}
	}
	stored.Title = s.root.text(stored.Title)
	s.tree.put(n, stored)
}

// Mark is how far a session has come. It changes with every message and every new entry.
type Mark struct {
	queued, entries, interrupts int
	lastTurn                    *transcript.TurnEnd
}

func (s *Session) reached() Mark { return Mark{s.queued, s.root.Len(), s.interrupts, s.lastTurn} }

// Offer sends a message for a running row that [transcript.ChildKind.Drives] the session, but only if the session is
// still at rest at the mark; otherwise it gives nil. The message never waits behind anything: if something comes
// between, it is dropped. It is no command, and stays out of the sent history.
func (s *Session) Offer(at Mark, author transcript.Author, text string) (receipt *Receipt) {
	s.edit(func() {
		if s.reached() != at || len(s.queue) > 0 || !s.takesOffer() {
			return
		}
		receipt = &Receipt{session: s, seq: -1}
		q := s.number(Message{Text: text, Author: author, receipt: receipt})
		q.offered = true
		s.queue = append(s.queue, q)
	})
	return receipt
}

func (s *Session) takesOffer() bool {
	l := s.link
	return s.tree.drivers > 0 && s.ownState() == Idle && l.ctx.Err() == nil && (l.console == nil || !l.console.sight.HalfTyped)
}

// yield makes whatever drives the session give way to what has just happened in it.
func (s *Session) yield() {
	if l := s.link; l != nil && !l.ending && l.ctx.Err() != nil {
		l.ending = true
		s.interrupts++
	}
	if i := slices.IndexFunc(s.queue, func(q Queued) bool { return q.offered }); i >= 0 && (len(s.queue) > 1 || !s.takesOffer()) {
		s.queue = slices.Delete(s.queue, i, i+1)
	}
	if s.tree.asking == 0 || s.ownState() == Idle {
		return
	}
	for _, n := range s.tree.nodes {
		if child := n.Child; child.NeedsYou && child.Kind.Drives() {
			child.NeedsYou = false // the user has answered
			s.tree.put(n, child)
		}
	}
}
