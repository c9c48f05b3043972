package supervisor_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/assist"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestMain(m *testing.M) { rig.Main(m) }

// scene is a session in a window, with a scripted model as the judge.
type scene struct {
	*session.Session
	t        *testing.T
	home     *endpoint.Home
	sessions *session.Manager
	sv       *supervisor.Supervisors
	program  *mock.Program
	agent    *mock.Agent
	dir, id  string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *scene) window(config session.Config) {
	config.Window, config.Settle = true, 50*time.Millisecond
	sessions := session.NewManager(config)
	sv := supervisor.New(assist.New(sessions))
	c.sessions, c.sv, sv.Retry = sessions, sv, time.Millisecond
	c.t.Cleanup(func() {
		sv.Close()
		_ = sessions.Close()
	})
}

// newScene has a scripted agent that is at work on the user's "fix it".
func newScene(t *testing.T) *scene {
	t.Parallel()
	c := &scene{t: t, program: mock.New(t), dir: t.TempDir()}
	var command []string
	for _, arg := range c.program.Command() {
		command = append(command, mock.Quote(arg))
	}
	c.home = endpoint.NewHome(t, "[harness.mock]\nacp = ["+strings.Join(command, ",")+"]\n[harness.blind]\nterminal = ['/bin/cat']", "PATH=/usr/bin:/bin", "SHELL=/bin/sh")
	c.window(c.home.Sessions.Config)
	var err error
	c.Session, err = c.sessions.Launch(session.Spec{Dir: c.dir, Harness: "mock"})
	must(t, err)
	c.agent = c.program.Accept()
	c.agent.Open()
	c.user("fix it")
	return c
}

// another is the same session in a second window.
func (c *scene) another() *scene {
	next := *c
	next.window(c.sessions.Config)
	var err error
	next.Session, err = next.sessions.Open(c.ID())
	must(c.t, err)
	return &next
}

func (c *scene) user(text string) {
	c.t.Helper()
	must(c.t, c.Send(session.Typed(text)))
	c.hears(text)
}

func (c *scene) hears(want string) string {
	c.t.Helper()
	got := c.agent.Prompt().Text()
	if !strings.Contains(got, want) {
		c.t.Fatalf("the agent got %q, without %q", got, want)
	}
	return got
}

func (c *scene) replies(text string) {
	c.agent.Say(text)
	c.agent.EndTurn("end_turn")
}

func (c *scene) write(name, text string) {
	must(c.t, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
}

func (c *scene) rules(verdict, message string, progress bool) {
	c.home.Says(fmt.Sprintf(`{"verdict": %q, "reason": "So I find.", "message": %q, "progress": %v}`, verdict, message, progress))
}

func (c *scene) spec(kind supervisor.Kind, args string) supervisor.Spec {
	spec, err := supervisor.Parse(kind, args)
	must(c.t, err)
	return spec
}

func (c *scene) start(kind supervisor.Kind, args string) {
	c.t.Helper()
	v, err := c.sv.Start(c.Session, c.spec(kind, args))
	must(c.t, err)
	c.id = v.ID
}

func (c *scene) patience() context.Context {
	ctx, done := context.WithTimeout(c.t.Context(), 40*time.Second)
	c.t.Cleanup(done)
	return ctx
}

// is waits for the latest supervisor to be in a state, for a reason that holds some words.
func (c *scene) is(state supervisor.State, reason string) (v supervisor.View) {
	c.t.Helper()
	for ctx, watch := c.patience(), c.sv.Watch(c.Session); v.State != state || !strings.Contains(v.Reason, reason); {
		views, err := watch.Next(ctx)
		if err != nil {
			c.t.Fatalf("it is not %s (%s), but %+v; the session is %s", state, reason, v, c.Status().State)
		}
		v = views[len(views)-1]
	}
	return v
}

func (c *scene) reaches(state session.State) {
	c.t.Helper()
	_, err := c.Await(c.patience(), func(status session.Status) bool { return status.State == state })
	must(c.t, err)
}

func (c *scene) pushes() (n int) {
	for _, entry := range c.Entries() {
		if entry.Author == transcript.BySupervisor {
			n++
		}
	}
	return n
}

func (c *scene) pushed(want int) {
	c.t.Helper()
	if got := c.pushes(); got != want {
		c.t.Fatalf("%d messages are the supervisor's, not %d", got, want)
	}
}
