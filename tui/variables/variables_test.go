package variables_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/variables"
	"battlelab/vault"
)

// scene is the page on a temporary home.
type scene struct {
	*panetest.Driver
	t       *testing.T
	paths   store.Paths
	library *library.Library
	page    *variables.Variables
	changes int
}

// newScene starts from the library's own fixtures.
func newScene(t *testing.T, fixtures ...string) *scene {
	paths, err := store.Under(t.TempDir())
	s := &scene{Driver: panetest.New(t), t: t, paths: paths, library: library.Open(paths)}
	s.must(err)
	s.must(os.MkdirAll(filepath.Dir(paths.Variables), 0o700))
	for _, fixture := range fixtures {
		for _, path := range []string{paths.Templates, paths.Variables, paths.Key} {
			if content, err := os.ReadFile(filepath.Join("../../store/library/testdata", fixture, filepath.Base(path))); err == nil {
				s.must(os.WriteFile(path, bytes.ReplaceAll(content, []byte("/home/example"), []byte(paths.Home)), 0o600))
			}
		}
	}
	s.page = variables.New(s, variables.Options{
		Library: s.library, Show: strings.NewReplacer("hunter2-hunter2", "[secret]").Replace, Changed: func() { s.changes++ },
	})
	s.Pane, s.Width, s.Height = s.page, 78, 20
	s.Run(s.page.Enter())
	return s
}

func stocked(t *testing.T) *scene { return newScene(t, "templates-v3", "variables-v4") }

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) look() { s.t.Helper(); s.t.Log("\n" + s.Screen()) }

// says is like Sees, for text that may be wrapped.
func (s *scene) says(text string) {
	s.t.Helper()
	if !strings.Contains(strings.Join(strings.Fields(s.Screen()), " "), text) {
		s.t.Fatalf("%q is not in\n%s", text, s.Screen())
	}
}

// reach presses a key until the mark is on a row or field.
func (s *scene) reach(key, name string) *scene {
	s.t.Helper()
	for range 20 {
		if slices.ContainsFunc(strings.Split(s.Screen(), "\n"), func(line string) bool { return strings.HasPrefix(line+" ", "▌ "+name+" ") }) {
			return s
		}
		s.Press(key)
	}
	s.t.Fatalf("cannot reach %q in\n%s", name, s.Screen())
	return s
}

func (s *scene) on(name string) *scene {
	s.t.Helper()
	s.Press("pgup", "pgup")
	return s.reach("down", name)
}

func (s *scene) fill(label, value string) {
	s.t.Helper()
	s.reach("tab", label).Send(tea.PasteMsg{Content: value})
}

func (s *scene) load() *library.Snapshot {
	snapshot, err := s.library.Load()
	s.must(err)
	return snapshot
}

func (s *scene) stored(name string) library.Variable {
	s.t.Helper()
	v, found := s.load().Variable(name)
	if !found {
		s.t.Fatalf("%s is not stored:\n%s", name, s.Screen())
	}
	return v
}

func (s *scene) wantValue(name, value string) {
	s.t.Helper()
	if got := s.stored(name).Value; got != value {
		s.t.Fatalf("%s = %q, want %q:\n%s", name, got, value, s.Screen())
	}
}

func (s *scene) holdsSecret(value string) bool {
	secrets, err := s.library.Secrets()
	s.must(err)
	return slices.ContainsFunc(secrets, func(secret vault.Secret) bool { return secret.Reveal() == value })
}

func (s *scene) setElsewhere(name, value string) {
	v := s.stored(name)
	_, err := s.library.SaveVariable(library.VariableEdit{Name: name, Kind: v.Kind, Revision: &v.UpdatedAt, Value: &value})
	s.must(err)
	s.wantValue(name, value)
}

func TestTheList(t *testing.T) {
	s := stocked(t).on("staging_host")
	s.look()
	s.Sees("[All 10]", "Staging 3", "Stored · hidden", "○ not set", "cd repo ↵ npm test", "2 templates", "Used by Deploy preview, Smoke test")
	s.Lacks("shop.example.test")
	s.on("ticket").Sees("Tracker key", "matches ^[A-Z]", "example SHOP-12", "No template uses it")
	for _, key := range []string{"esc", "ctrl+p", "ctrl+n", "ctrl+t", "ctrl+pgup", "ctrl+pgdown"} {
		if _, bound := keys.Find(s.page.Bindings(), panetest.Key(key)); bound {
			t.Errorf("the page takes %s from the workbench", key)
		}
	}
}

func TestEditingInline(t *testing.T) {
	s := stocked(t).on("test_cmd")
	s.Press("enter", "enter")
	s.Type("npm run lint")
	s.look()
	s.Sees("staging_host", "▌   npm run lint")
	s.Press("esc")
	s.Sees("Keep editing")
	s.Press("enter", "ctrl+enter")
	s.wantValue("test_cmd", "cd repo\nnpm test\nnpm run lint")

	s.on("stage").Press("enter", "right", "enter")
	s.wantValue("stage", "prod")
	s.on("dry_run").Press("enter", "right", "ctrl+s")
	s.wantValue("dry_run", "false")
	s.on("retries").Press("enter", "x", "ctrl+s")
	s.look()
	s.says("whole number")
	s.Press("backspace", "0", "ctrl+s")
	s.wantValue("retries", "30")
	if s.changes != 4 {
		t.Errorf("Changed was called %d times", s.changes)
	}
}

func TestLeavingAsksOnlyAboutChanges(t *testing.T) {
	s, left := stocked(t).on("staging_host"), 0
	leave := func() { s.Run(s.page.Leave(func() tea.Cmd { left++; return nil })) }
	s.Press("enter")
	leave()
	s.Press("enter", "x")
	leave()
	if s.Press("esc"); left != 1 {
		t.Fatalf("left %d times", left)
	}
	leave()
	if s.Press("down", "enter"); left != 2 {
		t.Fatalf("left %d times", left)
	}
	s.Lacks("example.testx")
}

func TestUnsetIsNotEmpty(t *testing.T) {
	s := stocked(t).on("staging_host")
	s.Press("enter", "ctrl+u", "ctrl+s")
	s.Sees("Not saved")
	s.Press("esc", "down", "enter", "u", "down", "enter")
	if !s.stored("staging_host").Unset {
		t.Error("the value was not removed")
	}
	s.Press("enter", "h", "ctrl+s")
	s.wantValue("staging_host", "h")
}

func TestAConflictKeepsTheDraft(t *testing.T) {
	s := stocked(t).on("staging_host")
	s.Press("enter")
	s.Type(":80")
	s.setElsewhere("staging_host", "theirs.test")
	s.Press("ctrl+s")
	s.Sees("Discard draft & reload current")
	s.Press("enter")
	s.Sees("staging.example.test:80")
	s.Press("ctrl+s", "down", "enter")
	s.Sees("theirs.test")
	s.Lacks(":80")
	s.wantValue("staging_host", "theirs.test")
}

func TestCreatingEachType(t *testing.T) {
	for steps, want := range []struct {
		library.ValueType
		value string
	}{
		{library.TypeText, "a\nb"}, {library.TypeURL, "https://a.test"}, {library.TypePath, "~/a"},
		{library.TypeEnum, "b"}, {library.TypeInt, "7"}, {library.TypeBool, "false"},
	} {
		s := newScene(t)
		s.Sees("No variables yet", "n new variable")
		s.Press("n")
		s.Type("v")
		s.Press(append([]string{"tab"}, slices.Repeat([]string{"right"}, steps)...)...)
		definition := library.Definition{Type: want.ValueType, Label: "Vee", Help: "Helps", Required: true}
		switch want.ValueType {
		case library.TypeEnum:
			definition.Choices = []string{"a", "b"}
			s.fill("Choices", "a\nb\n")
			fallthrough
		case library.TypeBool:
			s.reach("tab", "Value").Press("right")
			s.look()
		default:
			s.fill("Value", want.value)
		}
		s.fill("Label", "Vee")
		s.fill("Help", "Helps")
		s.reach("tab", "Required").Press("space")
		if want.ValueType != library.TypeText {
			definition.Default = &library.Literal{Text: want.value, Bare: steps >= 4}
			s.fill("Default", want.value)
		}
		s.Press("ctrl+s")
		s.wantValue("v", want.value)
		if diff := cmp.Diff(definition, s.stored("v").Definition); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPassingOverATypeKeepsTheValue(t *testing.T) {
	s := stocked(t).on("retries")
	s.Press("e", "right", "left", "left", "left", "left", "left", "ctrl+s")
	s.wantValue("retries", "3")
	if got := s.stored("retries").Definition.Type; got != library.TypeText {
		t.Errorf("the type is %s", got)
	}
}

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	s := stocked(t)
	s.Press("n")
	s.Type("Bad name")
	s.Press("ctrl+s")
	s.look()
	s.Sees("Not saved", "Bad name")
	s.Press("ctrl+u")
	s.Type("later")
	s.Press("ctrl+s")
	s.Sees("▌ later")
	if !s.stored("later").Unset {
		t.Error("a blank value is not unset")
	}
}

func TestAVariableInUse(t *testing.T) {
	s := stocked(t).on("staging_host")
	if s.Press("d", "down", "enter"); !strings.Contains(s.Notice, "Smoke test") || !strings.Contains(s.Notice, "Deploy preview") {
		t.Errorf("notice = %q", s.Notice)
	}
	s.Press("e")
	s.fill("Help", "Where it runs")
	s.Press("ctrl+s")
	s.Sees("Where it runs")
	s.Press("e", "right", "right", "ctrl+s")
	s.says("Smoke test")
	s.Press("esc", "down", "enter")
	s.on("retries").Press("d", "down", "enter")
	s.Lacks("retries")
}

func TestSecrets(t *testing.T) {
	s := newScene(t)
	s.Press("s")
	s.Type("token")
	s.fill("Value", "first-secret")
	s.look()
	s.says("can read the key file")
	s.Lacks("first-secret")
	s.Press("ctrl+s", "enter")
	s.look()
	s.Sees("Stored · hidden", "blank keeps")
	s.Press("ctrl+s", "e")
	s.fill("Help", "For deploys")
	if s.Press("ctrl+s"); !s.holdsSecret("first-secret") {
		t.Fatal("a blank replacement lost the secret")
	}

	s.must(os.Remove(s.paths.Key))
	s.Run(s.page.Enter())
	s.Sees("needs re-entry")
	s.Press("enter")
	s.Type("second")
	s.Press("ctrl+s")
	s.Sees("Not saved")
	s.Type("-secret")
	s.Lacks("second")
	if s.Press("ctrl+s"); !s.holdsSecret("second-secret") {
		t.Fatal("the secret was not replaced")
	}
	s.Press("u", "down", "enter")
	s.Sees("not set", "For deploys")
}

func TestAKnownSecretInAValueIsNeverDrawn(t *testing.T) {
	s := stocked(t)
	s.setElsewhere("staging_host", "hunter2-hunter2")
	s.Run(s.page.Enter())
	s.on("staging_host")
	for _, key := range []string{"enter", "esc", "e", "esc"} {
		s.Press(key)
		s.Lacks("hunter2")
	}
}

func TestCollections(t *testing.T) {
	s := stocked(t)
	s.Press("c")
	s.Type("Build")
	s.Press("tab", "down", "down", "space", "down", "space")
	s.look()
	s.Press("ctrl+s", "right")
	s.look()
	s.Sees("[Build 2]", "dry_run", "out_dir")
	s.Lacks("retries")
	s.Press("r")
	s.Type("s")
	s.Press("tab", "down", "down", "space", "ctrl+s")
	s.Sees("[Builds 1]")
	s.Press("x", "down", "enter")
	s.Sees("[All 10]", "out_dir")
	s.Lacks("Build")
}

func TestAnOlderFileIsUpgradedOnlyAfterTheWarning(t *testing.T) {
	for _, write := range [][]string{{"m"}, {"enter", "x", "ctrl+s"}, {"n", "a", "ctrl+s"}, {"d", "down", "enter"}} {
		for _, agree := range []bool{false, true} {
			s := newScene(t, "variables-v1")
			s.Sees("Enable shared variables")
			s.Press(write...)
			s.says(library.UpgradeWarning)
			if agree {
				s.Press("down")
			}
			if s.Press("enter"); s.load().NeedsUpgrade() == agree {
				t.Errorf("%v, agreed %v:\n%s", write, agree, s.Screen())
			}
		}
	}
}

func TestAStoreThatCannotBeWrittenSaysWhy(t *testing.T) {
	for content, why := range map[string]string{
		`{"version": 4, "varia`: "is damaged",
		`{"version": 9}`:        "newer program",
		`{"version": 4, "variables": [], "collections": [], "identities": [], "extra": 1}`: "read-only",
	} {
		s := newScene(t)
		s.must(os.WriteFile(s.paths.Variables, []byte(content), 0o600))
		s.Run(s.page.Enter())
		s.says(why)
		if s.Press("n"); len(s.Dialogs) > 0 || !strings.Contains(s.Notice, why) {
			t.Errorf("notice = %q, with %d dialogs", s.Notice, len(s.Dialogs))
		}
	}
}

func TestTheMouse(t *testing.T) {
	s := stocked(t)
	click := func(x, y int) { s.Send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}) }
	click(12, 0)
	s.Sees("[Staging 3]")
	click(5, 3)
	click(5, 3)
	click(5, 4)
	s.Press("ctrl+s")
	s.wantValue("stage", "dev")
}

func TestItFitsAnyRoom(t *testing.T) {
	for _, presses := range [][]string{{}, {"enter"}, {"pgdown", "up", "enter"}, {"e"}, {"n", "ctrl+s"}, {"c"}} {
		s := stocked(t)
		s.Press(presses...)
		for _, s.Width = range []int{5, 24, 40, 160} {
			for s.Height = range 22 {
				s.Screen()
			}
		}
	}
}
