//go:build harness

package main

import (
	"os"
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessThreeWayBattlesWinnerIsMerged(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "claude", rig.Defaults)
	args := []string{"battle", "Sign the file", "--allow", "--json", "--check", "grep -x codex name.txt"}
	for name, server := range map[string]*model.Server{"claude": r.Model, "codex": r.Add("codex", rig.Defaults), "opencode": r.Add("opencode", rig.Defaults)} {
		server.On("Sign the file", model.Step{Calls: model.Shell("echo " + name + " >name.txt")}, model.Step{Text: "Signed by " + name})
		args = append(args, "--loadout", name)
	}
	u := userOf(t, r)
	u.withShop()

	b := decode[fought](t, u.call(0, args...).stdout)
	want(t, "the contenders", len(b.Contenders), 3)
	for _, c := range b.Contenders {
		want(t, "the answer", c.State+c.Problem+": "+c.Answer, "done: Signed by "+c.Name)
		want(t, c.Name+"'s files", len(c.Diff.Files), 1)
		want(t, c.Name+" passed", c.Check.Passed, c.Name == "codex")
	}
	u.call(0, "battle", "keep", b.ID, "codex", "--clear")
	merged, err := os.ReadFile(filepath.Join(u.project, "name.txt"))
	must(t, err)
	want(t, "the merged file", string(merged), "codex\n")
	want(t, "the worktrees left", u.call(0, "worktree", "list", "--json").stdout, "[]\n")
	u.wantNoProcess()
}
