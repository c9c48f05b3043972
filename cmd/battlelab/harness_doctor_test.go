//go:build harness

package main

import (
	"strings"
	"testing"

	"battlelab/acp/acptest/rig"
)

// The doctor starts all five harnesses at once, so these tests are not parallel.

func TestHarnessesAsTheDoctorFindsThem(t *testing.T) {
	for name, permissions := range map[string]rig.Permissions{"asking": rig.Asking, "defaults": rig.Defaults} {
		t.Run(name, func(t *testing.T) {
			r := rig.SignedOut(t)
			for _, id := range rig.Harnesses {
				r.Add(id, permissions)
			}
			u := userOf(t, r)
			found := u.doctor()
			for id, fact := range facts {
				// The rig installs the versions that the catalog calls tested.
				version := found[id].TestedAt
				wanted := diagnosis{ID: id, Name: fact.name, Ready: true, Version: version, TestedAt: version, Mode: fact.askingMode}
				if permissions == rig.Defaults {
					wanted.Mode, wanted.Unasked = fact.defaultMode, !fact.asksByDefault
				}
				want(t, "the finding", found[id], wanted)
			}
			u.wantNoProcess()
		})
	}
}

func TestHarnessesSignedOut(t *testing.T) {
	r := rig.SignedOut(t)
	found := userOf(t, r).doctor()
	// OpenCode is left out: with no sign-in it works on a free model.
	for id, help := range map[string]string{
		"claude": "claude auth login", "codex": "codex login", "gemini": "Usage: gemini", "qwen": "Usage: qwen",
	} {
		want(t, id+" is ready", found[id].Ready, false)
		wantIn(t, "the problem", found[id].Problem, facts[id].name+" is not signed in")
		words := strings.Fields(found[id].Command)
		if len(words) == 0 {
			t.Fatalf("%s has no sign-in command", id)
		}
		output, err := r.Command(words[0], append(words[1:], "--help")...).CombinedOutput()
		want(t, "the outcome of "+found[id].Command+" --help", err, nil)
		wantIn(t, "the help of "+found[id].Command, string(output), help)
	}
}
