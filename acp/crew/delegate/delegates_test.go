package delegate_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/crew/child"
	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

var counting = delegate.Task{Text: "Count the files"}

func TestAnAnswerReturnsMarkedMaskedAndBoundedWithNoHaltInBetween(t *testing.T) {
	c := newScene(t)
	const secret = "hunter2-hunter2-hunter2"
	c.home.StoreSecret("key", secret)
	kid := c.start(c.parent, counting)
	halted := make(chan int)
	go func() {
		_, _ = c.parent.Await(c.ctx, session.Status.Halted)
		halted <- len(c.parent.Entries())
	}()
	kid.replies("/clear " + strings.Repeat("word ", 20_000) + "There are 7. " + secret)
	got := c.hears(c.parent, "“Count the files”", "has answered", "The start is left out", "There are 7. [secret]")
	if len(got) > delegate.MostAnswer+500 || strings.Contains(got, secret) {
		t.Fatalf("the report has %d bytes, or the secret", len(got))
	}
	c.parent.replies("Noted.")
	if entries := <-halted; entries != 3 {
		t.Fatalf("the parent halted with %d entries", entries)
	}
	if author := c.parent.Entries()[0].Author; author != transcript.ByDelegate {
		t.Fatalf("the report is by %q", author)
	}
	if row := c.row(c.parent.Session, 0, transcript.Completed); row.Owed || row.Session != kid.ID() || row.Ended.IsZero() {
		t.Fatalf("the row is %+v", row)
	}
}

func TestATaskIsNoCommand(t *testing.T) {
	c := newScene(t)
	s, err := c.Start(c.ctx, c.parent.Session, delegate.Task{Text: "/logout"})
	must(t, err)
	c.hears(c.opened(s), "\u200b/logout")
}

func TestASpawnJustRuns(t *testing.T) {
	c := newScene(t)
	kid := c.start(c.parent, delegate.Task{Text: "Tidy", Spawn: true})
	if status := c.parent.Status(); !status.Halted() || status.RunningBelow != 1 {
		t.Fatalf("the parent is %s with %d below", status.State, status.RunningBelow)
	}
	kid.replies("Tidy now.")
	answer, err := c.Wait(c.ctx, c.parent.Session, kid.ID())
	must(t, err)
	c.row(c.parent.Session, 0, transcript.Completed)
	if answer.Text != "Tidy now." || len(c.parent.Entries())+len(c.parent.Status().Queue) > 0 {
		t.Fatalf("the answer is %q, and the parent has %v", answer.Text, c.parent.Entries())
	}
}

func TestAFailureAndAStopAreReported(t *testing.T) {
	c := newScene(t)
	c.start(c.parent, counting).agent.Exit(3)
	c.hears(c.parent, "failed: ")
	c.parent.replies("Oh.")
	c.row(c.parent.Session, 0, transcript.Failed)

	kid := c.start(c.parent, counting)
	kid.agent.Say("So far, 3.\n")
	kid.agent.Sync()
	c.parent.StopChild(kid.ID())
	c.hears(c.parent, "was stopped", "So far, 3.")
	c.row(c.parent.Session, 1, transcript.Cancelled)
}

func TestWaitTakesTheAnswerInPlaceOfAMessage(t *testing.T) {
	c := newScene(t)
	must(t, c.parent.Send(session.Typed("Go")))
	c.hears(c.parent, "Go")
	kid := c.start(c.parent, counting)
	must(t, c.Send(c.ctx, c.parent.Session, kid.ID(), delegate.Task{Text: "And folders"}))
	kid.replies("7 files.")
	c.hears(kid, "And folders")
	kid.replies("2 folders.")
	answer, err := c.Wait(c.ctx, c.parent.Session, kid.ID())
	must(t, err)
	if queue := c.parent.Status().Queue; answer.Text != "7 files.\n\n2 folders." || len(queue) > 0 {
		t.Fatalf("the answer is %q, and the queue %v", answer.Text, queue)
	}

	must(t, c.Send(c.ctx, c.parent.Session, kid.ID(), delegate.Task{Text: "And links"}))
	c.hears(kid, "And links")
	must(t, c.Stop(c.parent.Session, kid.ID()))
	if _, err := c.Wait(c.ctx, c.parent.Session, kid.ID()); !errors.Is(err, child.ErrStopped) {
		t.Fatal(err)
	}
}

func TestAGrandchildIsNestedAsksAtTheRootAndIsNotTheRootsOwn(t *testing.T) {
	c := newScene(t)
	kid := c.start(c.parent, counting)
	grandkid := c.start(kid, delegate.Task{Text: "Count the tests"})
	kid.replies("I have asked.")
	grandkid.agent.Ask(1, `{"toolCallId": "ls", "title": "ls"}`)
	status := c.until(c.parent.Session, func(status session.Status) bool { return status.State == session.NeedsYou })
	if status.Asker.Title != "Count the tests" || status.Asker.Parent != kid.ID() || status.AsksItself || kid.Status().AsksItself || !grandkid.Status().AsksItself {
		t.Fatalf("the tree is %+v", status.Tree)
	}
	if c.Stop(c.parent.Session, grandkid.ID()) == nil || c.Stop(grandkid.Session, kid.ID()) == nil || len(c.Children(c.parent.Session)) != 1 {
		t.Fatal("a session reaches more than its own children")
	}
	request := grandkid.Status().Requests[0]
	must(t, grandkid.Choose(request.ID, request.Answers[0], ""))
	grandkid.agent.Chosen(1)
	c.reaches(c.parent.Session, session.Working)
	grandkid.replies("4 tests.")
	c.hears(kid, "4 tests.")
	kid.replies("7 files, 4 of them tests.")
	c.hears(c.parent, "7 files, 4 of them tests.")

	if row := c.row(c.restart(), 1, transcript.Completed); row.Parent != kid.ID() {
		t.Fatalf("after a restart, the row is %+v", row)
	}
}

func TestCaps(t *testing.T) {
	c := newScene(t)
	deepest := c.parent
	for range delegate.MostDepth {
		deepest = c.start(deepest, counting)
	}
	refused := func(parent party, task delegate.Task, why string) {
		t.Helper()
		if _, err := c.Start(c.ctx, parent.Session, task); err == nil || !strings.Contains(err.Error(), why) {
			t.Fatalf("got %v, not %q", err, why)
		}
	}
	refused(deepest, counting, "nest at most")
	refused(c.parent, delegate.Task{Text: " "}, "no task")
	refused(c.parent, delegate.Task{Text: "ls", Loadout: "shell"}, "as a command")
	refused(c.parent, delegate.Task{Text: "Go", Loadout: "none"}, "no loadout")
	refused(c.parent, delegate.Task{Text: "Go", Dir: "nowhere"}, "does not exist")
	for range delegate.MostRunning - delegate.MostDepth {
		c.start(c.parent, counting)
	}
	refused(c.parent, counting, "already work")
}

func TestCancellingAParentThatOnlyWaitsCancelsItsDelegatesAlone(t *testing.T) {
	c := newScene(t)
	kid := c.start(c.parent, counting)
	c.start(c.parent, delegate.Task{Text: "Tidy", Spawn: true})
	c.parent.Cancel()
	kid.agent.Expect("session/cancel")
	kid.agent.EndTurn("cancelled")
	c.paused(c.parent.Session, "was stopped")
	c.reaches(c.parent.Session, session.Idle)
	c.row(c.parent.Session, 1, transcript.InProgress)
}

func TestAnAnswerWaitsForAParentThatWasArchived(t *testing.T) {
	c := newScene(t)
	kid := c.start(c.parent, counting)
	must(t, c.sessions.Archive(c.ctx, c.parent.ID()))
	kid.replies("7.")
	c.paused(c.parent.Session, "7.")
	c.row(c.parent.Session, 0, transcript.Completed)
	parent := c.restart()
	c.paused(parent, "7.")
	if c.row(parent, 0, transcript.Completed).Owed || c.program.Launched() {
		t.Fatal("the answer is still owed, or has started the parent")
	}
}

func TestAnAnswerThatNobodyTookIsFoundAfterARestart(t *testing.T) {
	c := newScene(t)
	kid := c.start(c.parent, counting)
	c.Close()
	kid.replies("7.")
	c.reaches(kid.Session, session.Idle)
	parent := c.restart()
	c.Recover(parent, kid.ID())
	c.Recover(parent, kid.ID())
	c.paused(parent, "has answered", "7.")
	if c.row(parent, 0, transcript.Completed).Owed {
		t.Fatal("the answer is still owed")
	}
}

func TestADelegateThatWasCutOffAnswersOnceItGoesOn(t *testing.T) {
	c := newScene(t)
	id := c.start(c.parent, counting).ID()
	parent := c.restart()
	c.Recover(parent, id)
	if row := c.row(parent, 0, transcript.Pending); !delegate.Unclaimed(row) {
		t.Fatalf("the row is %+v", row)
	}
	s, err := c.sessions.Open(id)
	must(t, err)
	must(t, s.Send(session.Typed("Go on")))
	c.row(parent, 0, transcript.InProgress)
	c.Recover(parent, id)
	kid := party{s, c.program.Accept()}
	kid.agent.Hello(`"agentCapabilities": {"loadSession": true}`)
	kid.agent.Reply(kid.agent.Expect("session/load"), "{}")
	c.hears(kid, "Go on")
	kid.replies("7.")
	c.hears(c.opened(parent), "has answered", "7.")
}

func TestChildrenStayReachableWhereNoTranscriptsAreKept(t *testing.T) {
	c := newScene(t)
	must(t, c.sessions.ChangeProject(c.parent.Status().Project, func(p *registry.Project) { p.Unlogged = true }))
	kid := c.start(c.parent, counting)
	grandkid := c.start(kid, counting)
	tree := c.restart().Status().Tree
	if len(tree) != 2 || tree[0].Session != kid.ID() || tree[1].Session != grandkid.ID() || tree[1].Parent != kid.ID() || tree[0].Title != "" {
		t.Fatalf("the tree is %+v", tree)
	}
}

func TestAnAnchoredParentIsStoredAndFollowedWithNoProcess(t *testing.T) {
	c := newScene(t)
	spec := session.Spec{Dir: t.TempDir(), Harness: "mock", Title: "Release"}
	parent, err := c.sessions.Anchor(spec.Dir, spec.Harness, spec.Title)
	must(t, err)
	hold, err := parent.Occupy()
	must(t, err)
	parent.Attach(transcript.Child{ID: "run", Kind: transcript.ChildRun, Status: transcript.InProgress})
	member, err := child.Open(c.ctx, c.sessions, child.Order{Spec: spec, Message: session.Typed("Build"), Parent: parent, Under: "run"})
	must(t, err)
	kid := c.opened(member.Session)
	c.hears(kid, "Build")

	c.window()
	seen, err := c.sessions.Open(parent.ID())
	must(t, err)
	if row := c.row(seen, 1, transcript.InProgress); row.Parent != "run" {
		t.Fatalf("another window has the row %+v", row)
	}
	kid.replies("Built.")
	answer, err := member.Answer(c.ctx)
	must(t, err)
	c.holds(answer.Text, "Built.")
	must(t, hold.Close())
	stored, err := c.sessions.Stored()
	must(t, err)
	if !slices.ContainsFunc(stored, func(s session.Status) bool { return s.ID == parent.ID() && s.Below == 2 }) || c.program.Launched() {
		t.Fatalf("stored: %+v", stored)
	}
}

func TestCheckNamesAChoiceThatIsNotOnOffer(t *testing.T) {
	c := newScene(t)
	c.program.Serve(func(a *mock.Agent) { a.Open() })
	err := child.Check(c.ctx, c.sessions, session.Spec{Dir: t.TempDir(), Harness: "mock", Choices: session.Choices{Model: "huge"}})
	if err == nil || !strings.Contains(err.Error(), `no model "huge"`) {
		t.Fatal(err)
	}
}

func TestParse(t *testing.T) {
	for args, want := range map[string][3]string{
		"count --dir x":                        {"", "", "count --dir x"},
		"--loadout fast --dir='a b' do\nit":    {"fast", "a b", "do\nit"},
		`--dir "../x" -- --help is wrong here`: {"", "../x", "--help is wrong here"},
		"--loadout=fast":                       {"fast", "", ""},
	} {
		if task, err := delegate.Parse(args); err != nil || [3]string{task.Loadout, task.Dir, task.Text} != want {
			t.Errorf("%q gives %+v, %v", args, task, err)
		}
	}
	for _, args := range []string{"--dir", "--dir 'a b", "--on x go", "--dir --loadout x"} {
		if _, err := delegate.Parse(args); err == nil {
			t.Errorf("%q is taken", args)
		}
	}
}
