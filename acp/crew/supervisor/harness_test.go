//go:build harness

package supervisor_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/transcript"
)

func realScene(t *testing.T, id string, terminal bool, permissions rig.Permissions) (*scene, *model.Server) {
	t.Parallel()
	r := rig.New(t, id, permissions)
	paths, err := store.Under(t.TempDir())
	must(t, err)
	catalog, err := harness.NewCatalog(config.Settings{})
	must(t, err)
	c := &scene{t: t, dir: r.Project}
	c.window(session.Config{Paths: paths, Catalog: catalog, Redactor: redact.New(), Env: r.Env})
	c.Session, err = c.sessions.Launch(session.Spec{Dir: r.Project, Harness: id, Terminal: terminal})
	must(t, err)
	c.reaches(session.Idle)
	return c, r.Model
}

func TestRealHarnessIsDrivenToGreenAndStopsAtItsLimit(t *testing.T) {
	for _, id := range []string{"claude", "codex"} {
		for _, terminal := range []bool{false, true} {
			t.Run(fmt.Sprint(id, " terminal ", terminal), func(t *testing.T) {
				c, m := realScene(t, id, terminal, rig.Defaults)
				// Only the check's output tells the model what to do.
				for _, name := range []string{"one", "two"} {
					m.On("lacks-"+name, model.Step{Calls: model.SandboxedShell("touch " + name)}, model.Step{Text: "Made " + name + "."})
				}
				m.On("lacks-three", model.Step{Text: "I cannot."})
				check := "--until 'for f in one two %s; do test -f $f || { echo lacks-$f; exit 1; }; done'"
				c.start(nohalt, fmt.Sprintf(check, ""))
				if v := c.is(supervisor.Met, ""); v.Used.Turns != 2 || v.Used.Tokens == 0 {
					t.Errorf("it used %+v", v.Used)
				}
				c.start(nohalt, fmt.Sprintf(check, "three")+" --turns 1")
				c.is(supervisor.Stopped, "--turns 1")
				c.pushed(3)
			})
		}
	}
}

func TestRealBackgroundSubagentIsWaitedOutAndAShellIsNot(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		t.Run(fmt.Sprint("terminal ", terminal), func(t *testing.T) {
			c, m := realScene(t, "claude", terminal, rig.Asking)
			type background struct {
				Description string `json:"description"`
				Prompt      string `json:"prompt,omitempty"`
				Command     string `json:"command,omitempty"`
				Background  bool   `json:"run_in_background"`
			}
			later, replied := model.NewHold("late."), model.NewHold("ed.")
			m.On("@leave",
				model.Step{Calls: model.Raw("Bash", background{"Server", "", "sleep 600", true})},
				model.Step{Calls: model.Raw("Agent", background{"Later", "@later", "", true})},
				model.Step{Text: "Start", Hold: replied}, model.Step{Text: "It is back."})
			m.On("@later", model.Step{Text: "Working ", Hold: later}, model.Step{Text: "Done."})
			must(t, c.Send(session.Typed("@leave")))
			c.start(nohalt, "--until 'test -f released'")
			replied.WaitReached(t)
			later.WaitReached(t)
			replied.Release()
			// A supervisor that did not wait would find its check failing, and push.
			_, err := c.Await(c.patience(), func(session.Status) bool {
				return terminal || slices.ContainsFunc(c.Entries(), func(e transcript.Entry) bool { return e.Text == "Started." })
			})
			must(t, err)
			ctx, done := context.WithTimeout(t.Context(), 2*time.Second)
			defer done()
			if _, err := c.Await(ctx, session.Status.Halted); err == nil {
				t.Fatal("it halted while the subagent worked")
			}
			c.write("released", "")
			later.Release()
			c.is(supervisor.Met, "")
			c.pushed(0)
			for _, child := range c.Status().Tree {
				if child.Running() != (child.Kind == transcript.ChildShell) {
					t.Errorf("in the end, %+v", child)
				}
			}
			if tree := c.Status().Tree; len(tree) != 3 {
				t.Errorf("the tree is %+v", tree)
			}
		})
	}
}

func TestRealHalfTypedTextHoldsItBack(t *testing.T) {
	c, m := realScene(t, "claude", true, rig.Defaults)
	screen := c.Status().Screen
	must(t, screen.Paste("my own words"))
	_, err := c.Await(c.patience(), func(status session.Status) bool { return status.HalfTyped })
	must(t, err)
	c.start(nohalt, "finish up --until false --turns 1")
	c.is(supervisor.Waiting, "half-typed")
	c.pushed(0)
	screen.Key(uv.Key{Code: uv.KeyEnter})
	if body := m.WaitFor(t, "my own words").Body; bytes.Contains(body, []byte("finish up")) {
		t.Error("the push went with the user's words")
	}
	c.is(supervisor.Stopped, "--turns 1")
	c.pushed(1)
}
