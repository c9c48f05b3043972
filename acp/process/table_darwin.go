package process

import "golang.org/x/sys/unix"

// table lists the processes that are alive, leaving out zombies.
func table() []entry {
	const zombie = 5 // SZOMB in sys/proc.h
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var entries []entry
	for _, p := range all {
		if p.Proc.P_stat != zombie {
			entries = append(entries, entry{
				pid: int(p.Proc.P_pid), parent: int(p.Eproc.Ppid), group: int(p.Eproc.Pgid),
				started: p.Proc.P_starttime.Nano(),
			})
		}
	}
	return entries
}
