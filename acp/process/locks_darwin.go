package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// Locked picks the files that some process has locked. It takes no lock, which could turn their owner away.
func Locked(paths []string) (locked []string) {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		// Here, unlike on Linux, this also sees what flock holds.
		probe := unix.Flock_t{Type: unix.F_WRLCK}
		if unix.FcntlFlock(file.Fd(), unix.F_GETLK, &probe) == nil && probe.Type != unix.F_UNLCK {
			locked = append(locked, path)
		}
		file.Close()
	}
	return locked
}
