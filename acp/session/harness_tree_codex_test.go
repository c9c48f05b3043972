//go:build harness

package session_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// outlineLab is a session of a real harness, whose tree is compared as an outline.
type outlineLab struct {
	lab
	*tab
	w *window
}

func newOutlineLab(t *testing.T, id string, choices session.Choices) *outlineLab {
	t.Parallel()
	l := lab{rig.New(t, id, rig.Defaults), id}
	w := l.window(t)
	return &outlineLab{l, l.launch(w, choices), w}
}

func (o *outlineLab) outline() (lines []string) {
	titles := map[string]string{}
	for _, child := range o.status.Tree {
		if titles[child.ID] = titles[child.Parent] + "/" + child.Title; child.Kind == transcript.ChildShell {
			titles[child.ID] = titles[child.Parent] + "/$"
		}
		lines = append(lines, fmt.Sprint(titles[child.ID], " ", child.Status, " ", child.Tokens))
	}
	return lines
}

// grows waits for a tree. With busy, the session must not halt on the way.
func (o *outlineLab) grows(busy bool, want ...string) {
	o.t.Helper()
	o.catchUp()
	ctx, done := context.WithTimeout(o.t.Context(), 30*time.Second)
	defer done()
	for {
		if busy && o.status.Halted() {
			o.t.Fatalf("it halted with the tree %q", o.outline())
		}
		if slices.Equal(o.outline(), want) {
			return
		}
		if o.look(ctx) != nil {
			o.t.Fatalf("the tree is %q, not %q, below\n%s", o.outline(), want, strings.Join(o.lines(), "\n"))
		}
	}
}

// halts waits for that, by when the conversation must have the words.
func (o *outlineLab) halts(words ...string) {
	o.t.Helper()
	o.until("it halts", func() bool { return o.status.Halted() })
	contains(o.t, strings.Join(o.lines(), "\n"), words...)
}

func (o *outlineLab) turnEnds() {
	o.t.Helper()
	o.until("the turn ends", func() bool { return o.status.LastTurn != nil })
}

// opens waits until the view of the nth child shows the words.
func (o *outlineLab) opens(nth int, words ...string) {
	o.t.Helper()
	ctx, done := context.WithTimeout(o.t.Context(), 20*time.Second)
	defer done()
	view, lines, shown := o.View(o.status.Tree[nth].ID), map[int]string{}, ""
	for slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(shown, word) }) {
		update, err := view.Next(ctx)
		if err != nil {
			o.t.Fatalf("child %d lacks some of %q: %s", nth, words, shown)
		}
		for _, entry := range update.Entries {
			lines[entry.Seq] = describe(entry)
		}
		shown = fmt.Sprint(lines, update.Output, update.Problem)
	}
}

func (o *outlineLab) restart() {
	o.w = o.w.restarted()
	o.tab = o.w.open(o.ID())
}

// adopt goes on with a window that knows the conversation only from the harness's files.
func (o *outlineLab) adopt() {
	o.stop()
	o.w = o.window(o.t.(*testing.T))
	found, _ := o.w.foreign(o.Project)
	equal(o.t, len(found), 1)
	o.tab = o.w.imports(found[0])
}

// callsAreShown checks that each child of the session itself has its place in the conversation, once.
func (o *outlineLab) callsAreShown() {
	o.t.Helper()
	o.catchUp()
	for _, child := range o.status.Tree {
		others := func(e transcript.Entry) bool { return e.Tool == nil || e.Tool.ID != child.Call }
		if rows := len(slices.DeleteFunc(slices.Clone(o.entries), others)); child.Parent == "" && rows != 1 {
			o.t.Fatalf("%q has %d rows in\n%s", child.Title, rows, strings.Join(o.lines(), "\n"))
		}
	}
}

// outlineGate is a command that prints, and prints again and ends once the file exists.
func outlineGate(file string) string {
	return "echo be''fore; until [ -e " + file + " ]; do sleep 0.1; done; echo af''ter"
}

func codexSpawns(name, prompt string) model.Calls {
	return model.Raw("collaboration.spawn_agent", map[string]string{"task_name": name, "message": prompt, "fork_turns": "none"})
}

func codexLeaves(command string) model.Calls {
	return model.Raw("functions.exec", fmt.Sprintf(`text(await tools.exec_command({cmd: %q, yield_time_ms: 500}))`, command))
}

// nests starts a subagent of a subagent, which makes a call and is then held in its reply.
func (o *outlineLab) nests(dig model.Calls) *model.Hold {
	hold := model.NewHold("found it.")
	o.Model.On("begin", model.Step{Calls: model.Subagent("Look around", "outer task")}, model.Step{Text: "All done."})
	o.Model.On("outer task", model.Step{Calls: model.Subagent("Dig", "inner task")}, model.Step{Text: "Outer report."})
	o.Model.On("inner task", model.Step{Calls: dig}, model.Step{Text: "I have ", Hold: hold})
	o.send("begin")
	hold.WaitReached(o.t)
	return hold
}

func TestRealCodexNestsSubagents(t *testing.T) {
	o := newOutlineLab(t, "codex", session.Choices{Mode: "agent-full-access"})
	hold := o.nests(model.SandboxedShell("echo dug"))
	o.grows(true, "/Look around in_progress 0", "/Look around/Dig in_progress 1250")
	o.opens(1, "echo dug", "I have")
	hold.Release()
	o.halts("All done.")

	for _, next := range []func(){func() {}, o.restart, o.adopt, func() { o.Start(session.Choices{}); o.reaches(session.Idle) }} {
		next()
		o.grows(false, "/Look around completed 1250", "/Look around/Dig completed 1250")
		o.opens(0, "Subagent: Dig", "Outer report.")
		o.opens(1, "echo dug", "I have found it.")
		o.callsAreShown()
	}
}

func TestRealCodexSubagentsOutliveTheTurn(t *testing.T) {
	o := newOutlineLab(t, "codex", session.Choices{Mode: "agent-full-access"})
	holds := map[string]*model.Hold{}
	var steps []model.Step
	for _, name := range []string{"one", "two"} {
		holds[name] = model.NewHold("done.")
		o.Model.On("task "+name, model.Step{Text: "Nearly ", Hold: holds[name]})
		steps = append(steps, model.Step{Calls: codexSpawns(name, "task "+name)})
	}
	o.Model.On("begin", append(steps, model.Step{Text: "Started."})...)
	o.Model.On("once more", model.Step{Calls: codexSpawns("three", "task two")}, model.Step{Text: "Started again."})
	o.send("begin")
	o.turnEnds()
	o.grows(true, "/One in_progress 0", "/Two in_progress 0")
	holds["two"].WaitReached(t)
	o.until("it can be stopped", func() bool { return o.status.WhyNotStop(o.status.Tree[1]) == "" })
	o.StopChild(o.status.Tree[1].ID)
	o.grows(true, "/One in_progress 0", "/Two cancelled 0")
	holds["one"].Release()
	o.halts()
	o.grows(false, "/One completed 1250", "/Two cancelled 0")

	o.send("once more")
	o.grows(true, "/One completed 1250", "/Two cancelled 0", "/Three in_progress 0")
	o.opens(2, "Nearly")
	for _, next := range []func(){o.stop, o.restart, o.adopt} {
		next()
		o.grows(false, "/One completed 1250", "/Two cancelled 0", "/Three cancelled 0")
	}
}

func TestRealCodexCommandsRunOnAsShells(t *testing.T) {
	t.Parallel()
	t.Run("ACP", func(t *testing.T) { codexLeavesShells(t, session.ACPRoute, session.TerminalRoute) })
	t.Run("terminal", func(t *testing.T) { codexLeavesShells(t, session.TerminalRoute, session.ACPRoute) })
}

func codexLeavesShells(t *testing.T, route, other session.Route) {
	o := newOutlineLab(t, "codex", session.Choices{Mode: "agent-full-access", Route: route})
	o.Model.On("once more", model.Step{Text: "Moved."})
	o.Model.On("begin", model.Step{Calls: codexLeaves(outlineGate("first"))}, model.Step{Calls: codexLeaves(outlineGate("never"))}, model.Step{Text: "Started."})
	o.reaches(session.Idle)
	o.send("begin")
	o.turnEnds()
	o.halts()
	o.grows(false, "/$ in_progress 0", "/$ in_progress 0")
	equal(t, o.status.Tree[1].Title, outlineGate("never"))
	if route == session.TerminalRoute { // the wire leaves out the first moments
		o.opens(1, "before")
	}
	o.WriteFile(o.Path("first"), "")
	o.grows(false, "/$ completed 0", "/$ in_progress 0")
	o.opens(0, "after")
	move := func() {
		o.Start(session.Choices{Route: other})
		o.reaches(session.Idle)
		equal(t, o.status.Terminal, other == session.TerminalRoute)
		o.send("once more")
		o.until("it answers", func() bool { return slices.Contains(o.lines(), "agent: Moved.") })
		o.halts() // by when the files have been read
	}
	for _, next := range []func(){o.stop, o.restart, move, o.adopt} {
		next()
		o.grows(false, "/$ completed 0", "/$ cancelled 0")
		o.opens(0, "after")
	}
}

// followsOnTheTerminalRoute has the harness's own UI start an agent that outlives the turn.
func (o *outlineLab) followsOnTheTerminalRoute(spawn model.Calls, words ...string) {
	hold := model.NewHold("done.")
	o.Model.On("begin", model.Step{Calls: spawn}, model.Step{Text: "Started."}, model.Step{Text: "Heard of it."})
	o.Model.On("long task", model.Step{Text: "Nearly ", Hold: hold})
	o.reaches(session.Idle)
	o.send("begin")
	hold.WaitReached(o.t)
	o.until("the turn is read", func() bool { return slices.Contains(o.lines(), "agent: Started.") })
	o.grows(true, "/One in_progress 0")
	hold.Release()
	o.halts(words...)
	o.grows(false, "/One completed 1250")
	o.opens(0, "Nearly done.")
	o.callsAreShown()
}

func TestRealCodexTreeOnTheTerminalRoute(t *testing.T) {
	newOutlineLab(t, "codex", session.Choices{Route: session.TerminalRoute}).followsOnTheTerminalRoute(codexSpawns("one", "long task"))
}
