package session

import (
	"errors"
	"reflect"
	"slices"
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
	draft    Message
	queue    []Queued
	tree     int
	// ownDraft is set while the stored draft is one that this process wrote.
	ownDraft bool
	// behind is set while a write of the transcript has failed.
	behind bool
	// scheduled and retry are guarded by the session's lock.
	scheduled bool
	retry     *time.Timer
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
	if s.saver.scheduled || !s.stored && !s.kept && (s.link == nil || !s.link.ready) {
		return
	}
	s.saver.scheduled = true
	time.AfterFunc(saveEvery, func() { _ = s.save() }) // a failure shows in the status
}

// save writes what the registry lacks. After a failure, the next save writes that too.
func (s *Session) save() error {
	unmaskable := s.manager.RefreshSecrets()
	s.saver.Lock()
	defer s.saver.Unlock()
	var err error
	if failure := s.manager.confine(func() { err = s.write(unmaskable == nil) }); failure != nil {
		err = failure
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if stored := s.saver.record.ID != ""; err != nil || s.unsaved != nil || stored != s.stored {
		s.unsaved, s.stored = err, stored
		s.manager.publish(s)
	}
	if err != nil && !errors.Is(err, ErrWithheld) && s.saver.retry == nil {
		s.saver.retry = time.AfterFunc(mendEvery, s.saveAgain)
	}
	return err
}

// saveAgain follows a failure, since nobody announces that a disk has room again.
func (s *Session) saveAgain() {
	s.locked(func() { s.saver.retry = nil })
	s.background(func() { _ = s.save() }) // a failure shows in the status
}

// write needs the saver's lock.
func (s *Session) write(maskable bool) error {
	var writes []func() error
	s.locked(func() {
		s.saver.scheduled = false
		writes = slices.Concat(s.transcriptWrites(), s.unsentWrites(), s.treeWrites())
	})
	for _, write := range writes {
		if !maskable {
			return ErrWithheld
		}
		if err := write(); err != nil {
			return err
		}
	}
	return nil
}

// transcriptWrites is the write, if one is due, of the record and the entries. It needs both locks, and the write the saver's.
func (s *Session) transcriptWrites() []func() error {
	sv := &s.saver
	s.record.Below = len(s.tree.nodes)
	record := s.record
	record.Saves, record.Filing = sv.record.Saves, sv.record.Filing
	entries, revision := s.root.Since(sv.revision)
	// Without a process we do not hold the session, and may write only what we failed to write while we did.
	// The count of its rows is the exception, since it is how the rail knows of the sessions below.
	sv.behind = sv.behind || s.link.running() || s.kept && s.elsewhere == nil && (!s.stored || record.Below > sv.record.Below)
	worthKeeping := s.stored || s.kept || record.Prompted || s.lastTurn != nil || record.Conversation != "" && (s.record.Named || s.draft.Check() == nil)
	if sv.behind = sv.behind && worthKeeping && (len(entries) > 0 || !reflect.DeepEqual(record, sv.record)); !sv.behind {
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
	record.Named = s.record.Named
	return []func() error{func() error {
		if err := s.manager.registry.Save(record, changes); err != nil {
			return err
		}
		if record.Title != sv.record.Title || !record.Active.Equal(sv.record.Active) {
			s.manager.registry.Announce()
		}
		sv.record, sv.revision, sv.behind = record, revision, false
		sv.stored(entries)
		return nil
	}}
}

// countAsSaved keeps the changes so far to some entries out of the next save. It needs both locks.
func (s *Session) countAsSaved(saved func(seq int) bool) {
	var changed []int
	changed, s.saver.revision = s.root.Changed(s.saver.revision)
	for _, seq := range changed {
		if !saved(seq) {
			s.root.Edit(seq, func(*transcript.Entry) {})
		}
	}
}
