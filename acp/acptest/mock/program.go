// Package mock lets a test be an agent on the raw wire, behind a real subprocess.
//
// The subprocess is the test binary, run again. It hands its standard streams to the test, which then
// speaks for it, step by step and in the same function as its assertions:
//
//	program := mock.New(t) // give program.Command() to whatever is under test
//	agent := program.Accept()
//	agent.Open()
//	agent.Prompt()
//	agent.Say("Hello.")
//	agent.EndTurn("end_turn")
//
// JSON is given as text, so that a test can send what no type would allow.
package mock

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. Only a failing test uses it up.
const Patience = time.Minute

// Program is an agent program that can be launched any number of times.
type Program struct {
	t        testing.TB
	command  []string
	launches chan *Agent
	scripts  sync.WaitGroup
}

// New returns a program whose processes end with the test.
func New(t testing.TB) *Program {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	dir, err := os.MkdirTemp("", "mock") // t.TempDir can be too long for a socket's name
	must(t, err)
	socket := filepath.Join(dir, "socket")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	must(t, err)

	p := &Program{t: t, command: []string{self, standInFlag, socket}, launches: make(chan *Agent, 64)}
	var agents []*Agent
	var listening sync.WaitGroup
	listening.Go(func() {
		defer close(p.launches)
		for {
			control, err := listener.AcceptUnix()
			if err != nil {
				return
			}
			if agent, err := takeOver(t, control); err == nil { // or else it was killed as it started
				agents = append(agents, agent)
				p.launches <- agent
			}
		}
	})
	t.Cleanup(func() {
		listener.Close()
		listening.Wait()
		for _, agent := range agents {
			agent.Exit(0)
		}
		p.scripts.Wait()
		os.RemoveAll(dir)
	})
	return p
}

// Command launches the program. More arguments may follow.
func (p *Program) Command() []string { return slices.Clip(p.command) }

// Install puts the program in a folder under a name, such as that of a built-in harness.
func (p *Program) Install(dir, name string) {
	p.t.Helper()
	var quoted []string
	for _, word := range p.command {
		quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	Executable(p.t, filepath.Join(dir, name), "#!/bin/sh\nexec "+strings.Join(quoted, " ")+` "$@"`+"\n")
}

// Accept waits for the next launch.
func (p *Program) Accept() *Agent {
	p.t.Helper()
	select {
	case agent := <-p.launches:
		return agent
	case <-time.After(Patience):
		p.t.Fatal("the agent was never launched")
		return nil
	}
}

// Launched reports whether a launch waits to be accepted.
func (p *Program) Launched() bool { return len(p.launches) > 0 }

// Serve runs a script for every launch, in place of [Program.Accept]. Where the
// client hangs up first, as it does after a readiness check, the script just ends.
func (p *Program) Serve(script func(*Agent)) {
	p.scripts.Go(func() {
		for agent := range p.launches {
			agent.hungUp = func(string) { runtime.Goexit() }
			p.scripts.Go(func() { script(agent) })
		}
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
