package mission_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/assist"
	"battlelab/acp/crew/mission"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
)

func TestMain(m *testing.M) { rig.Main(m) }

// scene is a draft in a window, with a scripted agent to dispatch it to and a scripted model.
type scene struct {
	*mission.Missions
	t        *testing.T
	home     *endpoint.Home
	sessions *session.Manager
	sv       *supervisor.Supervisors
	quit     func()
	program  *mock.Program
	agent    *mock.Agent
	settings string
	dir, id  string
}

func newScene(t *testing.T, brief string) *scene {
	t.Parallel()
	c := &scene{t: t, program: mock.New(t), dir: t.TempDir()}
	var command []string
	for _, arg := range c.program.Command() {
		command = append(command, mock.Quote(arg))
	}
	c.settings = "[harness.mock]\nacp = [" + strings.Join(command, ",") + "]\n[loadout.careful]\nharness = 'mock'\n"
	c.home = endpoint.NewHome(t, c.settings, "PATH=/usr/bin:/bin", "SHELL=/bin/sh", "GIT_CONFIG_NOSYSTEM=1")
	c.window()
	c.id = c.ok(c.Create(c.dir, brief)).ID
	return c
}

func (c *scene) window() *scene {
	config := c.home.Sessions.Config
	config.Window, config.Settle = true, 50*time.Millisecond
	sessions := session.NewManager(config)
	assistant := assist.New(sessions)
	sv := supervisor.New(assistant)
	missions := mission.New(assistant, sv)
	c.Missions, c.sessions, c.sv, sv.Retry = missions, sessions, sv, time.Millisecond
	c.quit = func() {
		missions.Close()
		sv.Close()
		_ = sessions.Close()
	}
	c.t.Cleanup(c.quit)
	return c
}

func (c *scene) another() *scene { return new(*c).window() }

func (c *scene) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *scene) ok(m mission.Mission, err error) mission.Mission {
	c.t.Helper()
	c.must(err)
	return m
}

func (c *scene) refused(want string) func(mission.Mission, error) {
	return func(_ mission.Mission, err error) {
		c.t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			c.t.Fatalf("the error is %v, not %q", err, want)
		}
	}
}

func (c *scene) now() mission.Mission { return c.ok(c.Find(c.id)) }

func (c *scene) plan(objectives ...mission.Objective) (mission.Mission, error) {
	return c.SetPlan(c.id, c.now().Revision, mission.Plan{Objectives: objectives, Loadout: "careful", Message: "Go to it."})
}

// dispatch leaves the agent at work on the opening message.
func (c *scene) dispatch(objectives ...mission.Objective) {
	c.t.Helper()
	m := c.ok(c.plan(objectives...))
	for i := m.ToAccept(); i >= 0; i = m.ToAccept() {
		m = c.ok(c.Accept(c.id, i, m.Objectives[i]))
	}
	dispatched := make(chan error, 1)
	go func() {
		_, err := c.Dispatch(c.t.Context(), c.id, m.Revision)
		dispatched <- err
	}()
	c.program.Accept().Hello(mock.Capable) // the check before the launch
	c.agent = c.program.Accept()
	c.agent.Open()
	c.must(<-dispatched)
	c.hears("Go to it.")
}

func (c *scene) hears(want string) {
	c.t.Helper()
	got := c.agent.Prompt().Text()
	if !strings.Contains(got, want) {
		c.t.Fatalf("the agent got %q, without %q", got, want)
	}
}

func (c *scene) replies(text string) {
	c.agent.Say(text)
	c.agent.EndTurn("end_turn")
}

func (c *scene) tool(id, kind, command, output string) {
	c.agent.Update("tool_call", `"toolCallId":`+mock.Quote(id), `"title":`+mock.Quote(command), `"kind":`+mock.Quote(kind), `"status":"completed"`,
		`"content":[{"type":"content",`+mock.Content(output)+`}]`)
}

func (c *scene) write(name, text string) {
	c.must(os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
}

// is waits for the mission to have a status, for a reason that holds some words.
func (c *scene) is(status, reason string) mission.Mission {
	c.t.Helper()
	ctx, done := context.WithTimeout(c.t.Context(), 30*time.Second)
	defer done()
	changes, err := c.Changes(ctx)
	c.must(err)
	for {
		m := c.now()
		if m.Status() == status && strings.Contains(m.Reason, reason) {
			return m
		}
		if <-changes; ctx.Err() != nil {
			c.t.Fatalf("it is not %s (%s), but %+v", status, reason, m)
		}
	}
}

func (c *scene) session() *session.Session {
	s, err := c.sessions.Open(c.now().Sessions[0].ID)
	c.must(err)
	return s
}

func exists(name string) mission.Objective {
	return mission.Objective{Text: name + " exists", Command: "test -e " + name}
}
