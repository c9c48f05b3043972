//go:build harness

package session_test

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/session"
)

func qwenSpawns(title, prompt string) model.Calls {
	return model.Raw("agent", struct {
		Title      string `json:"description"`
		Prompt     string `json:"prompt"`
		Kind       string `json:"subagent_type"`
		Background bool   `json:"run_in_background"`
	}{title, prompt, "general-purpose", true})
}

func qwenLeaves(command string) model.Calls {
	return model.Raw("run_shell_command", struct {
		Command    string `json:"command"`
		Background bool   `json:"is_background"`
	}{command, true})
}

func TestRealQwenNestsSubagents(t *testing.T) {
	o := newOutlineLab(t, "qwen", session.Choices{Mode: "yolo"})
	hold := o.nests(model.Shell("echo dug"))
	o.grows(true, "/Look around in_progress 1250", "/Look around/Dig in_progress 1250")
	o.opens(1, "inner task", "[execute completed] $ echo dug")
	hold.Release()
	o.halts("All done.")

	for _, next := range []func(){func() {}, o.restart, o.adopt} {
		next()
		o.grows(false, "/Look around completed 1250", "/Look around/Dig completed 1250")
		o.opens(0, "Outer report.")
		o.opens(1, "I have found it.")
		o.callsAreShown()
	}
}

func TestRealQwenIsWokenByEachBackgroundAgent(t *testing.T) {
	o := newOutlineLab(t, "qwen", session.Choices{Mode: "yolo"})
	one, two, woken := model.NewHold("done."), model.NewHold("done."), model.NewHold("one.")
	o.Model.On("begin", model.Step{Calls: qwenSpawns("One", "task one")}, model.Step{Calls: qwenSpawns("Two", "task two")}, model.Step{Text: "Started."})
	o.Model.On("task one", model.Step{Text: "First is ", Hold: one})
	o.Model.On("task two", model.Step{Text: "Second is ", Hold: two})
	o.Model.On("First is done.", model.Step{Text: "Heard of ", Hold: woken})
	o.Model.On("Second is done.", model.Step{Text: "Heard of two."})
	o.send("begin")
	o.turnEnds()
	o.grows(true, "/One in_progress 0", "/Two in_progress 0")
	one.Release()
	woken.WaitReached(t)
	two.Release()
	o.grows(true, "/One completed 1250", "/Two completed 1250")
	woken.Release()
	o.halts("Heard of one.", "Heard of two.")
	o.opens(1, "Second is done.")
}

func TestRealQwenAgentsAreStoppedAndEndWithTheProcess(t *testing.T) {
	o := newOutlineLab(t, "qwen", session.Choices{Mode: "yolo"})
	o.Model.On("begin", model.Step{Calls: qwenSpawns("One", "long task")}, model.Step{Calls: qwenSpawns("Two", "long task")}, model.Step{Text: "Started."})
	o.Model.On("long task", model.Step{Text: "Still ", Hold: model.NewHold("at it.")})
	o.send("begin")
	o.turnEnds()
	o.grows(true, "/One in_progress 0", "/Two in_progress 0")
	o.StopChild(o.status.Tree[0].ID)
	o.grows(true, "/One cancelled 0", "/Two in_progress 0")
	for _, next := range []func(){o.stop, o.restart, func() { o.Start(session.Choices{}); o.reaches(session.Idle) }} {
		next()
		o.grows(false, "/One cancelled 0", "/Two cancelled 0")
	}
}

func TestRealQwenRunsShellsInTheBackground(t *testing.T) {
	o, woken := newOutlineLab(t, "qwen", session.Choices{Mode: "yolo"}), model.NewHold("it.")
	forever := model.Step{Calls: qwenLeaves(outlineGate("never"))}
	o.Model.On("begin", model.Step{Calls: qwenLeaves(outlineGate("first"))}, forever, forever, model.Step{Text: "Started."}, model.Step{Text: "Heard of ", Hold: woken})
	o.send("begin")
	o.turnEnds()
	o.halts()
	equal(t, o.outline(), []string{"/$ in_progress 0", "/$ in_progress 0", "/$ in_progress 0"})
	o.callsAreShown()
	o.opens(0, "before")
	o.WriteFile(o.Path("first"), "")
	woken.WaitReached(t)
	o.reaches(session.Working)
	o.grows(true, "/$ completed 0", "/$ in_progress 0", "/$ in_progress 0")
	woken.Release()
	o.halts("Heard of it.")
	o.StopChild(o.status.Tree[1].ID)
	o.grows(false, "/$ completed 0", "/$ cancelled 0", "/$ in_progress 0")
	for _, next := range []func(){o.stop, o.restart, o.adopt} {
		next()
		// Qwen may live to see its last shell killed, and then calls that a failure.
		o.until("nothing runs", func() bool { return len(o.status.Tree) == 3 && o.status.RunningBelow == 0 })
		equal(t, o.outline()[:2], []string{"/$ completed 0", "/$ cancelled 0"})
		o.opens(0, "before", "after")
	}
}

func TestRealQwenTreeOnTheTerminalRoute(t *testing.T) {
	newOutlineLab(t, "qwen", session.Choices{Route: session.TerminalRoute}).followsOnTheTerminalRoute(qwenSpawns("One", "long task"), "Heard of it.")
}
