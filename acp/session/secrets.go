package session

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"battlelab/store/transcript"
)

const (
	// glanceEvery spaces out the pump's looks at the secret store. No process can store a secret and print it faster.
	glanceEvery = time.Millisecond
	mendEvery   = time.Second
)

// ErrWithheld is why nothing is stored while the secret store cannot be read.
var ErrWithheld = errors.New("the secret store cannot be read, so new text cannot be masked and is kept only in memory")

// masking is what the manager last learned of the secret store. Its lock comes before any session's.
type masking struct {
	sync.Mutex
	version int
	retry   *time.Timer

	problem atomic.Pointer[error]
	looked  atomic.Pointer[time.Time]
}

// SecretsProblem is why the secret store could not be read in full at the last look, or nil. It does no I/O.
func (m *Manager) SecretsProblem() error {
	if problem := m.masking.problem.Load(); problem != nil {
		return *problem
	}
	return nil
}

// RefreshSecrets picks up changes to the secret store, and masks new secrets in every open conversation.
func (m *Manager) RefreshSecrets() error {
	k := &m.masking
	k.Lock()
	defer k.Unlock()
	k.looked.Store(new(time.Now()))
	version, err := m.secrets.Refresh()
	if err != nil && m.ctx.Err() == nil {
		if k.retry == nil {
			k.retry = time.AfterFunc(mendEvery, m.RefreshSecretsSoon)
		}
		k.retry.Reset(mendEvery)
	}
	if version == k.version {
		return err
	}
	k.version = version
	k.problem.Store(&err)
	for _, s := range m.all() {
		s.remask()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, sub := range m.subscriptions {
		sub.rouse()
	}
	return err
}

// RereadSecrets is [Manager.RefreshSecrets] with the store read in full, for text that is about to leave the machine.
func (m *Manager) RereadSecrets() error {
	m.secrets.Distrust()
	return m.RefreshSecrets()
}

// RefreshSecretsSoon is [Manager.RefreshSecrets] without the wait. A failure shows in [Manager.SecretsProblem].
func (m *Manager) RefreshSecretsSoon() { go func() { _ = m.RefreshSecrets() }() }

func (m *Manager) glanceAtSecrets() error {
	every := glanceEvery
	if m.SecretsProblem() != nil {
		every = mendEvery
	}
	if looked := m.masking.looked.Load(); looked != nil && time.Since(*looked) < every {
		return m.SecretsProblem()
	}
	return m.RefreshSecrets()
}

// unseal returns the message as the agent gets it, once its secrets are among those masked.
func (m *Manager) unseal(message Message) (Message, error) {
	if !message.HasSecrets() {
		return message, nil
	}
	text, secrets, err := m.library.Unseal(*message.filled)
	if err != nil {
		return Message{}, err
	}
	m.secrets.Remember(secrets)
	_ = m.RefreshSecrets() // these values are known whatever else is not
	message.Text = text.Reveal()
	return message, nil
}

// dropSecrets keeps no secret for a process that has gone.
func (s *Session) dropSecrets() {
	before := len(s.queue)
	s.queue = slices.DeleteFunc(s.queue, func(q Queued) bool { return q.Message.HasSecrets() })
	if len(s.queue) < before {
		s.root.notice(transcript.Warning, "A queued template with a secret was dropped when the session stopped. Send it again.")
	}
}

// remask masks secrets that became known after they were recorded. What the registry has already
// stays as it is there: erasing cannot be undone, so that is the user's to ask for.
func (s *Session) remask() {
	s.saver.Lock()
	defer s.saver.Unlock()
	s.edit(func() {
		unsaved, _ := s.root.Since(s.saver.revision)
		for seq := range s.root.Len() {
			s.root.remask(seq)
		}
		s.countAsSaved(func(seq int) bool {
			_, pending := slices.BinarySearchFunc(unsaved, seq, func(e transcript.Entry, seq int) int { return e.Seq - seq })
			return !pending
		})
		s.record.Title, s.root.plan = s.manager.maskTitle(s.record.Title), maskSteps(s.root.plan, s.manager.Redactor.Mask)
		for _, n := range s.tree.nodes {
			child := n.Child
			child.Title, child.Phase = s.manager.maskTitle(child.Title), s.manager.maskTitle(child.Phase)
			for seq := 0; n.talk != nil && seq < n.talk.Len(); seq++ {
				n.talk.remask(seq)
			}
			s.tree.put(n, child)
		}
		for i, q := range s.queue {
			s.queue[i].Shown = firstLine(s.root.text(q.Message.Text))
		}
		if errors.Is(s.unsaved, ErrWithheld) {
			time.AfterFunc(0, func() { _ = s.save() }) // a failure shows in the status
		}
	})
}

func (r *recorder) remask(seq int) {
	if masked, changed := r.At(seq).Mapped(r.redactor.Mask); changed {
		r.Rewrite(seq, masked.Text)
		r.Edit(seq, func(e *transcript.Entry) { e.Steps, e.Tool, e.Images = masked.Steps, masked.Tool, masked.Images })
	}
}

func maskSteps(steps []transcript.Step, mask func(string) string) []transcript.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Text = mask(steps[i].Text)
	}
	return steps
}
