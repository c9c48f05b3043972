package battle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/acp/session"
	"battlelab/store"
	"battlelab/store/registry"
)

// words are the part of a contender that is conversation. They are kept apart, to go with its session.
type words struct {
	Message string `json:"message"`
	Answer  string `json:"answer"`
	Output  string `json:"output"`
}

func (b *Battles) records() registry.Records[Battle] {
	return registry.RecordsOf[Battle](b.sessions.Registry(), "battle")
}

func (b *Battles) words() registry.Records[words] {
	return registry.RecordsOf[words](b.sessions.Registry(), "battle-words")
}

func (b *Battles) save(id string, place int, c Contender, message string) error {
	said := words{Message: message, Answer: c.Answer}
	if c.Answer = ""; c.Check != nil {
		said.Output, c.Check = c.Check.Output, &Verdict{Passed: c.Check.Passed, Outcome: c.Check.Outcome}
	}
	battle, err := b.records().Change(id, func(stored *Battle) error {
		if place >= len(stored.Contenders) {
			return errors.New("its record is gone")
		}
		stored.Contenders[place] = c
		return nil
	})
	if err != nil || c.Session == "" {
		return err
	}
	if unlogged, err := b.sessions.Registry().Unlogged(battle.Project); unlogged || err != nil {
		return err
	}
	if status, err := b.sessions.Find(c.Session); err != nil || !status.Stored {
		return nil //nolint:nilerr // with no session to go with, they could never be deleted
	}
	return b.words().Of(c.Session).Put(c.Session, said)
}

func (b *Battles) lock(id, purpose string, patience time.Duration) (io.Closer, error) {
	return store.Lock(filepath.Join(b.sessions.Paths.State, "locks", "battle-"+id+"-"+purpose+".lock"), patience)
}

func (b *Battles) runsElsewhere(id string) bool {
	const anotherLook = 20 * time.Millisecond // for which another reader may hold the lock
	lock, err := b.lock(id, "run", anotherLook)
	if err == nil {
		lock.Close()
	}
	return errors.Is(err, store.ErrBusy)
}

// read completes a record, without running git.
func (b *Battles) read(battle Battle) (Battle, error) {
	r := b.runOf(battle.ID)
	if r != nil {
		b.mu.Lock()
		battle.Message, battle.Contenders = r.battle.Message, slices.Clone(r.battle.Contenders)
		b.mu.Unlock()
	}
	abandoned := r == nil && battle.Running() && !b.runsElsewhere(battle.ID)
	if abandoned { // it may have ended in good order since the record was read
		var err error
		if battle, _, err = b.records().Get(battle.ID); err != nil {
			return battle, err
		}
	}
	for i := range battle.Contenders {
		c := &battle.Contenders[i]
		if abandoned && c.State.Running() {
			c.State = Interrupted
		}
		if _, err := os.Stat(c.Dir); errors.Is(err, os.ErrNotExist) {
			c.Dir = ""
		}
		if r != nil {
			b.peek(c)
			continue
		}
		said, _, err := b.words().Get(c.Session)
		if err != nil {
			return battle, err
		}
		if battle.Message, c.Answer = cmp.Or(battle.Message, said.Message), said.Answer; c.Check != nil {
			c.Check.Output = said.Output
		}
	}
	return battle, nil
}

// peek fills in what a working contender has come to.
func (b *Battles) peek(c *Contender) {
	if c.State != Working {
		return
	}
	s, err := b.sessions.Open(c.Session)
	if err != nil {
		return
	}
	status := s.Status()
	outcome, _ := s.LastOutcome() // the attempt reports a failure
	c.Answer, c.Seconds = outcome.Reply, status.Figures.Working(time.Now()).Seconds()
	if status.State == session.NeedsYou {
		c.State = NeedsYou
	}
}

// Find gives a battle by its id or a unique prefix of it, with the diffs as they are now.
func (b *Battles) Find(ctx context.Context, id string) (Battle, error) {
	all, err := b.records().All()
	if err != nil {
		return Battle{}, err
	}
	all = slices.DeleteFunc(all, func(battle Battle) bool { return id == "" || !strings.HasPrefix(battle.ID, id) })
	if len(all) != 1 {
		return Battle{}, fmt.Errorf("%d battles have an id that begins with %q; `battlelab battle list` shows them", len(all), id)
	}
	return b.Watch(all[0].ID).Next(ctx)
}

// List gives the battles of a directory's project, the latest first.
func (b *Battles) List(dir string) (battles []Battle, err error) {
	project, err := session.ProjectOf(dir)
	if err != nil {
		return nil, err
	}
	all, err := b.records().All()
	if err != nil {
		return nil, err
	}
	for _, battle := range slices.Backward(all) {
		if battle.Project != project {
			continue
		}
		if battle, err = b.read(battle); err != nil {
			return nil, err
		}
		battles = append(battles, battle)
	}
	return battles, nil
}
