package process

import (
	"bytes"
	"slices"
	"syscall"
	"time"
)

// entry is a row of the process table. A pid can be reused, but not with the same start time.
type entry struct {
	pid, parent, group int
	started            int64
}

// family is a program and all that it has started.
type family struct {
	leader entry
	// badge is a setting in the leader's environment. It is the only tie
	// to a process in a session of its own whose parent has already gone.
	badge   string
	members []entry
}

// count finds the living members.
func (f *family) count() {
	var found []entry
	children := map[int][]entry{}
	for _, e := range table() {
		if f.includes(e) {
			found = append(found, e)
		} else {
			children[e.parent] = append(children[e.parent], e)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	f.members = found
}

func (f *family) includes(e entry) bool {
	return e.group == f.leader.pid ||
		slices.ContainsFunc(f.members, func(m entry) bool { return m.pid == e.pid && m.started == e.started }) ||
		e.started >= f.leader.started && bytes.Contains(environment(e.pid), []byte(f.badge))
}

func (f *family) endAll() {
	if f.end(syscall.SIGTERM); len(f.members) > 0 {
		f.end(syscall.SIGKILL)
	}
}

// end sends a signal to each member once, also to those that appear meanwhile, and waits a while for them to go.
func (f *family) end(signal syscall.Signal) {
	told := map[int]bool{}
	deadline := time.Now().Add(termWait)
	for f.count(); len(f.members) > 0 && time.Now().Before(deadline); f.count() {
		for _, member := range f.members {
			if !told[member.pid] {
				told[member.pid] = true
				_ = syscall.Kill(member.pid, signal) // it may have ended meanwhile
			}
		}
		time.Sleep(pollEvery) // these are not our children, so there is no waiting for them but to look
	}
}
