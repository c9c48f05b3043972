package terminal

import (
	"os"
	"os/exec"
	"syscall"
)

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
