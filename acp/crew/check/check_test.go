package check_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/crew/check"
)

func TestRunGivesTheOutcomeAndTheMaskedTail(t *testing.T) {
	home := endpoint.NewHome(t, "", "PATH=/usr/bin:/bin", "SHELL=/bin/sh")
	home.StoreSecret("key", "made-up-9f3Kq7Zx2LmW")
	for line, want := range map[string]check.Result{
		"cat; echo fine": {Passed: true, Outcome: "exit status 0", Output: "fine"},
		"yes made-up-9f3Kq7Zx2LmW | head -n 99999; echo why >&2; exit 3": {Outcome: "exit status 3", Output: "[secret]\nwhy"},
	} {
		got, err := check.Run(t.Context(), home.Sessions, check.Command{Line: line, Dir: t.TempDir()})
		if err != nil || got.Passed != want.Passed || got.Outcome != want.Outcome || !strings.HasSuffix(got.Output, want.Output) ||
			len(got.Output) > check.TailSize || strings.Contains(got.Output, "LmW") {
			t.Errorf("%s gives %+v, %v", line, got, err)
		}
	}
}

func TestNothingOutlivesACheck(t *testing.T) {
	for name, timeout := range map[string]time.Duration{"timeout": time.Second, "cancel": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, dir := endpoint.NewHome(t, "", "PATH=/usr/bin:/bin", "SHELL=/bin/sh"), t.TempDir()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			done := make(chan bool)
			go func() {
				got, err := check.Run(ctx, home.Sessions, check.Command{Line: "sleep 600 & echo $! >pid; wait", Dir: dir, Timeout: timeout})
				done <- !got.Passed && (err != nil) == (timeout == 0)
			}()
			var pid int
			mock.Eventually(t, "its child runs", func() bool {
				text, _ := os.ReadFile(filepath.Join(dir, "pid"))
				pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
				return pid > 0
			})
			if timeout == 0 {
				cancel()
			}
			if right := <-done; !right || mock.Alive(pid) {
				t.Errorf("right result: %v; its child lives: %v", right, mock.Alive(pid))
			}
		})
	}
}
