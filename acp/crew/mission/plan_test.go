package mission_test

import (
	"slices"
	"strings"
	"testing"

	"battlelab/acp/crew/mission"
)

func TestWhatEachStateAllows(t *testing.T) {
	steps := []mission.Step{
		mission.Planning, mission.Dispatching, mission.Amending, mission.Ticking, mission.Resuming, mission.Finishing, mission.Abandoning, mission.Reopening,
	}
	for _, c := range []struct {
		mission.Mission
		// allows has a letter for each step: plan, dispatch, amend, tick, resume, finish, abandon, reopen.
		allows string
	}{
		{mission.Mission{State: mission.Draft}, "p.....a."},
		{mission.Mission{State: mission.Planned}, "pda...a."},
		{mission.Mission{State: mission.Running}, "..at.far"},
		{mission.Mission{State: mission.Running, Paused: true}, "..atrfar"},
		{mission.Mission{State: mission.Review}, ".....far"},
		{mission.Mission{State: mission.Done}, ".......r"},
		{mission.Mission{State: mission.Failed}, "..atrfar"},
		{mission.Mission{State: mission.Abandoned}, ".......r"},
	} {
		for i, step := range steps {
			if err := c.Refuses(step); (err == nil) != (c.allows[i] != '.') {
				t.Errorf("%s, to be %s: %v", c.Status(), step, err)
			}
		}
	}
}

func TestAProposalIsCheckedLikeTypedInput(t *testing.T) {
	c := newScene(t, "Make it so")
	c.home.StoreSecret("token", "hunter2hunter2")
	with := func(objectives, rest string) string { return `{"objectives": [` + objectives + `], ` + rest + `}` }
	const one, rest = `{"text": "It is so"}`, `"loadout": 1, "message": "Go"`
	for reply, want := range map[string]string{
		with(one, `"loadout": 9, "message": "Go"`):                     "no loadout from the list",
		with(one, `"loadout": 1`):                                      "opening message is empty",
		with("", rest):                                                 "no objective",
		with(strings.Repeat(one+",", 6)+one, rest):                     "at most 6",
		with(`{"text": " "}`, rest):                                    "objective is empty",
		with(`{"text": "x", "command": "true\ntouch y"}`, rest):        "line break",
		with(`{"text": "x", "command": "tr\u200bue"}`, rest):           "U+200B",
		with(`{"text": "x", "command": "true \u3164"}`, rest):          "U+3164",
		with(`{"text": "x", "command": "login hunter2hunter2"}`, rest): "secret",
	} {
		c.home.Says(reply)
		c.refused(want)(c.Propose(t.Context(), c.id))
	}
	c.is("draft", "")

	c.home.Says(with(`{"text": "It is so", "command": "touch ran", "waived": true, "seal": "x", "finding": {"result": "met"}}`, rest))
	m := c.ok(c.Propose(t.Context(), c.id))
	if want := []mission.Objective{{Text: "It is so", Command: "touch ran"}}; m.State != mission.Planned || m.Loadout != "careful" || !slices.Equal(m.Objectives, want) {
		t.Fatalf("%+v", m)
	}
	c.refused("not accepted")(c.Dispatch(t.Context(), c.id, m.Revision))
}

func TestChangingACommandWithdrawsItsAcceptance(t *testing.T) {
	c := newScene(t, "Make it so")
	seen := c.ok(c.plan(exists("a"), exists("b")))
	c.ok(c.Accept(c.id, 0, seen.Objectives[0]))
	accepted := c.ok(c.Accept(c.id, 1, seen.Objectives[1]))
	edited := slices.Clone(accepted.Objectives)
	edited[1].Command += " && true"
	if m := c.ok(c.plan(edited...)); m.ToAccept() != 1 {
		t.Fatalf("%+v", m.Objectives)
	}
	c.refused("changed")(c.Accept(c.id, 1, seen.Objectives[1]))
	c.refused("changed")(c.SetPlan(c.id, seen.Revision, seen.Plan))
	c.ok(c.Accept(c.id, 1, edited[1]))
	c.refused("changed")(c.Dispatch(t.Context(), c.id, accepted.Revision))
	c.is("planned", "")
}

func TestARefusedDispatchLeavesItPlanned(t *testing.T) {
	c := newScene(t, "Make it so")
	m := c.ok(c.plan(mission.Objective{Text: "It is so"}))
	c.home.Configure("")
	c.refused("careful")(c.Dispatch(t.Context(), c.id, m.Revision))
	c.is("planned", "")
}
