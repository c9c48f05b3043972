package mock

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// takeOver receives a new process's streams, and holds them for as long as it lives.
func takeOver(t testing.TB, control *net.UnixConn) (*Agent, error) {
	streams, err := receiveStreams(control)
	if err != nil {
		return nil, errors.Join(err, control.Close())
	}
	a := &Agent{
		Session: "s1", t: t, control: control, stdout: streams[1], stderr: streams[2],
		inbox: make(chan Message, 1024), done: make(chan int, 1), gone: make(chan struct{}),
		hungUp: func(awaited string) { t.Helper(); t.Fatalf("the client hung up before %s", awaited) },
	}
	in := json.NewDecoder(control)
	err = in.Decode(&a.Launch)
	go func() {
		for pid := 0; in.Decode(&pid) == nil; {
			a.done <- pid
		}
		control.Close()
		for _, stream := range streams {
			stream.Close()
		}
		close(a.gone)
	}()
	go a.listen(streams[0])
	return a, err
}

func receiveStreams(control *net.UnixConn) ([]*os.File, error) {
	rights := make([]byte, syscall.CmsgSpace(3*4))
	_, n, _, _, err := control.ReadMsgUnix(make([]byte, 1), rights)
	messages, _ := syscall.ParseSocketControlMessage(rights[:max(n, 0)])
	if len(messages) == 0 {
		return nil, errors.Join(errors.New("it sent no streams"), err)
	}
	fds, err := syscall.ParseUnixRights(&messages[0])
	var streams []*os.File
	for _, fd := range fds {
		err = errors.Join(err, syscall.SetNonblock(fd, true)) // so that closing one interrupts its use
		streams = append(streams, os.NewFile(uintptr(fd), "stream"))
	}
	return streams, err
}

func (a *Agent) order(o order) (pid int) {
	_ = json.NewEncoder(a.control).Encode(o) // it may be gone already
	select {
	case pid = <-a.done:
	case <-a.gone:
	}
	return pid
}

// Exit ends the process.
func (a *Agent) Exit(code int) { a.order(order{Exit: &code}) }

// Linger makes the process outlive the end of its input, and ignore SIGTERM.
func (a *Agent) Linger() {
	a.lingers.Store(true)
	a.order(order{IgnoreTerm: true})
}

// Spawn runs a shell script as a child that shares the process's output, and returns its pid.
func (a *Agent) Spawn(script string) int { return a.order(order{Script: script}) }

// Detach is [Agent.Spawn] in a session of its own.
func (a *Agent) Detach(script string) int { return a.order(order{Script: script, OwnSession: true}) }

// Getenv looks in the environment that the process was given.
func (l Launch) Getenv(name string) string {
	for _, setting := range slices.Backward(l.Env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

// Executable writes a script.
func Executable(t testing.TB, path, script string) {
	t.Helper()
	// A process forked meanwhile would keep the file open for writing, and so from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(t, os.WriteFile(path, []byte(script), 0o700))
}

// Eventually waits for a condition that nothing announces.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.After(Patience)
	for poll := time.Tick(2 * time.Millisecond); !holds(); {
		select {
		case <-poll:
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
