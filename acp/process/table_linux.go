package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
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
		stat, _ := os.ReadFile("/proc/" + name.Name() + "/stat")
		// The fields of proc(5) from the third on. The second, the program's name, may hold anything.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 20 || fields[0] == "Z" {
			continue
		}
		e := entry{pid: pid}
		e.parent, _ = strconv.Atoi(fields[1])
		e.group, _ = strconv.Atoi(fields[2])
		e.started, _ = strconv.ParseInt(fields[19], 10, 64)
		entries = append(entries, e)
	}
	return entries
}
