package process

import (
	"runtime"
	"strconv"
)

// Alive reports whether another program's process is still there. On Linux,
// started is its start time in ticks, if that is known, which tells it from a later one with its pid.
func Alive(pid int, started string) bool {
	e, alive := lookUp(pid)
	ticks, err := strconv.ParseInt(started, 10, 64)
	return pid > 0 && alive && (err != nil || runtime.GOOS != "linux" || ticks == e.started)
}
