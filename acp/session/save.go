package session

import (
	"sync"
	"time"

	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// saveEvery bounds what a crash can lose of a stream.
const saveEvery = 400 * time.Millisecond

// saver knows what the registry has of a session. Its lock is taken before the session's.
type saver struct {
	sync.Mutex
	record   registry.Session
	revision transcript.Revision
	texts    []storedText
	// scheduled is guarded by the session's lock.
	scheduled bool
}

type storedText struct{ length, rewrites int }

func (sv *saver) stored(entries []transcript.Entry) {
	for _, entry := range entries {
		if entry.Seq == len(sv.texts) {
			sv.texts = append(sv.texts, storedText{})
		}
		sv.texts[entry.Seq] = storedText{len(entry.Text), entry.Rewrites}
	}
}

func (s *Session) saveSoon() {
	if s.saver.scheduled || s.link == nil || !s.link.ready {
		return
	}
	s.saver.scheduled = true
	time.AfterFunc(saveEvery, func() { _ = s.save() }) // a failure shows in the status
}

// save writes what the registry lacks. After a failure, the next save writes that too.
func (s *Session) save() error {
	unmaskable := s.manager.RefreshSecrets()
	sv := &s.saver
	sv.Lock()
	defer sv.Unlock()
	s.mu.Lock()
	sv.scheduled = false
	record := s.record
	record.Saves = sv.record.Saves
	entries, revision := s.root.Since(sv.revision)
	// Without a process we do not hold the session, and may write only what we failed to write while we did.
	ours := s.link != nil && s.link.conn != nil || s.unsaved != nil
	used := record.Prompted || s.lastTurn != nil || sv.record.ID != ""
	s.mu.Unlock()
	if !ours || !used || len(entries) == 0 && record == sv.record {
		return nil
	}

	changes := make([]registry.Change, len(entries))
	for i, entry := range entries {
		changes[i].Entry = entry
		if entry.Seq < len(sv.texts) && sv.texts[entry.Seq].rewrites == entry.Rewrites {
			changes[i].Stored = sv.texts[entry.Seq].length
		}
	}
	record.Saves++
	err := ErrWithheld
	if unmaskable == nil {
		err = s.manager.registry.Save(record, changes)
	}
	if err == nil {
		sv.record, sv.revision = record, revision
		sv.stored(entries)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || s.unsaved != nil {
		s.unsaved = err
		s.manager.publish(s)
	}
	return err
}

// reload reads the session from the registry, if it is there and has changed.
func (s *Session) reload() error {
	sv := &s.saver
	sv.Lock()
	defer sv.Unlock()
	s.mu.Lock()
	unstored := s.record.Dir != "" && sv.record.ID == "" || s.unsaved != nil
	s.mu.Unlock()
	if unstored {
		return nil
	}
	record, err := s.manager.registry.Find(s.id)
	if err != nil || sv.record.ID != "" && record.Saves == sv.record.Saves {
		return err
	}
	entries, err := s.manager.registry.Transcript(record.ID)
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.record.Dir == "" {
		s.id = record.ID
	}
	for i, entry := range entries {
		s.root.restore(entry)
		entries[i].Rewrites = s.root.At(i).Rewrites
		if s.root.At(i).Text != entry.Text {
			entries[i].Rewrites-- // masked anew, so what is stored is no prefix of it
		}
	}
	sv.stored(entries)
	record.Title = s.root.text(record.Title)
	s.record, sv.record = record, record
	s.countAsSaved(func(seq int) bool { return seq < len(entries) })
	s.manager.publish(s)
	return nil
}

// countAsSaved keeps the changes so far to some entries out of the next save. It needs both locks.
func (s *Session) countAsSaved(saved func(seq int) bool) {
	var changed []transcript.Entry
	changed, s.saver.revision = s.root.Since(s.saver.revision)
	for _, entry := range changed {
		if !saved(entry.Seq) {
			s.root.Edit(entry.Seq, func(*transcript.Entry) {})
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
