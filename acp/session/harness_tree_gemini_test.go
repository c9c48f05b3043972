//go:build harness

package session_test

import (
	"slices"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func geminiTreeLab(t *testing.T) (lab, *window) {
	t.Parallel()
	l := lab{rig.New(t, "gemini", rig.Defaults), "gemini"}
	l.WriteFile(l.Path("a.txt"), "one\n")
	return l, l.window(t)
}

func geminiInBackground(command string) model.Calls {
	return model.Raw("run_shell_command", struct {
		Command    string `json:"command"`
		Background bool   `json:"is_background"`
	}{command, true})
}

func TestRealGeminiSubagentsAreJoinedToTheirCallsAndThereAfterARestart(t *testing.T) {
	l, w := geminiTreeLab(t)
	hold, stall := model.NewHold("found."), model.NewHold("")
	l.Model.On("hand over", model.Step{Calls: slices.Concat(model.Subagent("", "dig deep"), model.Subagent("", "break down"))}, model.Step{Text: "All back."})
	l.Model.On("dig deep", model.Step{Text: "Digging.", Calls: model.Read(l.Path("a.txt"))}, model.Step{Text: "Gold ", Hold: hold})
	l.Model.On("break down", model.Fail(400, "no such luck"))
	l.Model.On("once more", model.Step{Calls: model.Subagent("", "take ages")})
	l.Model.On("take ages", model.Step{Text: "Well ", Hold: stall})
	s := l.launch(w, session.Choices{})
	s.send("hand over")
	hold.WaitReached(t)
	halted := s.diskHalting()
	digger := s.diskTreeIs("codebase_investigator: dig deep: in_progress 1240")[0]
	s.diskCallIsShown(digger)
	view := s.View(digger.ID)
	s.diskViewShows(view, "dig deep", "agent: Digging.", "[read completed]")

	hold.Release()
	s.diskViewShows(view, "agent: Gold found.")
	status := <-halted
	equal(t, []transcript.Status{status.Tree[0].Status, status.Tree[1].Status}, []transcript.Status{transcript.Completed, transcript.Failed})
	s.diskViewShows(s.View(status.Tree[1].ID), "break down")

	ended := []string{"codebase_investigator: dig deep: completed 1240", "codebase_investigator: break down: failed 0"}
	s.send("once more")
	stall.WaitReached(t)
	s.diskTreeIs(append(ended, "codebase_investigator: take ages: in_progress 0")...)
	s.Cancel()
	s.reaches(session.Idle)
	ended = append(ended, "codebase_investigator: take ages: cancelled 0")
	s.diskTreeIs(ended...)

	s = w.restarted().open(s.ID())
	s.diskTreeIs(ended...)
	s.diskViewShows(s.View(digger.ID), "agent: Gold found.")
	stranger := l.window(t)
	found, _ := stranger.foreign(l.Project)
	equal(t, len(found), 1)
	stranger.imports(found[0]).diskTreeIs(ended...)
}

func TestRealGeminiBackgroundShellsAreFollowedAndNeverWaitedFor(t *testing.T) {
	l, w := geminiTreeLab(t)
	l.WriteFile(l.Path("job"), "echo early; until [ -e more ]; do sleep 0.1; done; echo late; until [ -e end ]; do sleep 0.1; done\n")
	l.Model.On("start them", model.Step{Calls: slices.Concat(geminiInBackground("sh job"), geminiInBackground("sleep 600"))}, model.Step{Text: "Started."})
	s := l.launch(w, session.Choices{Mode: "yolo"})
	s.exchange(session.Typed("start them"))
	equal(t, []int{int(s.Status().State), s.Status().RunningBelow}, []int{int(session.Idle), 2})
	job := s.diskTreeIs("sh job: in_progress 0", "sleep 600: in_progress 0")[0]
	s.diskCallIsShown(job)
	view := s.View(job.ID)
	s.diskViewShows(view, "early")
	l.WriteFile(l.Path("more"), "")
	s.diskViewShows(view, "early", "late")
	l.WriteFile(l.Path("end"), "")
	s.diskTreeIs("sh job: completed 0", "sleep 600: in_progress 0")
	equal(t, s.Status().Halted(), true)

	s.stop()
	ended := []string{"sh job: completed 0", "sleep 600: cancelled 0"}
	s.diskTreeIs(ended...)
	s = w.restarted().open(s.ID())
	s.diskViewShows(s.View(job.ID), "early", "late")
	l.Model.On("still there", model.Step{Text: "Yes."})
	s.exchange(session.Typed("still there"))
	s.diskTreeIs(ended...)
}

func TestRealGeminiTreeOnTheTerminalRoute(t *testing.T) {
	l, w := geminiTreeLab(t)
	hold := model.NewHold("found.")
	l.Model.On("hand over", model.Step{Calls: model.Subagent("", "dig deep")}, model.Step{Text: "All back."})
	l.Model.On("dig deep", model.Step{Text: "Digging.", Calls: model.Read(l.Path("a.txt"))}, model.Step{Text: "Gold ", Hold: hold})
	s := l.launch(w, session.Choices{Route: session.TerminalRoute})
	s.send("hand over")
	hold.WaitReached(t)
	digger := s.diskTreeIs("codebase_investigator: dig deep: in_progress 1240")[0]
	equal(t, s.Status().Halted(), false)
	hold.Release()
	equal(t, (<-s.diskHalting()).RunningBelow, 0)
	s.diskTreeIs("codebase_investigator: dig deep: completed 1240")
	s.diskViewShows(s.View(digger.ID), "agent: Gold found.")
}
