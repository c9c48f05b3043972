package workflow_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/assist"
	"battlelab/acp/crew/workflow"
	"battlelab/acp/session"
	"battlelab/store"
	"battlelab/store/config"
)

// scene is a window, and a harness for whose every prompt the test speaks.
type scene struct {
	t        *testing.T
	ctx      context.Context
	home     *endpoint.Home
	sessions *session.Manager
	runs     *workflow.Runs
	jobs     chan job
	dir, id  string
}

type job struct {
	*mock.Agent
	text string
}

func (j job) answer(text string) {
	j.Say(text)
	j.EndTurn("end_turn")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
}

func newScene(t *testing.T, file string) *scene {
	t.Parallel()
	ctx, done := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(done)
	c := &scene{t: t, ctx: ctx, jobs: make(chan job, 16)}
	program := mock.New(t)
	program.Serve(func(a *mock.Agent) {
		a.Open()
		c.jobs <- job{a, a.Prompt().Text()}
	})
	var command []string
	for _, arg := range program.Command() {
		command = append(command, mock.Quote(arg))
	}
	c.home = endpoint.NewHome(t, "[harness.mock]\nacp = ["+strings.Join(command, ",")+"]\n[harness.absent]\nacp = ['no-such-agent']", "PATH=/usr/bin:/bin", "SHELL=/bin/sh")
	var err error
	c.dir, err = session.Directory(t.TempDir())
	must(t, err)
	c = c.another()
	c.define(file)
	return c
}

// another is a second process in the same home.
func (c scene) another() *scene {
	config := c.home.Sessions.Config
	config.Window, config.Settle = true, 50*time.Millisecond
	c.sessions = session.NewManager(config)
	c.runs = workflow.New(assist.New(c.sessions))
	c.t.Cleanup(c.close)
	return &c
}

func (c *scene) close() {
	c.runs.Close()
	_ = c.sessions.Close()
}

func (c *scene) define(file string) {
	must(c.t, store.WriteFile(filepath.Join(c.sessions.Paths.Workflows, "w.toml"), []byte(file)))
}

func phase(name string) string { return fmt.Sprintf("[[phase]]\nname = %q\n", name) }

func member(name, prompt string, more ...string) string {
	return fmt.Sprintf("[[phase.member]]\nname = %q\nloadout = 'mock'\nprompt = %q\n%s\n", name, prompt, strings.Join(more, "\n"))
}

func (c *scene) start(inputs map[string]string) error {
	w, err := config.LoadWorkflow(c.sessions.Paths, "w")
	must(c.t, err)
	p, err := c.runs.Plan(c.ctx, w, c.dir, inputs, nil)
	if err != nil {
		return err
	}
	run, err := c.runs.Start(c.ctx, p, nil)
	c.id = run.ID
	return err
}

func (c *scene) goOn(retry string) error {
	p, err := c.runs.PlanRest(c.id, retry, nil)
	if err == nil {
		_, err = c.runs.Start(c.ctx, p, nil)
	}
	return err
}

// hears takes the next prompts, which may come in any order.
func (c *scene) hears(texts ...string) []job {
	c.t.Helper()
	byText := map[string]job{}
	for range texts {
		select {
		case j := <-c.jobs:
			byText[j.text] = j
		case <-c.ctx.Done():
			c.t.Fatalf("of the prompts %q, only %v came", texts, byText)
		}
	}
	var jobs []job
	for _, text := range texts {
		if jobs = append(jobs, byText[text]); byText[text].Agent == nil {
			c.t.Fatalf("the prompts are %v, without %q", byText, text)
		}
	}
	return jobs
}

// is waits for the run's state, and then each member's.
func (c *scene) is(want string) (run workflow.Run) {
	c.t.Helper()
	ctx, done := context.WithCancel(c.ctx)
	defer done()
	for next, got := c.runs.Follow(c.id), ""; got != want; {
		var err error
		if run, err = next(ctx); err != nil {
			c.t.Fatalf("the run is %q, not %q: %v", got, want, err)
		}
		got = string(run.State) + ":"
		for _, m := range run.Members {
			got += " " + string(m.State)
		}
	}
	return run
}
