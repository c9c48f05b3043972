package session

import (
	"errors"
	"fmt"
	"os"

	"battlelab/acp/process"
	"battlelab/store/registry"
)

// hold takes the right to run a session, and first ends whatever a killed holder left running in it.
func (m *Manager) hold(id string) (*registry.Hold, error) {
	var dir string
	if s := m.opened(id); s != nil {
		dir = s.Status().Dir
	}
	hold, err := m.registry.Hold(registry.Holder{Session: id, Dir: dir, Owner: m.owner, Pid: os.Getpid(), Window: m.Window, Socket: m.Socket})
	if errors.Is(err, registry.ErrHeld) {
		return nil, m.heldElsewhere(id)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w; check the folder's permissions and free space", m.Paths.Abbreviate(m.Paths.State), err)
	}
	for _, holder := range m.registry.Holders() {
		if holder.Gone && holder.Session == id {
			reap(holder)
		}
	}
	return hold, nil
}

type heldError struct{ by *registry.Holder }

func (e heldError) Error() string {
	return fmt.Sprintf("this session is live in %v; stop it there first", e.by)
}

func (heldError) Unwrap() error { return registry.ErrHeld }

func (m *Manager) heldElsewhere(id string) error {
	if holder := m.holders()[id]; holder != nil {
		return heldError{holder}
	}
	return registry.ErrHeld
}

// holders finds the sessions that are live in another window or command.
func (m *Manager) holders() map[string]*registry.Holder {
	holders := map[string]*registry.Holder{}
	for _, holder := range m.registry.Holders() {
		if !holder.Gone && holder.Owner != m.owner {
			holders[holder.Session] = &holder
		}
	}
	return holders
}

// Reap ends the processes that a killed battlelab left behind, without waiting for that.
func (m *Manager) Reap() {
	for _, holder := range m.registry.Holders() {
		if holder.Gone {
			m.background(func() { reap(holder) })
		}
	}
}

func reap(holder registry.Holder) {
	process.Trace(holder.Harness).End()
	holder.Forget()
}
