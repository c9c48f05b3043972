// Package process starts a harness in a session of its own, and ends it together with
// everything that it started.
package process

import (
	"crypto/rand"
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

// Process is a running program with a pipe on each standard stream. When it ends, so does all that it started.
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr io.ReadCloser

	cmd    *exec.Cmd
	family family
	trace  Trace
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

	badge := "STARTED_BY_BATTLELAB=" + rand.Text()
	cmd := &exec.Cmd{
		Path: command.Args[0], Args: command.Args, Env: append(slices.Clip(command.Env), badge), Dir: command.Dir,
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
	stdout, stderr := &output{pipe: outRead}, &output{pipe: errRead}
	p := &Process{Stdin: inWrite, Stdout: stdout, Stderr: stderr, cmd: cmd, exited: make(chan struct{})}
	leader, _ := lookUp(cmd.Process.Pid)
	p.family = family{leader: leader, badge: badge}
	p.trace = Trace{Pid: cmd.Process.Pid, Started: leader.started, Badge: badge}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(p.exited)
		p.Stop()
		stdout.finish()
		stderr.finish()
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
		p.family.count() // first, since a parent that is gone no longer points to its children
		p.Stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(politeWait):
		}
		p.family.endAll()
		_ = p.cmd.Process.Kill() // in case the process table cannot be read
	})
}
