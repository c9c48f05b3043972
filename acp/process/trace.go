package process

import "slices"

// Trace is enough to find a program, and all that it started, from another process.
type Trace struct {
	Pid     int    `json:"pid"`
	Started int64  `json:"started"`
	Badge   string `json:"badge"`
}

// Trace identifies the program.
func (p *Process) Trace() Trace { return p.trace }

// End ends what is left of a program whose owner has gone. A process that only has the same pid is left alone.
func (t Trace) End() {
	if t.Badge == "" {
		return
	}
	f := family{leader: entry{pid: -1, started: t.Started}, badge: t.Badge}
	if leader, alive := lookUp(t.Pid); alive && leader.started == t.Started {
		f.leader = leader
	}
	f.endAll()
}

// Jobs gives the command line, by pid, of each innermost process that runs in a process group other than the
// program's own. That is how harnesses run commands, and not how they run their own helpers.
func (t Trace) Jobs() map[int]string {
	f := family{leader: entry{pid: t.Pid, started: t.Started}, badge: t.Badge}
	f.count()
	jobs := map[int]string{}
	for _, e := range f.members {
		if e.group != t.Pid && !slices.ContainsFunc(f.members, func(other entry) bool { return other.parent == e.pid }) {
			jobs[e.pid] = commandLine(e.pid)
		}
	}
	return jobs
}
