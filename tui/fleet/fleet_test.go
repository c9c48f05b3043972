package fleet

import (
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/crew/workflow"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/tui/pane/panetest"
)

const file = `description = "Ask around"
[input.topic]
description = "What about"
[input.who]
default = "bold"
[[phase]]
name = "Ask"
[[phase.member]]
name = "first"
loadout = "{{who}}"
prompt = "{{topic}}"
[[phase]]
name = "Sum"
[[phase.member]]
name = "second"
loadout = "codex"
prompt = "{{first}}"
`

func setUp(t *testing.T) (*panetest.Driver, Options) {
	home, driver := endpoint.NewHome(t, "[loadout.bold]\nharness = 'claude'\nmode = 'bypassPermissions'"), panetest.New(t)
	for name, text := range map[string]string{"ask.toml": file, "broken.toml": "\nparalel = 2"} {
		if err := store.WriteFile(filepath.Join(home.Sessions.Paths.Workflows, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	driver.Width, driver.Height = 74, 18
	return driver, Options{Host: driver, Assistant: home.Assistant, Runs: workflow.New(home.Assistant), Dir: t.TempDir()}
}

func TestInputsAreCheckedAndThePlanIsShownBeforeAStart(t *testing.T) {
	d, o := setUp(t)
	d.Run(o.Pick())
	d.Sees("ask  Ask around", "has a mistake", "implement-review-fix")
	d.Press("enter")
	d.Sees("topic", "What about", "bold")
	d.Press("ctrl+s")
	d.Sees("It is required")
	d.Type("pears")
	d.Press("ctrl+s")
	d.Sees("2 sessions", "first · bold · in the directory itself", "It acts without asking", "second · codex")
	d.Press("enter")
	d.Sees("✗ bold: ")
	d.Press("esc", "esc")
	d.Sees("pears")
	d.Press("esc")
	d.Sees("not saved")

	d.Run(o.Start("broken"))
	d.Sees("paralel")
}

func TestARunShowsAnswersAndCausesAsText(t *testing.T) {
	d, o := setUp(t)
	w, err := config.LoadWorkflow(o.Assistant.Sessions.Paths, "ask")
	if err != nil {
		t.Fatal(err)
	}
	var shown string
	o.Show = func(id string) tea.Cmd {
		shown = id
		return nil
	}
	run := workflow.Run{Workflow: w, State: workflow.Failed, Members: []workflow.Member{
		{Name: "first", Phase: "Ask", State: workflow.Done, Session: "s1", Answer: "\x1b[2JPears" + strings.Repeat("\nmore", 12) + "\nThe end"},
		{Name: "second", Phase: "Sum", State: workflow.Failed, Session: "s2", Cause: "out of credit"},
	}}
	p := newProgress(o, run, func() {})
	d.Open(p)
	d.Sees("failed in Sum", "✓ first", "out of credit", "tries it again")
	d.Press("up", "y", "r")
	if !strings.HasPrefix(d.Copied, "Pears") || d.Notice != "It has not failed" {
		t.Errorf("copied %q, told %q", d.Copied, d.Notice)
	}
	run.Elsewhere = true
	p.apply(run)
	d.Sees("Pears", "in another window")
	d.Press("pgdown", "c")
	d.Sees("The end")
	if d.Press("enter"); shown != "s1" || len(d.Dialogs) > 0 || !strings.Contains(d.Notice, "Another window") {
		t.Errorf("shown %q, told %q", shown, d.Notice)
	}
}
