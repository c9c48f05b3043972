package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A PTY is our end of a pseudo-terminal. It is non-blocking, so that deadlines
// and Close interrupt it. Calling Fd on it could undo that.
type PTY struct{ *os.File }

// StartInTerminal runs a command in a new pseudo-terminal, which the caller closes.
// Its output is the Process's Stdout, and there is no Stderr.
func StartInTerminal(command Command, cols, rows int) (*Process, PTY, error) {
	master, tty, err := OpenPTY(cols, rows)
	if err != nil {
		return nil, PTY{}, fmt.Errorf("opening a terminal: %w", err)
	}
	defer tty.Close()

	stdout := &output{pipe: master.File}
	p := &Process{Stdin: master, Stdout: stdout}
	// Closing the terminal would hang up too, but lose the program's last words.
	p.dismiss = func() { _ = p.cmd.Process.Signal(syscall.SIGHUP) }
	cmd := &exec.Cmd{Stdin: tty, Stdout: tty, Stderr: tty, SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true}}
	if err := p.start(cmd, command, stdout); err != nil {
		master.Close()
		return nil, PTY{}, err
	}
	return p, master, nil
}

// OpenPTY makes a pseudo-terminal, of which tty is the program's end.
func OpenPTY(cols, rows int) (master PTY, tty *os.File, err error) {
	blocking, tty, err := pty.Open()
	if err != nil {
		return PTY{}, nil, err
	}
	defer blocking.Close()

	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
		master = PTY{os.NewFile(uintptr(fd), blocking.Name())}
		err = errors.Join(err, master.Resize(cols, rows))
	}
	if err != nil {
		closeAll(master.File, tty)
	}
	return master, tty, err
}

// Resize sets the window's size, and the program is told.
func (p PTY) Resize(cols, rows int) error {
	return p.control(func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

// Termios gives the settings of the terminal's driver, such as echo and line editing.
func (p PTY) Termios() (settings unix.Termios, err error) {
	err = p.control(func(fd int) error {
		got, err := unix.IoctlGetTermios(fd, getTermios)
		if err == nil {
			settings = *got
		}
		return err
	})
	return settings, err
}

// Raw reports whether the program takes input key by key, rather than by lines of at most [LongestLine] bytes.
func (p PTY) Raw() bool {
	settings, err := p.Termios()
	return err == nil && settings.Lflag&unix.ICANON == 0
}

func (p PTY) control(use func(fd int) error) error {
	conn, err := p.SyscallConn()
	if err != nil {
		return err
	}
	var used error
	err = conn.Control(func(fd uintptr) { used = use(int(fd)) })
	return errors.Join(err, used)
}
