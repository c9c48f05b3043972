//go:build harness

package rig_test

import (
	"os"
	"strings"
	"testing"

	"battlelab/acp/acptest/rig"
)

func TestOnlyLoopbackIsThere(t *testing.T) {
	routes, err := os.ReadFile("/proc/net/route")
	check(t, err)
	if _, rows, _ := strings.Cut(string(routes), "\n"); rows != "" {
		t.Errorf("there are routes:\n%s", rows)
	}
}

func TestOrphansAreReaped(t *testing.T) {
	// A zombie keeps its entry in /proc, so this ends only if one is reaped.
	const script = `orphan=$(sh -c 'sleep 600 >/dev/null & echo $!'); kill $orphan; while [ -e /proc/$orphan ]; do :; done`
	check(t, rig.New(t, "claude", rig.Asking).Command("timeout", "60", "sh", "-c", script).Run())
	if os.Getppid() != 1 {
		t.Error("the tests do not run below their own process 1")
	}
}

func TestNothingIsInherited(t *testing.T) {
	t.Setenv("A_REAL_KEY", "kept outside")
	r := rig.New(t, "claude", rig.Asking)
	r.Add("codex", rig.Asking)
	env, err := r.Command("env").Output()
	check(t, err)
	for _, want := range []string{"HOME=" + r.Home, "ANTHROPIC_API_KEY=" + rig.Key, "LAB_API_KEY=" + rig.Key} {
		wantIn(t, "the environment", string(env), want)
	}
	if strings.Contains(string(env), "A_REAL_KEY") {
		t.Error("a variable leaked into the rig")
	}
}
