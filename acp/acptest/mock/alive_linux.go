package mock

import (
	"bytes"
	"fmt"
	"os"
)

// Alive reports whether a process runs. A zombie, which a container may never reap, does not.
func Alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !bytes.Contains(stat, []byte(") Z "))
}
