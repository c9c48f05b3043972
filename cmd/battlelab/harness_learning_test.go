//go:build harness

package main

import (
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessCarriesALessonFromWhenItIsSeenUntilItIsReverted(t *testing.T) {
	t.Parallel()
	const lesson = "Install packages with pnpm here."
	r := rig.New(t, "claude", rig.Defaults)
	u := userOf(t, r).withLearner("claude")
	u.configure("[ai]", `harness = "claude"`)
	r.Model.ScriptAsides()
	launch := func(marker string, lessons int) string {
		t.Helper()
		id := u.run(0, "--loadout", "learner", marker).Session
		sent := 0
		for _, request := range r.Model.Requests() {
			if body := string(request.Body); strings.Contains(body, marker) && strings.Contains(body, "Keep to the house rules.") {
				sent++
				want(t, "the lessons in "+marker, strings.Count(body, lesson), lessons)
			}
		}
		want(t, "the kit reached the model in "+marker, sent > 0, true)
		return id
	}
	taught := launch("No, never npm", 0)
	r.Model.On("most_characters_in_a_lesson", model.Step{Text: `{"add": ["` + lesson + `"]}`})
	wantIn(t, "the result", u.call(0, "session", "archive", taught).stderr, "house #1: 1 added")
	launch("the unseen launch", 0)

	w := u.open()
	w.WaitFor("Self-learning (1) new")
	w.ClickOn("Self-learning")
	w.WaitFor("house #1")
	w.ClickOn("house #1")
	w.WaitFor("+ " + lesson)
	w.WaitGone("(1) new")
	launch("the seen launch", 1)

	w.Press("r")
	w.WaitFor("Revert this pass?")
	w.Press("down", "enter")
	w.WaitFor("Reverted house #1")
	launch("the reverted launch", 0)
	w.quit()
}
