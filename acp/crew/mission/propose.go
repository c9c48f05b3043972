package mission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"battlelab/acp/assist"
	"battlelab/acp/assist/digest"
)

const mostNames = 100

var planPrompt = assist.Declare(assist.Prompt{
	ID: "mission_plan", Label: "Mission: plan",
	Default: "You plan a piece of work for a coding agent. You are given the user's brief, the names at the top of the project, and numbered loadouts. " +
		"Write one to six objectives: each is one fact that holds once the work is done, and together they cover the brief and nothing more. " +
		"Where a shell command can decide an objective, give it as one line that changes nothing, runs in the project and exits with 0 only if " +
		"the objective is met. Otherwise leave the command empty, and the objective is judged from the diff and the output of tools. " +
		"Choose a loadout by its number, and say why in one sentence. Write the agent's opening message with all that it needs from the brief, " +
		"which it does not see; the objectives are added to it for you.",
	Shape: `{"objectives": [{"text": "...", "command": "..."}], "loadout": 1, "why": "...", "message": "..."}`,
})

type offer struct {
	Number  int    `json:"number"`
	Name    string `json:"name"`
	Harness string `json:"harness"`
	Model   string `json:"model,omitempty"`
}

type request struct {
	Brief    string   `json:"brief"`
	Names    []string `json:"names_in_project"`
	Loadouts []offer  `json:"loadouts"`
}

type proposal struct {
	Objectives   []struct{ Text, Command string }
	Loadout      int
	Why, Message string
}

// Propose has the model write a mission's plan. It starts no session and runs no command.
func (ms *Missions) Propose(ctx context.Context, id string) (Mission, error) {
	m, err := ms.Find(id)
	if err = cmp.Or(err, m.Refuses(Planning)); err != nil {
		return m, err
	}
	targets, err := ms.sessions.Targets()
	if err != nil {
		return m, err
	}
	if len(targets) == 0 {
		return m, errors.New("no agent is installed; battlelab doctor says how to get one")
	}
	asked := request{Brief: digest.Safe(ms.sessions.Redactor, m.Brief), Names: ms.namesIn(m.Dir)}
	for i, target := range targets {
		asked.Loadouts = append(asked.Loadouts, offer{i + 1, target.Name, target.HarnessName, target.Spec.Model})
	}
	reply, err := assist.Ask[proposal](ctx, ms.assistant, planPrompt, asked)
	if err != nil {
		return m, err
	}
	if reply.Loadout < 1 || reply.Loadout > len(targets) {
		return m, unfit(errors.New("it chose no loadout from the list"))
	}
	spec := targets[reply.Loadout-1].Spec
	plan := Plan{Loadout: cmp.Or(spec.Loadout, spec.Harness), Why: digest.Line(reply.Why, 300), Message: reply.Message}
	for _, o := range reply.Objectives {
		plan.Objectives = append(plan.Objectives, Objective{Text: o.Text, Command: o.Command})
	}
	if _, err := ms.checked(plan); err != nil {
		return m, unfit(err)
	}
	return ms.setPlan(m.ID, m.Revision, plan, "The model proposed a plan.")
}

func unfit(cause error) error {
	return fmt.Errorf("the model's plan was refused, so ask again or write one by hand: %w", cause)
}

// namesIn tells the model what sort of project this is, with no file's content.
func (ms *Missions) namesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // a plan can do without, and a dispatch says what is wrong
	for _, entry := range entries {
		if len(names) < mostNames && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, digest.Safe(ms.sessions.Redactor, entry.Name()))
		}
	}
	return names
}
