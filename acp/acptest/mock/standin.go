package mock

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

const standInFlag = "-mock-agent"

// Launch is how the process was started.
type Launch struct {
	PID int
	// Args are those that follow [Program.Command].
	Args, Env []string
	Dir       string
}

// order is something that only the process itself can do. It answers each with a pid, or 0.
type order struct {
	Exit       *int
	Script     string
	OwnSession bool
	IgnoreTerm bool
}

// Here, and not in TestMain, so that importing the package is all that a test has to do.
func init() {
	if len(os.Args) < 3 || os.Args[1] != standInFlag {
		return
	}
	code, err := standIn(os.Args[2], os.Args[3:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "mock agent:", err)
	}
	syscall.Exit(code) // os.Exit lingers for a second under the race detector
}

// standIn is the life of the subprocess.
func standIn(socket string, args []string) (code int, err error) {
	control, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return 1, err
	}
	if _, _, err := control.WriteMsgUnix([]byte{0}, syscall.UnixRights(0, 1, 2), nil); err != nil {
		return 1, err
	}
	dir, _ := os.Getwd()
	out, in := json.NewEncoder(control), json.NewDecoder(control)
	err = out.Encode(Launch{PID: os.Getpid(), Args: args, Env: os.Environ(), Dir: dir})
	for err == nil {
		var next order
		pid := 0
		switch err = in.Decode(&next); {
		case err != nil:
			return 1, err
		case next.Exit != nil:
			return *next.Exit, nil
		case next.IgnoreTerm:
			signal.Ignore(syscall.SIGTERM)
		default:
			if pid, err = spawn(next); err != nil {
				return 1, err
			}
		}
		err = out.Encode(pid)
	}
	return 1, err
}

func spawn(o order) (pid int, err error) {
	child := exec.Command("/bin/sh", "-c", o.Script)
	child.Env = append(os.Environ(), "PATH=/usr/bin:/bin")
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: o.OwnSession}
	if err := child.Start(); err != nil {
		return 0, err
	}
	go func() { _ = child.Wait() }() // so that it leaves no zombie
	return child.Process.Pid, nil
}
