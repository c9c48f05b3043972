package process_test

import (
	"os"
	"testing"
	"time"

	"battlelab/acp/process"
)

func TestALaterProcessWithTheSamePidIsNotAlive(t *testing.T) {
	if !process.AliveSince(os.Getpid(), time.Now()) {
		t.Error("this process is not alive")
	}
	if process.AliveSince(os.Getpid(), time.Now().Add(-time.Hour)) {
		t.Error("this process was taken for one that had its pid an hour ago")
	}
}
