package session

import (
	"slices"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// nameAsker finds the child whose dialog is in sight. It says how soon to look again, since the files can lag behind the screen.
func (w *watcher) nameAsker(sight harness.Sight) (again time.Duration) {
	s, c := w.session, w.link.console
	var child transcript.Child
	var found bool
	if sight.State == harness.ConsoleBlocked && sight.Asked != "" {
		own, _ := w.read()
		if w.below == nil || w.above != sight.Conversation {
			w.below, w.above = s.below(), sight.Conversation
		}
		children := s.childrenOnDisk(w.below)
		if child, found = sight.Asker(own, w.below, children); w.below != nil {
			again = pollEvery
		}
	}
	var id, name string
	var news bool
	s.locked(func() {
		if found {
			child.Title = firstLine(s.root.text(child.Title))
			id, name = s.root.text(child.ID), ChildName(child)
		}
		news = id != c.asker || name != c.askerName
	})
	if news {
		s.edit(func() { c.asker, c.askerName = id, name })
	}
	return again
}

// asks reports whether a child waits for an answer.
func (l *link) asks(child string) bool {
	return l.console != nil && l.console.asker == child ||
		slices.ContainsFunc(l.requests, func(r request) bool { return r.child == child })
}
