package mock

import "golang.org/x/sys/unix"

// Alive reports whether a process runs. A zombie does not.
func Alive(pid int) bool {
	const zombie = 5 // SZOMB in sys/proc.h
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && int(p.Proc.P_pid) == pid && p.Proc.P_stat != zombie
}
