package terminal

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A master is our end of a pseudo-terminal. It is non-blocking, since Close
// does not interrupt a blocking Read and the program would see no hangup.
// Calling Fd on it could undo that.
type master struct{ *os.File }

func openPTY(cols, rows int) (m master, tty *os.File, err error) {
	blocking, tty, err := pty.Open()
	if err != nil {
		return master{}, nil, err
	}
	defer blocking.Close()

	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
		m = master{os.NewFile(uintptr(fd), blocking.Name())}
		err = errors.Join(err, m.resize(cols, rows))
	}
	if err != nil {
		m.Close()
		tty.Close()
	}
	return m, tty, err
}

// attach makes tty the controlling terminal of cmd.
func attach(cmd *exec.Cmd, tty *os.File) {
	const firstExtraFile = 3
	var controlling int
	if cmd.Stdin == nil {
		cmd.Stdin = tty
	} else {
		controlling = firstExtraFile + len(cmd.ExtraFiles)
		cmd.ExtraFiles = append(cmd.ExtraFiles, tty)
	}
	if cmd.Stdout == nil {
		cmd.Stdout = tty
	}
	if cmd.Stderr == nil {
		cmd.Stderr = tty
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: controlling}
}

func (m master) resize(cols, rows int) error {
	return m.control(func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

func (m master) termios() (state term.State, err error) {
	err = m.control(func(fd int) error {
		got, err := term.GetState(fd)
		if err == nil {
			state = *got
		}
		return err
	})
	return state, err
}

func (m master) control(use func(fd int) error) error {
	conn, err := m.SyscallConn()
	if err != nil {
		return err
	}
	var used error
	err = conn.Control(func(fd uintptr) { used = use(int(fd)) })
	return errors.Join(err, used)
}
