package control

import (
	"context"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/assist"
	"battlelab/acp/crew/delegate"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/store/library"
)

// bench is a workbench with one harness, and the loadout "lead", which may delegate.
type bench struct {
	*Server
	t       *testing.T
	program *mock.Program
}

// member is a session in a turn, with its agent.
type member struct {
	bench
	*mock.Agent
	session *session.Session
	token   string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("%q lacks %q", got, part)
		}
	}
}

func newBench(t *testing.T, linger time.Duration) bench {
	t.Parallel()
	sessions, program := newManager(t), mock.New(t)
	sessions.Catalog, sessions.Window = harness.Catalog{{ID: "mock", Name: "Mock", ACP: program.Command()}}, true
	must(t, config.SaveLoadout(sessions.Paths, "lead", config.Loadout{Harness: "mock", Delegation: true}))
	delegates := delegate.New(assist.New(sessions))
	t.Cleanup(delegates.Close)
	server := Serve(sessions, library.Open(sessions.Paths), delegates)
	t.Cleanup(server.Close)
	server.linger, sessions.Servers = linger, server.Servers
	awaitSocket(t, Client{Socket: sessions.Socket})
	return bench{server, t, program}
}

// accept takes the next launch as far as its first prompt.
func (b bench) accept() member {
	agent := b.program.Accept()
	agent.Open()
	agent.Prompt()
	s, err := b.sessions.Open(harness.MarkerIn(agent.Env).Session)
	must(b.t, err)
	b.passes.mu.Lock()
	defer b.passes.mu.Unlock()
	return member{b, agent, s, b.passes.tokens[s.ID()]}
}

func (b bench) start(loadout string) member {
	spec, err := b.sessions.Loadout(loadout)
	must(b.t, err)
	spec.Dir = b.sessions.Paths.Home
	s, err := b.sessions.Launch(spec)
	must(b.t, err)
	must(b.t, s.Send(session.Typed("Begin")))
	return b.accept()
}

func (b bench) waiting(n int) (waiting []*Approval) {
	b.t.Helper()
	mock.Eventually(b.t, "the requests to be as many as expected", func() bool {
		b.Approvals.mu.Lock()
		defer b.Approvals.mu.Unlock()
		waiting = append(waiting[:0], b.Approvals.waiting...)
		return len(waiting) == n
	})
	return waiting
}

func (b bench) decide(allow bool) {
	b.t.Helper()
	b.waiting(1)[0].Answer(allow)
	b.waiting(0)
}

// call gives the reply, or the error, later.
func (m member) call(ctx context.Context, use Use) <-chan string {
	told := make(chan string, 1)
	go func() {
		reply, err := Client{Socket: m.sessions.Socket}.Use(ctx, m.token, use)
		if err != nil {
			reply = "error: " + err.Error()
		}
		told <- reply
	}()
	return told
}

func (m member) use(use Use) <-chan string { return m.call(m.t.Context(), use) }

func (m member) spawn(loadout string) member {
	told := m.use(Use{Tool: ToolSpawn, Loadout: loadout, Text: "Run"})
	m.decide(true)
	child := m.accept()
	says(m.t, <-told, child.session.ID())
	return child
}

func (m member) finish(text string) {
	m.Say(text)
	m.EndTurn("end_turn")
}

// wantNoMessage ends the turn, and sees that the next prompt is the user's.
func (m member) wantNoMessage() {
	m.t.Helper()
	must(m.t, m.session.Send(session.Typed("Next")))
	m.EndTurn("end_turn")
	says(m.t, m.Prompt().Text(), "Next")
}

var task = Use{Tool: ToolDelegate, Loadout: "mock", Text: "Count the files"}

func TestAnAnswerInTimeIsTheResultAndNoMessage(t *testing.T) {
	lead := newBench(t, time.Hour).start("lead")
	told := lead.use(task)
	lead.decide(true)
	child := lead.accept()
	child.finish("Seven.")
	says(t, <-told, "Seven.")

	more := Use{Tool: ToolFollowUp, Child: child.session.ID(), Text: "And folders?"}
	told = lead.use(more)
	lead.decide(false)
	says(t, <-told, "error: ", "refused")
	more.Text = "And links?"
	told = lead.use(more)
	lead.decide(true)
	says(t, child.Prompt().Text(), "And links?")
	child.finish("Two.")
	says(t, <-told, "Two.")
	lead.wantNoMessage()
}

func TestWhatOutlastsACallComesOnceAsAMessage(t *testing.T) {
	lead := newBench(t, 10*time.Millisecond).start("lead")
	says(t, <-lead.use(task), "has not answered yet")
	lead.decide(false)
	lead.EndTurn("end_turn")
	says(t, lead.Prompt().Text(), "Count the files", "refused")

	says(t, <-lead.use(task), "has not answered yet")
	lead.decide(true)
	child := lead.accept()
	says(t, <-lead.use(Use{Tool: ToolWait, Child: child.session.ID()}), "still working")
	child.finish("Seven.")
	lead.EndTurn("end_turn")
	says(t, lead.Prompt().Text(), "Seven.")
	lead.wantNoMessage()
}

func TestARequestIsWithdrawnWithItsCallOrItsTurn(t *testing.T) {
	lead := newBench(t, time.Hour).start("lead")
	ctx, hangUp := context.WithCancel(t.Context())
	lead.call(ctx, task)
	lead.waiting(1)
	hangUp()
	lead.waiting(0)

	told := lead.use(task)
	lead.waiting(1)
	lead.session.Cancel()
	says(t, <-told, "interrupted")
	lead.waiting(0)
}

func TestStoppingADelegateLeavesNoReport(t *testing.T) {
	lead := newBench(t, time.Hour).start("lead")
	ctx, hangUp := context.WithCancel(t.Context())
	told := lead.call(ctx, task)
	lead.decide(true)
	child := lead.accept()
	hangUp()
	<-told
	says(t, <-lead.use(Use{Tool: ToolStop, Child: child.session.ID()}), "was stopped")
	lead.wantNoMessage()
}

func TestToolsReachOnlyTheCallersOwnChildren(t *testing.T) {
	b := newBench(t, time.Hour)
	lead, other := b.start("lead"), b.start("lead")
	child := lead.spawn("lead")
	grandchild := child.spawn("mock")
	for _, tool := range []Tool{ToolWait, ToolFollowUp, ToolStop} {
		for _, pair := range [][2]member{{other, child}, {child, lead}, {lead, grandchild}, {lead, lead}} {
			says(t, <-pair[0].use(Use{Tool: tool, Child: pair[1].session.ID(), Text: "Hello"}), "error: this session has no child")
		}
	}
	says(t, <-other.use(Use{Tool: ToolChildren}), "no children")
	says(t, <-lead.use(Use{Tool: ToolChildren}), child.session.ID()+" (spawn, ")
}

func TestATokenIsForOneStartOfAStampedSession(t *testing.T) {
	b := newBench(t, time.Hour)
	list, plain, lead := Use{Tool: ToolChildren}, b.start("mock"), b.start("lead")
	says(t, <-plain.use(list), errNoPass.Error())
	plain.token = b.passes.issue(plain.session.ID())
	says(t, <-plain.use(list), errNoPass.Error())

	must(t, config.DeleteLoadout(b.sessions.Paths, "lead"))
	says(t, <-lead.use(list), "no children")
	lead.session.Stop()
	mock.Eventually(t, "the session to stop", func() bool { return !lead.session.Status().State.Live() })
	says(t, <-lead.use(list), errNoPass.Error())

	lead.session.Start(session.Choices{})
	again := b.program.Accept()
	again.Hello(mock.Capable)
	says(t, again.Expect("session/load").Param("mcpServers"), TokenVariable)
	says(t, <-lead.use(list), errNoPass.Error())
}

func TestTheCapsRefuseBeforeTheUserIsAsked(t *testing.T) {
	lead := newBench(t, time.Hour).start("lead")
	deepest := lead
	for range delegate.MostDepth {
		deepest = deepest.spawn("lead")
	}
	says(t, <-deepest.use(task), "error: ", "deep")
	for range delegate.MostRunning - delegate.MostDepth {
		lead.spawn("mock")
	}
	says(t, <-lead.use(task), "error: ", "which is the most")
}

func TestAChildThatWaitsForApprovalHasNotAnswered(t *testing.T) {
	lead := newBench(t, 10*time.Millisecond).start("lead")
	_, err := lead.delegates.Start(t.Context(), lead.session, delegate.Task{Text: "Find out"})
	must(t, err)
	middle := lead.accept()
	lead.EndTurn("end_turn")
	says(t, <-middle.use(task), "has not answered yet")
	middle.finish("I wait for the user.")
	_, err = middle.session.Await(t.Context(), session.Status.Halted)
	must(t, err)

	lead.decide(true)
	lead.accept().finish("Seven.")
	says(t, middle.Prompt().Text(), "Seven.")
	middle.finish("There are seven.")
	says(t, lead.Prompt().Text(), "There are seven.")
}
