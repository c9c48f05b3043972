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

// Process is a running program with a pipe on each standard stream, or a terminal on all three.
// When it ends, so does all that it started.
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr io.ReadCloser

	cmd    *exec.Cmd
	family family
	trace  Trace
	exited chan struct{}
	stop   sync.Once
	// dismiss asks the program to leave.
	dismiss func()
}

// Start runs a command. It has no controlling terminal, so it can neither draw over the workbench nor take its keys.
func Start(command Command) (*Process, error) {
	// Pipes of our own, since exec closes its pipes at the exit, before the last output is read.
	inRead, inWrite, inErr := os.Pipe()
	outRead, outWrite, outErr := os.Pipe()
	errRead, errWrite, errErr := os.Pipe()
	defer closeAll(inRead, outWrite, errWrite)

	p := &Process{Stdin: inWrite, dismiss: func() { inWrite.Close() }}
	stdout, stderr := &output{pipe: outRead}, &output{pipe: errRead}
	p.Stdout, p.Stderr = stdout, stderr
	cmd := &exec.Cmd{Stdin: inRead, Stdout: outWrite, Stderr: errWrite, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		err = p.start(cmd, command, stdout, stderr)
	}
	if err != nil {
		closeAll(inWrite, outRead, errRead)
		return nil, err
	}
	return p, nil
}

// start runs command as cmd, which has its streams already.
func (p *Process) start(cmd *exec.Cmd, command Command, outputs ...*output) error {
	if len(command.Args) == 0 {
		return errors.New("there is no command to run")
	}
	badge := "STARTED_BY_BATTLELAB=" + rand.Text()
	cmd.Path, cmd.Args, cmd.Dir = command.Args[0], command.Args, command.Dir
	cmd.Env = append(slices.Clip(command.Env), badge)
	if err := cmd.Start(); err != nil {
		return err
	}
	leader, _ := lookUp(cmd.Process.Pid)
	p.cmd, p.exited = cmd, make(chan struct{})
	p.family = family{leader: leader, badge: badge}
	p.trace = Trace{Pid: cmd.Process.Pid, Started: leader.started, Badge: badge}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(p.exited)
		p.Stop()
		for _, o := range outputs {
			o.finish()
		}
	}()
	return nil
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

// Succeeded waits for the program to end, and reports whether its exit status was 0.
func (p *Process) Succeeded() bool {
	<-p.exited
	return p.cmd.ProcessState.Success()
}

// Stop closes the program's input or hangs up on it, then sends SIGTERM and at last SIGKILL to it and all below it.
// It returns when they are gone.
func (p *Process) Stop() {
	p.stop.Do(func() {
		p.family.count() // first, since a parent that is gone no longer points to its children
		p.dismiss()
		select {
		case <-p.exited:
		case <-time.After(politeWait):
		}
		p.family.endAll()
		_ = p.cmd.Process.Kill() // in case the process table cannot be read
	})
}
