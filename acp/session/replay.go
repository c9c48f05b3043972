package session

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	tornNotice = "A secret was sent to this conversation, and the harness's copy no longer shows where. " +
		"Only battlelab's own transcript is shown. If the agent repeats a secret that is no longer stored, it will not be masked."
	blankNotice = "The harness gave nothing of this conversation to show, though the agent may remember it."
)

// origin names a session's conversation as its harness knows it.
func origin(record registry.Session) Foreign {
	return Foreign{Harness: record.Harness, Conversation: record.Conversation, Dir: record.Dir}
}

func (m *Manager) reader(id string) harness.Reader {
	h, _ := m.Catalog.Find(id) // a stranger has no reader
	return h.Reader(m.Env)
}

// read gives a conversation as its harness has it on disk.
func (m *Manager) read(from Foreign) (harness.Past, error) {
	reader := m.reader(from.Harness)
	if reader == nil {
		return harness.Past{}, harness.ErrNoTranscript
	}
	return harness.Read(reader, from.Conversation, from.Dir)
}

// recall readies a link to reopen the conversation. The harness's transcript has times and says
// who wrote what, so the replay is gathered only where there is none to read.
func (s *Session) recall(l *link, record registry.Session) error {
	if !record.Prompted {
		return nil
	}
	if s.manager.inUse(record) {
		return errors.New("this conversation is open in the harness's own program; quit it there, then resume")
	}
	past, err := s.manager.read(origin(record))
	if err == nil {
		return s.catchUp(past)
	}
	masks, err := s.manager.registry.Masks(record.Harness)
	s.edit(func() {
		l.replay = new(harness.Replay)
		s.veil.torn = slices.ContainsFunc(masks, func(mask registry.Mask) bool {
			return mask.Conversation == record.Conversation && s.veil.found[mask.ID] == nil
		})
	})
	return err
}

// replayed ends a replay. It runs on the pump, so no later event comes before the secrets are known again.
func (s *Session) replayed(l *link) (err error) {
	s.mu.Lock()
	replay := l.replay
	l.replay = nil
	s.mu.Unlock()
	if replay != nil {
		err = s.catchUp(replay.Past())
	}
	s.edit(func() { l.replaying = err != nil })
	return err
}

// recallUnstored shows a session of which we have no transcript, as in a project that keeps none, from the harness's.
func (s *Session) recallUnstored() {
	s.mu.Lock()
	record, blank := s.record, s.root.Len() == 0 && s.elsewhere == nil
	s.mu.Unlock()
	if !blank || !record.Prompted {
		return
	}
	if past, err := s.manager.read(origin(record)); err == nil {
		_ = s.catchUp(past) // resuming tries again, and says why it cannot
	}
}

// catchUp adds what the harness has of the conversation and we lack, once every secret in it can be masked.
func (s *Session) catchUp(past harness.Past) error {
	m := s.manager
	s.mu.Lock()
	record, found := s.record, maps.Clone(s.veil.found)
	s.mu.Unlock()
	masks, err := m.registry.Masks(record.Harness)
	if err != nil {
		return err
	}
	whole := uncover(found, masks, m.reader(record.Harness), origin(record), past)
	s.keepMasked(found)
	s.edit(func() {
		if s.veil.torn = !whole; !whole {
			s.root.noticeOnce(tornNotice)
		} else if s.extend(past); s.root.Len() == 0 {
			s.root.noticeOnce(blankNotice)
		}
		s.record.Usage.Used = cmp.Or(past.Usage.Used, s.record.Usage.Used)
		s.record.Usage.Size = cmp.Or(s.record.Usage.Size, past.Usage.Size)
	})
	return nil
}

// extend adds the turns that we lack, and takes over what they changed.
func (s *Session) extend(past harness.Past) {
	before := s.root.Len()
	s.root.extend(past.Moments, s.play)
	s.record.Title = cmp.Or(s.record.Title, s.veil.title(s.manager, past.Title), firstLine(s.root.text(past.Opening())))
	if s.root.Len() == before {
		return
	}
	if last := s.root.At(s.root.Len() - 1).At; last.After(s.record.Active) {
		s.record.Active = last
	}
	// Of two modes, the one that asks holds.
	if h := s.status().Harness; past.Mode != "" && h.Unasked(s.record.Mode) && (!h.Unasked(past.Mode) || past.Mode == "plan") {
		s.record.Mode = past.Mode
	}
}

func (r *recorder) noticeOnce(text string) {
	for seq := range r.Len() {
		if entry := r.At(seq); entry.Kind == transcript.KindNotice && entry.Text == text {
			return
		}
	}
	r.notice(transcript.Warning, text)
}

// canMask reports whether all the secrets that were sent to the session are known.
func (s *Session) canMask() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.veil.torn
}
