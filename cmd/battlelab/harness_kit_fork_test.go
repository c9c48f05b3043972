//go:build harness

package main

import (
	"os"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessForkKeepsAKitThatIsGone(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"claude", "codex"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, id, rig.Asking)
			u := userOf(t, r)
			u.writeKit("style", "Always rhyme.")
			u.configure("[loadout.poet]", `harness = "`+id+`"`, `kits = ["style"]`)
			r.Model.On("In the parent", model.Step{Text: "First reply."})
			w := u.open("--loadout", "poet")
			w.WaitFor("idle")
			w.send("In the parent")
			w.WaitFor("First reply.", "Done", "idle")
			must(t, os.RemoveAll(u.paths.Kits))
			w.send("/fork")
			w.WaitFor("Forked.", "(fork)")
			w.send("In the copy")
			want(t, "the copies of the rule", strings.Count(string(r.Model.WaitFor(t, "In the copy").Body), "Always rhyme."), 1)
		})
	}
}
