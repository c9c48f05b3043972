//go:build !harness

package rig_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"battlelab/acp/acptest/rig"
)

// A doomed test keeps its failure to itself.
type doomed struct {
	testing.TB
	failure chan string
}

func (d doomed) Fatal(args ...any) {
	d.failure <- fmt.Sprint(args...)
	runtime.Goexit()
}

func TestRefusesToRunOutsideIsolation(t *testing.T) {
	d := doomed{t, make(chan string, 1)}
	go func() {
		defer close(d.failure)
		rig.New(d, "claude", rig.Asking)
	}()
	if got := <-d.failure; !strings.Contains(got, "rig.Main") {
		t.Errorf("failure = %q", got)
	}
}
