package main

import (
	"context"
	"errors"
	"os/exec"

	"battlelab/acp/crew/battle"
)

const demoLoadouts = `
[loadout.careful]
harness = "demo"
effort = "high"
mode = "auto"

[loadout.quick]
harness = "demo"
model = "scripted-mini"
effort = "low"
mode = "auto"

[loadout.steady]
harness = "demo"
mode = "auto"
`

// readyBattle makes the sample project a repository, and fills in its battle form.
// Without a git that works, only a battle is affected, and it says what is lacking.
func (a *app) readyBattle(ctx context.Context, project string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{"config", "user.name", "Demo"},
		{"config", "user.email", "demo@example.com"},
		{"add", "."},
		{"commit", "--quiet", "--message=Start the shop"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		if git.Dir, git.Env = project, a.env; git.Run() != nil {
			break
		}
	}
	sessions, err := a.sessions()
	if err != nil {
		return err
	}
	lineup := battle.Lineup{Loadouts: []string{"careful", "quick", "steady"}, Check: "sh test.sh"}
	return errors.Join(battle.SaveLineup(sessions, project, lineup), sessions.Close())
}
