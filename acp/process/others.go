package process

import (
	"runtime"
	"strconv"
	"time"
)

// AliveSince reports whether a process that was there at a time still is, and not a later one with its pid.
func AliveSince(pid int, seen time.Time) bool {
	const clockSteps = time.Minute
	e, alive := lookUp(pid)
	return pid > 0 && alive && e.startTime().Before(seen.Add(clockSteps))
}

// Alive reports whether another program's process is still there. On Linux,
// started is its start time in ticks, if that is known, which tells it from a later one with its pid.
func Alive(pid int, started string) bool {
	e, alive := lookUp(pid)
	ticks, err := strconv.ParseInt(started, 10, 64)
	return pid > 0 && alive && (err != nil || runtime.GOOS != "linux" || ticks == e.started)
}
