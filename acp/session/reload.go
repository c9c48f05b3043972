package session

import (
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// reload brings the session up to date with the registry, which another process may have changed.
func (s *Session) reload() error {
	sv := &s.saver
	sv.Lock()
	defer sv.Unlock()
	s.mu.Lock()
	unstored, first := s.record.Dir != "" && !s.stored, s.record.Dir == ""
	running := s.link.running()
	s.mu.Unlock()
	if unstored {
		return nil
	}
	// Asked first: a holder that leaves after this has by then stored all that it had.
	holders := s.manager.holders()
	record, err := s.manager.registry.Find(s.id)
	if err != nil {
		return err
	}
	draft, queue, err := s.manager.registry.Unsent(record.ID)
	if err != nil {
		return err
	}
	elsewhere := holders[record.ID]

	var current bool
	s.locked(func() {
		if first {
			s.id = record.ID
		}
		if s.record.Filing = record.Filing; record.Named {
			s.record.Title = s.root.text(record.Title)
		}
		current = running || sv.behind || !first && record.Saves == sv.record.Saves && (elsewhere == nil) == (s.elsewhere == nil)
		s.elsewhere = elsewhere
		s.followDraft(draft)
		s.manager.publish(s)
	})
	switch {
	case !current:
		return s.reread(record, queue)
	case elsewhere != nil && record.Below > 0:
		return s.followTree()
	}
	return nil
}

// followTree is for rows that change in another process while the record stands still.
func (s *Session) followTree() error {
	tree, err := s.manager.registry.Tree(s.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.restoreTree(tree)
	s.manager.publish(s)
	return err
}

func (s *Session) reread(record registry.Session, queue []registry.Message) error {
	entries, err := s.manager.registry.Transcript(record.ID)
	if err != nil {
		return err
	}
	tree, err := s.manager.registry.Tree(record.ID)
	if err == nil && record.Below > len(tree) {
		tree, err = s.manager.unlisted(record.ID, record.ID, tree)
	}
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.restoreTree(tree)
	for i, entry := range entries {
		s.root.restore(entry)
		entries[i].Rewrites = s.root.At(i).Rewrites
		if s.root.At(i).Text != entry.Text {
			entries[i].Rewrites-- // masked anew, so what is stored is no prefix of it
		}
	}
	s.saver.stored(entries)
	s.tally.recount()
	record.Title = s.manager.maskTitle(record.Title)
	s.record, s.saver.record, s.stored = record, record, true
	s.countAsSaved(func(seq int) bool { return seq < len(entries) })
	if s.elsewhere != nil {
		queue = nil // it is theirs to send
	} else {
		s.root.markCutOff()
	}
	s.restoreQueue(queue)
	s.manager.publish(s)
	return nil
}

// markCutOff ends a turn that the transcript leaves open, as a killed process does.
func (r *recorder) markCutOff() {
	for seq := r.Len() - 1; seq >= 0 && r.At(seq).Kind != transcript.KindTurnEnd; seq-- {
		if r.At(seq).Kind == transcript.KindUser {
			r.cancelStale()
			r.Add(transcript.Entry{Kind: transcript.KindTurnEnd, At: r.At(r.Len() - 1).At, End: &transcript.TurnEnd{Reason: transcript.StopCutOff}})
			return
		}
	}
}

// restore puts a stored entry in its place.
func (r *recorder) restore(entry transcript.Entry) {
	if entry.Seq == r.Len() {
		r.Add(entry)
	} else {
		r.Rewrite(entry.Seq, entry.Text)
		r.Edit(entry.Seq, func(e *transcript.Entry) {
			entry.Rewrites = e.Rewrites
			*e = entry
		})
	}
	r.remask(entry.Seq)
	if entry.Steps != nil {
		r.plan = r.At(entry.Seq).Steps
	}
}
