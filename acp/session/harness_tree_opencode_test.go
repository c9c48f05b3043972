//go:build harness

package session_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// diskTreeIs waits for a tree, given as "parent > title: status tokens".
func (s *tab) diskTreeIs(want ...string) []transcript.Child {
	s.t.Helper()
	ctx, done := context.WithTimeout(context.Background(), mock.Patience/2)
	defer done()
	var got []string
	status, err := s.Await(ctx, func(status session.Status) bool {
		above := map[string]string{}
		got = nil
		for _, child := range status.Tree {
			above[child.ID] = child.Title + " > "
			got = append(got, fmt.Sprintf("%s%s: %s %d", above[child.Parent], child.Title, child.Status, child.Tokens))
		}
		return slices.Equal(got, want)
	})
	equal(s.t, got, want)
	must(s.t, err)
	return status.Tree
}

// diskViewShows follows a child until its conversation or output has all the words.
func (s *tab) diskViewShows(view *session.ChildView, words ...string) {
	s.t.Helper()
	ctx, done := context.WithTimeout(context.Background(), mock.Patience/2)
	defer done()
	for shown := ""; slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(shown, word) }); {
		update, err := view.Next(ctx)
		if err != nil {
			contains(s.t, shown, words...)
		}
		for _, entry := range update.Entries {
			shown += describe(entry) + "\n"
		}
		shown += fmt.Sprintln(update.Output, update.Problem)
	}
}

// diskHalting gives the status at which the session first halts from now on.
func (s *tab) diskHalting() <-chan session.Status {
	halted := make(chan session.Status, 1)
	go func() {
		ctx, done := context.WithTimeout(s.t.Context(), mock.Patience)
		defer done()
		status, _ := s.Await(ctx, session.Status.Halted)
		halted <- status
	}()
	return halted
}

func (s *tab) diskCallIsShown(child transcript.Child) {
	s.t.Helper()
	s.until("the call that started "+child.Title+" is shown", func() bool {
		return slices.ContainsFunc(s.entries, func(e transcript.Entry) bool { return e.Tool != nil && e.Tool.ID == child.Call })
	})
}

func opencodeTreeLab(t *testing.T, permissions rig.Permissions) (lab, *window) {
	t.Parallel()
	l := lab{rig.New(t, "opencode", permissions), "opencode"}
	l.Env = append(l.Env, "OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS=1",
		`OPENCODE_CONFIG_CONTENT={"subagent_depth":2,"agent":{"general":{"permission":{"task":"allow"}}}}`)
	l.WriteFile(l.Path("a.txt"), "one\n")
	return l, l.window(t)
}

func opencodeInBackground(title, prompt string) model.Calls {
	return model.Raw("task", struct {
		Title      string `json:"description"`
		Prompt     string `json:"prompt"`
		Kind       string `json:"subagent_type"`
		Background bool   `json:"background"`
	}{title, prompt, "general", true})
}

func TestRealOpenCodeSubagentsNestAndAreThereAfterARestart(t *testing.T) {
	l, w := opencodeTreeLab(t, rig.Defaults)
	hold := model.NewHold("found.")
	l.Model.On("hand over", model.Step{Calls: model.Subagent("Outer", "pass it on")}, model.Step{Calls: model.Subagent("Broken", "break down")}, model.Step{Text: "All back."})
	l.Model.On("pass it on", model.Step{Calls: model.Subagent("Inner", "dig deep")}, model.Step{Text: "Passed."})
	l.Model.On("dig deep", model.Step{Text: "Digging.", Calls: model.Read(l.Path("a.txt"))}, model.Step{Text: "Gold ", Hold: hold})
	l.Model.On("break down", model.Fail(400, "no such luck"))
	s := l.launch(w, session.Choices{})
	s.send("hand over")
	hold.WaitReached(t)
	halted := s.diskHalting()
	s.diskTreeIs("Outer: in_progress 0", "Outer > Inner: in_progress 1200")
	tree := s.Status().Tree
	s.diskCallIsShown(tree[0])
	equal(t, s.Status().WhyNotStop(tree[1]), "OpenCode offers no way to stop this one alone")
	view := s.View(tree[1].ID)
	s.diskViewShows(view, "user: dig deep", "agent: Digging.", "[read completed]")

	hold.Release()
	s.diskViewShows(view, "agent: Gold found.")
	status := <-halted
	equal(t, []int{status.Below, status.RunningBelow}, []int{3, 0})
	ended := []string{"Outer: completed 1200", "Outer > Inner: completed 1200", "Broken: failed 0"}
	tree = s.diskTreeIs(ended...)
	equal(t, tree[1].Started.After(tree[0].Started) && tree[1].Ended.After(tree[1].Started), true)

	w = w.restarted()
	s = w.open(s.ID())
	s.diskTreeIs(ended...)
	s.diskViewShows(s.View(tree[1].ID), "agent: Gold found.")
	stranger := l.window(t)
	found, _ := stranger.foreign(l.Project)
	equal(t, len(found), 1)
	stranger.imports(found[0]).diskTreeIs(ended...)
}

func TestRealOpenCodeHaltsOnlyOnceItHasAnsweredABackgroundSubagent(t *testing.T) {
	l, w := opencodeTreeLab(t, rig.Defaults)
	child, parent := model.NewHold("counted."), model.NewHold("noted.")
	l.Model.On("hand over", model.Step{Calls: opencodeInBackground("Count", "count slowly")}, model.Step{Text: "Started."})
	l.Model.On("count slowly", model.Step{Text: "All ", Hold: child})
	l.Model.On("All counted.", model.Step{Text: "Duly ", Hold: parent})
	s := l.launch(w, session.Choices{})
	s.send("hand over")
	child.WaitReached(t)
	halted := s.diskHalting()
	s.until("the turn has ended", func() bool { return s.status.LastTurn != nil })
	s.diskTreeIs("Count: in_progress 0")

	child.Release()
	parent.WaitReached(t)
	s.diskTreeIs("Count: completed 1200")
	// The model now stalls for longer than quiet alone would be waited for.
	ctx, done := context.WithTimeout(t.Context(), 2*w.Settle)
	defer done()
	_, err := s.Await(ctx, session.Status.Halted)
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
	equal(t, len(halted), 0)

	parent.Release()
	equal(t, (<-halted).State, session.Idle)
	contains(t, strings.Join(s.said(), "\n"), "agent: Duly noted.")
}

func TestRealOpenCodeBackgroundSubagentEndsWithACancelOrItsProcess(t *testing.T) {
	l, w := opencodeTreeLab(t, rig.Defaults)
	first, second := model.NewHold(""), model.NewHold("")
	l.Model.On("hand over", model.Step{Calls: opencodeInBackground("First", "count slowly")}, model.Step{Text: "Started."})
	l.Model.On("count slowly", model.Step{Text: "One ", Hold: first})
	l.Model.On("once more", model.Step{Calls: opencodeInBackground("Second", "count again")}, model.Step{Text: "Started."})
	l.Model.On("count again", model.Step{Text: "One ", Hold: second})
	s := l.launch(w, session.Choices{})
	s.send("hand over")
	first.WaitReached(t)
	s.until("the turn has ended", func() bool { return s.status.LastTurn != nil })
	s.diskTreeIs("First: in_progress 0")
	s.Cancel()
	s.diskTreeIs("First: cancelled 0")
	s.reaches(session.Idle)

	s.send("once more")
	second.WaitReached(t)
	s.diskTreeIs("First: cancelled 0", "Second: in_progress 0")
	s.stop()
	equal(t, s.Status().RunningBelow, 0)

	s = w.restarted().open(s.ID())
	l.Model.On("still there", model.Step{Text: "Yes."})
	s.exchange(session.Typed("still there"))
	s.diskTreeIs("First: cancelled 0", "Second: cancelled 0")
	equal(t, s.Status().State, session.Idle)
}

func TestRealOpenCodeSubagentThatWaitsForAPermissionIsSilent(t *testing.T) {
	l, w := opencodeTreeLab(t, rig.Asking)
	l.Model.On("hand over", model.Step{Calls: model.Subagent("Stuck", "make a file")}, model.Step{Text: "Back."})
	l.Model.On("make a file", model.Step{Calls: model.Shell("touch made.txt")})
	s := l.launch(w, session.Choices{})
	s.send("hand over")
	l.Model.WaitFor(t, "make a file")
	view := s.View(s.diskTreeIs("Stuck: in_progress 0")[0].ID)
	s.diskViewShows(view, "[execute in_progress] $ touch made.txt")
	ctx, done := context.WithTimeout(t.Context(), mock.Patience/2)
	defer done()
	for silent := time.Duration(0); silent < 2*time.Second; {
		update, err := view.Next(ctx)
		must(t, err)
		equal(t, update.Child.Running() && update.Child.Heard.After(update.Child.Started), true)
		silent = time.Since(update.Child.Heard)
	}
	equal(t, s.Status().State, session.Working)

	s.Cancel()
	s.reaches(session.Idle)
	equal(t, s.Status().Tree[0].Status, transcript.Cancelled)
}

func TestRealOpenCodeTreeOnTheTerminalRoute(t *testing.T) {
	l, w := opencodeTreeLab(t, rig.Defaults)
	hold := model.NewHold("counted.")
	l.Model.On("hand over", model.Step{Calls: opencodeInBackground("Count", "count slowly")}, model.Step{Text: "Started."})
	l.Model.On("count slowly", model.Step{Text: "All ", Hold: hold})
	l.Model.On("All counted.", model.Step{Text: "Duly noted."})
	s := l.launch(w, session.Choices{Route: session.TerminalRoute})
	s.send("hand over")
	hold.WaitReached(t)
	halted := s.diskHalting()
	s.until("the turn has ended", func() bool { return s.status.LastTurn != nil })
	child := s.diskTreeIs("Count: in_progress 0")[0]
	equal(t, len(halted), 0)
	hold.Release()
	equal(t, (<-halted).Tree[0].Status, transcript.Completed)
	equal(t, l.Model.Saw("All counted."), true)
	s.diskViewShows(s.View(child.ID), "agent: All counted.")
}
