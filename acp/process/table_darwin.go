package process

import (
	"time"

	"golang.org/x/sys/unix"
)

// table lists the processes that are alive, leaving out zombies.
func table() []entry {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var entries []entry
	for i := range all {
		if e, alive := entryOf(&all[i]); alive {
			entries = append(entries, e)
		}
	}
	return entries
}

func lookUp(pid int) (e entry, alive bool) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(p.Proc.P_pid) != pid {
		return entry{pid: pid}, false
	}
	return entryOf(p)
}

func entryOf(p *unix.KinfoProc) (e entry, alive bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	e = entry{pid: int(p.Proc.P_pid), parent: int(p.Eproc.Ppid), group: int(p.Eproc.Pgid), started: p.Proc.P_starttime.Nano()}
	return e, p.Proc.P_stat != zombie
}

func (e entry) startTime() time.Time { return time.Unix(0, e.started) }

// environment also holds the arguments.
func environment(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid) // it may be gone, or another user's
	return data
}

// commandLine is only the program's name here.
func commandLine(pid int) string {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(p.Proc.P_comm[:])
}
