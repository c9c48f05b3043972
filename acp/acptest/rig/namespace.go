//go:build linux && harness

package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// The test binary runs three times over: outside, as process 1 of the
// namespaces, and as its child, which runs the tests. Process 1 cannot run them
// itself, as reaping orphans would steal the exit statuses of their children.
const (
	stageVariable = "BATTLELAB_RIG_STAGE"
	stageInit     = "init"
	stageTests    = "tests"
)

func isolate() error {
	stage := os.Getenv(stageVariable)
	if stage == stageTests {
		return confirmIsolation()
	}
	// Capabilities and the parent's death signal both belong to a thread.
	runtime.LockOSThread()
	run := enterNamespaces
	if stage == stageInit && os.Getpid() == 1 {
		run = beInit
	}
	code, err := run()
	if err == nil {
		os.Exit(code)
	}
	return err
}

func again(stage string) *exec.Cmd {
	self, err := os.Executable()
	return &exec.Cmd{
		Path: self, Err: err, Args: os.Args, Env: append(os.Environ(), stageVariable+"="+stage),
		Stdout: os.Stdout, Stderr: os.Stderr,
	}
}

func enterNamespaces() (code int, err error) {
	attr := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWNS, Pdeathsig: unix.SIGKILL}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN, unix.CAP_SYS_ADMIN}
	}
	cmd := again(stageInit)
	cmd.SysProcAttr = attr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, fmt.Errorf("creating namespaces takes root or unprivileged user namespaces: %w", err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

func beInit() (code int, err error) {
	// Private first, or the new /proc could spread to the machine's own mounts.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return 0, fmt.Errorf("making mounts private: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return 0, fmt.Errorf("mounting /proc: %w", err)
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("bringing loopback up: %w", err)
	}
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("dropping capabilities: %w", err)
	}
	tests := again(stageTests)
	if err := tests.Start(); err != nil {
		return 0, err
	}
	return reapUntil(tests.Process.Pid)
}

func reapUntil(last int) (code int, err error) {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, 0, nil); {
		case err != nil && !errors.Is(err, unix.EINTR):
			return 0, fmt.Errorf("waiting for the tests: %w", err)
		case pid == last && status.Signaled():
			return 128 + int(status.Signal()), nil
		case pid == last:
			return status.ExitStatus(), nil
		}
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, lo)
}

// confirmIsolation looks for itself, since anyone can set the stage variable.
func confirmIsolation() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, in := range interfaces {
		if in.Flags&net.FlagUp != 0 && in.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up; unset %s", in.Name, stageVariable)
		}
	}
	isolated = true
	return nil
}
