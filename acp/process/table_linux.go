package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// table lists the processes that are alive, leaving out zombies.
func table() []entry {
	names, _ := os.ReadDir("/proc")
	var entries []entry
	for _, name := range names {
		pid, err := strconv.Atoi(name.Name())
		if err != nil {
			continue
		}
		if e, alive := lookUp(pid); alive {
			entries = append(entries, e)
		}
	}
	return entries
}

func lookUp(pid int) (e entry, alive bool) {
	e.pid = pid
	stat := procFile(pid, "stat")
	// The fields of proc(5) from the third on. The second, the program's name, may hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return e, false
	}
	e.parent, _ = strconv.Atoi(fields[1])
	e.group, _ = strconv.Atoi(fields[2])
	e.started, _ = strconv.ParseInt(fields[19], 10, 64)
	return e, fields[0] != "Z"
}

func (e entry) startTime() time.Time {
	const tick = time.Second / 100 // USER_HZ
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // every kernel has this clock
	return time.Now().Add(time.Duration(e.started)*tick - time.Duration(uptime.Nano()))
}

func environment(pid int) []byte { return procFile(pid, "environ") }

func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name) // it may be gone, or another user's
	return data
}

func commandLine(pid int) string {
	return strings.TrimSpace(strings.ReplaceAll(string(procFile(pid, "cmdline")), "\x00", " "))
}
