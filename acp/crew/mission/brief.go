package mission

import (
	"crypto/rand"
	"errors"
	"strings"

	"battlelab/acp/session"
)

// Create stores a draft. Nothing is sent.
func (ms *Missions) Create(dir, brief string) (Mission, error) {
	dir, brief, err := ms.checkedBrief(dir, brief)
	if err != nil {
		return Mission{}, err
	}
	m := Mission{ID: strings.ToLower(rand.Text()[:12]), Brief: brief, Dir: dir, State: Draft}
	m.note("You created it.")
	defer ms.sessions.Registry().Announce()
	return m, ms.records().Put(m.ID, m)
}

func (ms *Missions) checkedBrief(typedDir, typedBrief string) (dir, brief string, err error) {
	if err := ms.refreshSecrets(); err != nil {
		return "", "", err
	}
	if dir, err = session.Directory(typedDir); err != nil {
		return "", "", err
	}
	brief = strings.TrimSpace(ms.sessions.Redactor.Text(typedBrief))
	return dir, brief, checkText("the brief", brief, LongestBrief)
}

// SetBrief replaces the project and the brief. The plan stays, but a command that was accepted for one project is not for another.
func (ms *Missions) SetBrief(id, dir, brief string) (Mission, error) {
	dir, brief, err := ms.checkedBrief(dir, brief)
	if err != nil {
		return Mission{}, err
	}
	return ms.take(id, Rebriefing, func(m *Mission) error {
		if dir != m.Dir {
			if len(m.Sessions) > 0 {
				return errors.New("this mission has had a session in its project; start a new one for another")
			}
			for i := range m.Objectives {
				m.Objectives[i].Seal = ""
			}
		}
		m.Dir, m.Brief, m.Revision = dir, brief, m.Revision+1
		m.note("You edited the brief.")
		return nil
	})
}

// Delete forgets a mission that is not under way. Its sessions stay.
func (ms *Missions) Delete(id string) error {
	// It is closed first, so that no other window can dispatch it in between.
	if _, err := ms.take(id, Deleting, func(m *Mission) error {
		m.enter(Abandoned, "")
		return nil
	}); err != nil {
		return err
	}
	defer ms.sessions.Registry().Announce()
	return ms.records().Delete(id)
}
