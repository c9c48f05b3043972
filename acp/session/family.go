package session

import (
	"cmp"
	"slices"
	"time"

	"battlelab/store/transcript"
)

// kin ties a session to the one that it was opened for. A child's lock is taken before its parent's, never after.
type kin struct {
	parent *Session
	// expected counts those who wait for its answer, and owed is set if that goes to the parent as a message.
	expected int
	owed     bool
	// told is what the parent last heard, and rows the version of the attached rows that it has copies of.
	told standing
	rows int
}

// standing is what a parent's tree shows of a session. Its status is "" until this process has seen it work.
type standing struct {
	status                  transcript.Status
	tokens                  int
	name                    string
	needsYou, awaited, owed bool
}

// Seat is where a session is listed in its parent's tree.
type Seat struct {
	Kind transcript.ChildKind
	// Under is the row that it goes below, if any.
	Under, Phase, Title string
}

// Join lists a session in the tree of the parent that its [Spec] named. From then on, the row follows the session.
func (s *Session) Join(seat Seat) {
	s.meetParent()
	s.edit(func() {
		if parent := s.kin.parent; parent != nil {
			parent.Attach(transcript.Child{
				ID: s.id, Session: s.id, Project: s.record.Project, Kind: seat.Kind, Parent: seat.Under,
				Phase: seat.Phase, Title: seat.Title, Status: transcript.InProgress, Started: time.Now(),
			})
		}
	})
}

// meetParent opens the session's parent, unless that is gone.
func (s *Session) meetParent() {
	if id := s.Status().Parent; id != "" {
		if parent, err := s.manager.Open(id); err == nil {
			s.edit(func() { s.kin.parent, s.kin.rows = parent, s.tree.attached })
		}
	}
}

// Expect keeps the session's row running, and a delegate's parent from halting, until taken is called.
// owed marks the row, also across a restart, as one whose answer the parent has yet to be sent.
func (s *Session) Expect(owed bool) (taken func()) {
	s.edit(func() { s.kin.expected, s.kin.owed = s.kin.expected+1, owed })
	return func() { s.edit(func() { s.kin.expected-- }) }
}

func (s *Session) standing() standing {
	state := s.ownState()
	now := standing{tokens: max(s.tally.Tokens, s.record.Usage.Used), awaited: s.kin.expected > 0, owed: s.kin.owed, needsYou: s.asksItself()}
	if s.record.Named {
		now.name = s.record.Title
	}
	switch {
	case now.awaited || now.needsYou || state == Working || state.Live() && s.due() >= 0:
		now.status = transcript.InProgress
	case s.kin.told.status != transcript.InProgress:
		now.status = s.kin.told.status
	case state == Failed:
		now.status = transcript.Failed
	default:
		s.tally.count(&s.root.Conversation)
		now.status = cmp.Or(endings[s.tally.lastEnd.Reason], transcript.Completed)
	}
	return now
}

var endings = map[transcript.StopReason]transcript.Status{
	"": transcript.Cancelled, transcript.StopCancelled: transcript.Cancelled,
	transcript.StopError: transcript.Failed, transcript.StopCutOff: transcript.Pending,
}

// asksItself leaves aside what the sessions below ask.
func (s *Session) asksItself() bool {
	return s.ownState() == NeedsYou || s.state() == NeedsYou &&
		slices.ContainsFunc(s.tree.nodes, func(n *node) bool { return n.NeedsYou && n.Session == "" && n.Of == "" })
}

// tellParent brings the session's row up to date, and the copies of its own sessions and runs that go below that row.
func (s *Session) tellParent() {
	parent := s.kin.parent
	if parent == nil {
		return
	}
	now := s.standing()
	if now == s.kin.told && s.kin.rows == s.tree.attached {
		return
	}
	s.kin.told, s.kin.rows = now, s.tree.attached
	parent.edit(func() {
		n := parent.tree.byID[s.id]
		if n == nil {
			return
		}
		parent.attach(now.onto(n.Child))
		for _, row := range s.tree.children() {
			if row.Kind.Crewed() {
				row.Of, row.Parent, row.Expected, row.Owed = cmp.Or(row.Of, s.id), cmp.Or(row.Parent, s.id), false, false
				parent.attach(row)
			}
		}
	})
}

func (now standing) onto(row transcript.Child) transcript.Child {
	if row.Title = cmp.Or(now.name, row.Title); now.status == "" {
		return row
	}
	if now.awaited || row.Expected {
		row.Owed = now.awaited && now.owed
	}
	switch running := now.status == transcript.InProgress; {
	case running && !row.Running():
		// The clock goes on from where it stood.
		row.Started, row.Ended = time.Now().Add(-max(row.Ended.Sub(row.Started), 0)), time.Time{}
	case !running && row.Running():
		row.Ended = time.Now()
	}
	row.Status, row.Tokens, row.NeedsYou, row.Expected = now.status, max(row.Tokens, now.tokens), now.needsYou, now.awaited
	return row
}

// reach acts on the sessions that some rows stand for, away from this session's lock.
func (s *Session) reach(wanted func(transcript.Child) bool, act func(*Session)) {
	for _, row := range s.tree.children() {
		if row.Session != "" && row.Running() && wanted(row) {
			if child := s.manager.opened(row.Session); child != nil {
				child.spawn(func() { act(child) })
			}
		}
	}
}

// Dismiss is [Session.Stop] for a child, and for the delegates that work only to answer it.
func (s *Session) Dismiss() {
	s.Stop()
	s.edit(func() { s.reach(func(row transcript.Child) bool { return row.Owed }, (*Session).Dismiss) })
}

// Report queues a message from a child, which stays out of the sent history. Unless it is paused, it starts the
// session if that is needed. It gives the message's ID in the queue.
func (s *Session) Report(message Message, paused bool) (id int) {
	s.edit(func() {
		q := s.number(message)
		q.Paused = paused || s.record.Archived || s.elsewhere != nil || s.ownState() == Failed
		if id, s.queue = q.ID, append(s.queue, q); !q.Paused {
			s.start()
		}
	})
	return id
}

// unlisted makes rows for the sessions below one that its stored tree lacks, as where no transcripts are kept.
func (m *Manager) unlisted(root, parent string, tree []transcript.Child) ([]transcript.Child, error) {
	records, err := m.registry.Children(parent)
	for _, record := range records {
		if !slices.ContainsFunc(tree, func(row transcript.Child) bool { return row.ID == record.ID }) {
			row := transcript.Child{
				ID: record.ID, Session: record.ID, Project: record.Project, Kind: transcript.ChildDelegate,
				Title: m.maskTitle(record.Title), Status: transcript.Pending,
			}
			if parent != root {
				row.Parent, row.Of = parent, parent
			}
			tree = append(tree, row)
		}
		if record.Below > 0 && err == nil {
			tree, err = m.unlisted(root, record.ID, tree)
		}
	}
	return tree, err
}
