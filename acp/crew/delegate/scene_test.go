package delegate_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/assist"
	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestMain(m *testing.M) { rig.Main(m) }

// scene is a window with one idle session, the parent.
type scene struct {
	*delegate.Delegates
	t        *testing.T
	ctx      context.Context
	home     *endpoint.Home
	sessions *session.Manager
	program  *mock.Program
	parent   party
}

// party is a session and the scripted agent behind it.
type party struct {
	*session.Session
	agent *mock.Agent
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	c := &scene{t: t, program: mock.New(t)}
	ctx, done := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(done)
	var command []string
	for _, arg := range c.program.Command() {
		command = append(command, mock.Quote(arg))
	}
	c.ctx, c.home = ctx, endpoint.NewHome(t, "[harness.mock]\nacp = ["+strings.Join(command, ",")+"]", "PATH=/usr/bin:/bin")
	c.window()
	s, err := c.sessions.Launch(session.Spec{Dir: t.TempDir(), Harness: "mock"})
	must(t, err)
	c.parent = c.opened(s)
	c.reaches(s, session.Idle)
	return c
}

func (c *scene) window() {
	config := c.home.Sessions.Config
	config.Window, config.Settle = true, 50*time.Millisecond
	sessions := session.NewManager(config)
	delegates := delegate.New(assist.New(sessions))
	c.sessions, c.Delegates = sessions, delegates
	c.t.Cleanup(func() {
		delegates.Close()
		_ = sessions.Close()
	})
}

// restart gives the parent as the next window finds it.
func (c *scene) restart() *session.Session {
	c.Close()
	must(c.t, c.sessions.Close())
	c.window()
	s, err := c.sessions.Open(c.parent.ID())
	must(c.t, err)
	return s
}

func (c *scene) opened(s *session.Session) party {
	agent := c.program.Accept()
	agent.Open()
	return party{s, agent}
}

// start gives a child that is at work on its task.
func (c *scene) start(parent party, task delegate.Task) party {
	c.t.Helper()
	s, err := c.Start(c.ctx, parent.Session, task)
	must(c.t, err)
	p := c.opened(s)
	c.hears(p, task.Text)
	return p
}

func (c *scene) hears(p party, parts ...string) string {
	c.t.Helper()
	got := p.agent.Prompt().Text()
	c.holds(got, parts...)
	return got
}

func (c *scene) holds(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.t.Fatalf("…%q lacks %q", text[max(len(text)-400, 0):], part)
		}
	}
}

func (p party) replies(text string) {
	p.agent.Say(text)
	p.agent.EndTurn("end_turn")
}

func (c *scene) until(s *session.Session, holds func(session.Status) bool) session.Status {
	c.t.Helper()
	status, err := s.Await(c.ctx, holds)
	if err != nil {
		c.t.Fatalf("it stays %s, with the tree %+v and the queue %+v", status.State, status.Tree, status.Queue)
	}
	return status
}

func (c *scene) reaches(s *session.Session, state session.State) {
	c.t.Helper()
	c.until(s, func(status session.Status) bool { return status.State == state })
}

func (c *scene) row(s *session.Session, i int, is transcript.Status) transcript.Child {
	c.t.Helper()
	return c.until(s, func(status session.Status) bool { return len(status.Tree) > i && status.Tree[i].Status == is }).Tree[i]
}

// paused waits for a report that is held back in a queue.
func (c *scene) paused(s *session.Session, parts ...string) {
	c.t.Helper()
	status := c.until(s, func(status session.Status) bool { return len(status.Queue) == 1 && status.Queue[0].Paused })
	c.holds(status.Queue[0].Message.Text, parts...)
}
