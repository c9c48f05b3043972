// Package process starts a harness in a session of its own, and ends it together with
// everything that it started.
package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	// politeWait is how long a harness has to leave by itself once its input is closed.
	politeWait = 500 * time.Millisecond
	termWait   = 2 * time.Second
	pollEvery  = 10 * time.Millisecond
)

// Command is a program to run. Args[0] is its path.
type Command struct {
	Args []string
	Env  []string
	Dir  string
}

// Process is a running program with a pipe on each standard stream.
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr io.ReadCloser

	cmd    *exec.Cmd
	exited chan struct{}
	stop   sync.Once
}

// Start runs a command. It has no controlling terminal, so it can neither draw over the workbench nor take its keys.
func Start(command Command) (*Process, error) {
	// Pipes of our own, since exec closes its pipes at the exit, before the last output is read.
	inRead, inWrite, inErr := os.Pipe()
	outRead, outWrite, outErr := os.Pipe()
	errRead, errWrite, errErr := os.Pipe()
	defer closeAll(inRead, outWrite, errWrite)

	cmd := &exec.Cmd{
		Path: command.Args[0], Args: command.Args, Env: command.Env, Dir: command.Dir,
		Stdin: inRead, Stdout: outWrite, Stderr: errWrite,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(inWrite, outRead, errRead)
		return nil, err
	}
	p := &Process{Stdin: inWrite, Stdout: outRead, Stderr: errRead, cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(p.exited)
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// Exited is closed once the program itself has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Outcome waits for the program to end, and says how it did, such as "exit status 1".
func (p *Process) Outcome() string {
	<-p.exited
	return p.cmd.ProcessState.String()
}

// Stop closes the program's input, then sends SIGTERM and at last SIGKILL to it and all below it.
// It returns when they are gone.
func (p *Process) Stop() {
	p.stop.Do(func() {
		// Listed first: once a parent is gone, nothing ties its children to it.
		below := family(p.cmd.Process.Pid, nil)
		p.Stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(politeWait):
		}
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			below = family(p.cmd.Process.Pid, below)
			for _, member := range below {
				_ = syscall.Kill(member.pid, signal) // it may have ended meanwhile
			}
			// These are not our children, so there is no waiting for them but to look.
			for deadline := time.Now().Add(termWait); len(below) > 0 && time.Now().Before(deadline); {
				time.Sleep(pollEvery)
				below = family(p.cmd.Process.Pid, below)
			}
		}
	})
}

// entry is a row of the process table. A pid can be reused, but not with the same start time.
type entry struct {
	pid, parent, group int
	started            int64
}

// family lists the living processes that are in a group, are among known, or descend from either.
func family(group int, known []entry) []entry {
	var found []entry
	children := map[int][]entry{}
	for _, e := range table() {
		if e.group == group || slices.ContainsFunc(known, func(k entry) bool { return k.pid == e.pid && k.started == e.started }) {
			found = append(found, e)
		} else {
			children[e.parent] = append(children[e.parent], e)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}
