package process

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Locked picks the files that some process has locked. It takes no lock, which could turn their owner away.
func Locked(paths []string) (locked []string) {
	if len(paths) == 0 {
		return nil
	}
	table, _ := os.ReadFile("/proc/locks") // without it, none is known to be
	held := map[string]bool{}
	for word := range strings.FieldsSeq(string(table)) {
		held[word] = true
	}
	for _, path := range paths {
		var file unix.Stat_t
		if unix.Stat(path, &file) == nil && held[fmt.Sprintf("%02x:%02x:%d", unix.Major(file.Dev), unix.Minor(file.Dev), file.Ino)] {
			locked = append(locked, path)
		}
	}
	return locked
}
