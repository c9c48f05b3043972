//go:build linux

package speed

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime is what all the program's threads have used, without its harnesses.
func (w window) cpuTime() time.Duration {
	var used unix.Timespec
	must(w.b, unix.ClockGettime(int32(^w.Pid()<<3|2), &used)) // the clock that clock_getcpuclockid(3) names
	return time.Duration(used.Nano())
}

// weigh records the program's resident memory, and how much of it is its own and not pages of files.
func (w window) weigh(l *line) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", w.Pid()))
	must(w.b, err)
	mebibytes := func(field string) (size float64) {
		_, rest, _ := strings.Cut(string(status), field+":")
		_, err := fmt.Sscan(rest, &size)
		must(w.b, err)
		return size / 1024
	}
	l.add(mebibytes("VmRSS"), fmt.Sprintf("%.1f own, %.1f file-backed", mebibytes("RssAnon"), mebibytes("RssFile")+mebibytes("RssShmem")))
}

// settle waits up to 3 s for a quarter second in which the program uses under a tenth of a core.
func (w window) settle() {
	const look = 250 * time.Millisecond
	for range 12 {
		before := w.cpuTime()
		time.Sleep(look)
		if w.cpuTime()-before < look/10 {
			return
		}
	}
}

// idle records the CPU time of 5 s without input, from 2 s on.
func (w window) idle(l *line) {
	time.Sleep(2 * time.Second)
	w.settle()
	before := w.cpuTime()
	time.Sleep(5 * time.Second)
	used := w.cpuTime() - before
	l.add(used.Seconds(), fmt.Sprintf("%d µs", used.Microseconds()))
}

func loadAverage() string {
	all, _ := os.ReadFile("/proc/loadavg") // it is only shown
	minute, _, _ := strings.Cut(string(all), " ")
	return minute
}
