package missions_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/crew"
	"battlelab/acp/crew/mission"
	"battlelab/tui/missions"
	"battlelab/tui/pane/panetest"
)

type scene struct {
	*panetest.Driver
	t    *testing.T
	home *endpoint.Home
	all  *mission.Missions
	page *missions.Page
}

// newScene has an agent that is installed, but ends as soon as it starts.
func newScene(t *testing.T) *scene {
	t.Parallel()
	s := &scene{Driver: panetest.New(t), t: t, home: endpoint.NewHome(t, "[harness.brief]\nacp = ['/bin/true']")}
	drivers := crew.New(s.home.Assistant)
	t.Cleanup(drivers.Close)
	over, end := context.WithCancel(t.Context())
	end() // the driver would wait for ever on a page that follows changes
	s.all, s.Height = drivers.Missions, 22
	s.page = missions.New(over, s, missions.Options{Missions: s.all, Assistant: s.home.Assistant, Dir: t.TempDir(), Shown: func() bool { return true }})
	s.Pane = s.page
	s.Run(s.page.Enter())
	return s
}

func (s *scene) only() mission.Mission {
	s.t.Helper()
	all, err := s.all.List()
	if err != nil || len(all) != 1 {
		s.t.Fatal(all, err)
	}
	return all[0]
}

func (s *scene) told(want string) {
	s.t.Helper()
	if !strings.Contains(s.Notice, want) {
		s.t.Fatalf("the notice is %q, without %q", s.Notice, want)
	}
}

func (s *scene) start(command string) {
	s.home.Says(fmt.Sprintf(`{"objectives": [{"text": "It is so", "command": %q}], "loadout": 1, "why": "It is the only one.", "message": "Go"}`, command))
	s.Press("n")
	s.Type("Make it so")
	s.Press("ctrl+s")
}

func TestABriefIsGuardedAndNothingIsSentUntilStart(t *testing.T) {
	s := newScene(t)
	s.Sees("No missions yet", "n starts one")
	s.Press("n", "ctrl+s")
	s.told("the brief is empty")
	s.Type("Make it so")
	s.Sees("New mission", "Project", "Template", "START", "Plan by hand")
	s.Run(s.page.Leave(func() tea.Cmd { t.Error("it left without asking"); return nil }))
	s.Press("enter")
	s.Sees("Make it so")
	s.Press("esc", "down", "enter")
	s.Sees("No missions yet")
	if sent := s.home.Received(); sent != "" {
		t.Errorf("sent: %s", sent)
	}
}

func TestATemplateIsAppendedUnlessItHasASecret(t *testing.T) {
	s := newScene(t)
	const template = `{"id": %[1]q, "name": %[1]q, "body": "Use {{x}}", "description": "", "tags": [], "images": [], "used_count": 0, "created_at": 1.0, "updated_at": 1.0,
		"fields": [{"name": "x", "label": "x", "default": "", "kind": %q, "required": true, "source": "template"}]}`
	path := s.home.Sessions.Paths.Templates
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write fails without it
	if err := os.WriteFile(path, []byte(`{"version": 3, "templates": [`+fmt.Sprintf(template, "plain", "text")+","+fmt.Sprintf(template, "hush", "secret")+`]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	s.Press("n")
	s.Type("First")
	s.Press("home", "tab", "enter")
	s.Type("hush")
	s.Press("enter")
	s.told("no template with a secret field")
	s.Press("ctrl+u")
	s.Type("plain")
	s.Press("enter")
	s.Type("care")
	s.Sees("Insert into mission brief")
	s.Press("enter", "ctrl+s")
	if m := s.only(); m.Brief != "First\n\nUse care" || m.State != mission.Draft {
		t.Errorf("%+v", m)
	}
}

func TestACommandIsAcceptedOnlyOnceAllOfItWasShown(t *testing.T) {
	s := newScene(t)
	s.start("true" + strings.Repeat(" ", 2000) + "&& touch far-away")
	s.Sees("planned", "It is so")
	s.Press("d")
	s.Lacks("far-away")
	s.Press("enter", "y")
	s.told("Read it to the end")
	if s.only().ToAccept() != 0 {
		t.Fatal("it was accepted unseen")
	}
	s.Press("pgdown")
	s.Sees("far-away")
	s.Press("y")
	if m := s.only(); m.ToAccept() >= 0 || m.State != mission.Planned {
		t.Fatalf("the command is accepted, and the dispatch refused: %+v", m)
	}
}

func TestAPlanIsWrittenByHandAndTheMissionClosedAndReopened(t *testing.T) {
	s := newScene(t)
	s.Press("n")
	s.Type("Make it so")
	s.Press("tab", "tab", "tab", "enter", "ctrl+s")
	s.told("no objective")
	s.Press("enter")
	s.Type("It is so")
	s.Press("tab")
	s.Type("tr\u3164ue")
	s.Press("enter")
	s.told("cannot be seen")
	s.Press("ctrl+u")
	s.Type("true")
	s.Press("enter", "esc")
	s.Sees("changes to the plan are not saved")
	s.Press("enter", "tab", "enter", "enter", "ctrl+s")
	s.Sees("planned", "$ true", "command not accepted", "Loadout  brief")
	s.Press("w", "enter")
	s.Sees("waived", "1/1")
	s.Press("c", "down", "enter")
	s.Sees("abandoned", "You abandoned it.")
	s.Press("d")
	s.told("reopen it first")
	s.Press("o", "down", "enter")
	s.Sees("planned")
	for s.Width = 30; s.Width < 170; s.Width += 13 {
		s.Screen()
	}
	if sent := s.home.Received(); sent != "" {
		t.Errorf("sent: %s", sent)
	}
}

func TestABriefIsEditedAndTheMissionDeleted(t *testing.T) {
	s := newScene(t)
	s.start("true")
	sent := s.home.Received()
	s.Press("b")
	s.Type(" today")
	s.Press("ctrl+s")
	if m := s.only(); m.Brief != "Make it so today" || m.State != mission.Planned || s.home.Received() != sent {
		t.Errorf("%+v", m)
	}
	s.Press("x", "enter")
	s.only()
	s.Press("x", "down", "enter")
	s.Sees("No missions yet")
}

func TestTabCompletesTheProjectAndThenMovesOn(t *testing.T) {
	s := newScene(t)
	if err := os.Mkdir(filepath.Join(s.page.Dir, "orchard"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.Press("n", "shift+tab")
	s.Type("/orc")
	s.Press("tab", "tab")
	s.Type("Make it so")
	s.Press("ctrl+s")
	if m := s.only(); filepath.Base(m.Dir) != "orchard" || m.Brief != "Make it so" {
		t.Errorf("%+v", m)
	}
}
