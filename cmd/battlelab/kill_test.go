//go:build harness

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/store/library"
	"battlelab/store/registry"
)

// A victim is a user whose workbench is killed again and again.
type victim struct {
	*user
	program *mock.Program
	random  *rand.Rand
	// kept is what must be in the transcript, and saved in the library.
	kept  []string
	saved map[string]string
}

// It takes over a minute, so it runs with the other long tests. Here time itself is what is tested: a kill may lose one second.
func TestTwoHundredKillsLoseNothingThatWasAcknowledged(t *testing.T) {
	const users, kills = 4, 50
	for seed := range uint64(users) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			u := newUser(t)
			v := &victim{user: u, program: u.addMock(), random: rand.New(rand.NewPCG(seed, 0)), saved: map[string]string{}}
			for round := range kills {
				v.check(v.workAndDie(round))
			}
		})
	}
}

// workAndDie streams, types and saves until a random moment, and returns the draft as it was a second before.
func (v *victim) workAndDie(round int) (draft string) {
	args := []string{"--continue"}
	if round == 0 {
		args = []string{"--harness", "mock"}
	}
	w := v.open(args...)
	w.WaitFor("enter send")
	w.Press("ctrl+e", "ctrl+u")
	message := fmt.Sprintf("message %d.", round)
	w.send(message)
	agent := v.program.Accept()
	if round == 0 {
		agent.Open()
	} else {
		agent.Hello(mock.Capable)
		agent.Reply(agent.Expect("session/load"), "{}")
	}
	v.kept = append(v.kept, agent.Prompt().Text())

	name := fmt.Sprint("v", round)
	saving := v.command("var", "set", name, message)
	const tick = 20 * time.Millisecond
	ticks, second := 1+v.random.IntN(75), int(time.Second/tick)
	pace := time.NewTicker(tick)
	defer pace.Stop()
	for i := range ticks {
		word, letter := fmt.Sprintf("w%d-%d ", round, i), string(rune('a'+i%26))
		agent.Say(word)
		w.Type(letter)
		if i < ticks-second {
			v.kept, draft = append(v.kept, word), draft+letter
		}
		<-pace.C
	}
	must(v.t, saving.Start())
	<-time.After(time.Duration(v.random.IntN(15_000)) * time.Microsecond)
	_ = saving.Process.Kill() // it may have finished
	w.kill()
	if err := saving.Wait(); err == nil {
		v.saved[name] = message
	} else if exit, _ := errors.AsType[*exec.ExitError](err); exit.Exited() {
		v.t.Fatalf("a save failed by itself: %v", err)
	}
	return draft
}

func (v *victim) check(draft string) {
	reg := registry.Open(v.paths.State)
	defer reg.Close()
	all, err := reg.Sessions()
	must(v.t, err)
	entries, err := reg.Transcript(all[0].ID)
	must(v.t, err)
	var text strings.Builder
	for _, entry := range entries {
		text.WriteString(entry.Text)
	}
	wantIn(v.t, "the transcript", text.String(), v.kept...)
	stored, _, err := reg.Unsent(all[0].ID)
	must(v.t, err)
	wantIn(v.t, "the draft", stored.Text, draft)

	snapshot, err := library.Open(v.paths).Load()
	must(v.t, err)
	if len(snapshot.Notices) > 0 {
		v.t.Fatalf("the library is damaged: %v", snapshot.Notices)
	}
	for name, value := range v.saved {
		if variable, _ := snapshot.Variable(name); variable.Value != value {
			v.t.Fatalf("the saved variable %s is %q, want %q", name, variable.Value, value)
		}
	}
}
