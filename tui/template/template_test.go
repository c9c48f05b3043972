package template_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/template"
	"battlelab/vault"
)

const secret = "hunter2-hunter2"

// scene is an editor on a temporary home, in the room that an 80x24 screen leaves it.
type scene struct {
	*panetest.Driver
	t       testing.TB
	options template.Options
	library *library.Library
	saved   library.Template
}

func newScene(t testing.TB) *scene {
	paths, err := store.Under(t.TempDir())
	s := &scene{Driver: panetest.New(t), t: t, library: library.Open(paths)}
	s.must(err)
	s.Width, s.Height = 74, 19
	redactor := redact.New()
	redactor.Add(secret)
	s.options = template.Options{Library: s.library, Paths: paths, Show: redactor.Text, Saved: func(saved library.Template) tea.Cmd {
		s.saved = saved
		return nil
	}}
	return s
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) wide() *scene {
	s.Width, s.Height = 150, 40
	return s
}

func (s *scene) edit(t library.Template) *scene {
	s.Run(template.Edit(s, s.options, t))
	return s
}

func (s *scene) store(t library.Template) library.Template {
	s.t.Helper()
	stored, err := s.library.SaveTemplate(t)
	s.must(err)
	return stored
}

func (s *scene) tab(times int) {
	for range times {
		s.Press("tab")
	}
}

func (s *scene) write(name, content string) {
	s.must(os.WriteFile(filepath.Join(s.options.Paths.Home, name), []byte(content), 0o700))
}

func (s *scene) wantFields(want ...library.Field) {
	s.t.Helper()
	if diff := cmp.Diff(want, s.saved.Fields); diff != "" {
		s.t.Fatalf("%s\n%s", diff, s.Screen())
	}
}

func own(name string) library.Field {
	return library.Field{Name: name, Label: name, Source: library.FromTemplate, Kind: library.KindText}
}

func TestWritingATemplateByKeyAlone(t *testing.T) {
	s := newScene(t).edit(library.Template{})
	s.Sees("Name", "Instructions", "Add a field", "[ Save ]")
	for _, typed := range []string{"Review", "A careful look", "#git, code", "Review {{pr}}"} {
		s.Type(typed)
		s.Press("enter")
	}
	s.Type("Be kind.")
	s.Sees("sent as written: {{pr}}", "ctrl+l declares")
	s.Press("ctrl+l")
	s.Lacks("sent as written")
	s.Press("tab", "enter", "enter", "enter", "enter", "enter")
	s.Type("#42")
	s.Press("ctrl+o")
	s.Sees("What the agent receives", "Review #42\nBe kind.")
	s.Press("esc", "esc", "tab", "tab", "enter")
	if got := fmt.Sprint(s.saved.Name, s.saved.Tags, s.saved.Body); got != "Review[git code]Review {{pr}}\nBe kind." || len(s.Dialogs) > 0 {
		t.Fatalf("saved %q\n%s", got, s.Screen())
	}
	want := own("pr")
	want.Required, want.Default = true, "#42"
	s.wantFields(want)
}

func TestEachSaveKey(t *testing.T) {
	for _, key := range []string{"ctrl+s", "ctrl+enter", "super+enter"} {
		s := newScene(t).edit(library.Template{Body: "From the composer"})
		s.Type("Kept")
		if s.Press(key); s.saved.ID != "kept" {
			t.Errorf("%s saved %+v", key, s.saved)
		}
	}
}

func TestFieldsAreAddedMovedAndRemoved(t *testing.T) {
	s := newScene(t).edit(library.Template{Name: "T", Body: "x", Fields: []library.Field{own("a"), own("b"), own("c")}})
	s.tab(4)
	s.Press("shift+down", "down", "delete", "enter", "esc")
	s.Lacks("no name")
	s.Press("enter")
	s.Type("d")
	s.Press("esc", "shift+up", "shift+up", "shift+up", "ctrl+s")
	s.wantFields(own("d"), own("b"), own("a"))
}

func TestDeclaringStopsAtTheLimit(t *testing.T) {
	var body strings.Builder
	for i := range 500 {
		fmt.Fprintf(&body, "{{f%d}} ", i)
	}
	s := newScene(t).edit(library.Template{Name: "T", Body: body.String()})
	s.Press("ctrl+l")
	s.Sees("sent as written: {{f12}}")
	if !strings.Contains(s.Notice, "at most 12 fields") {
		t.Errorf("the notice is %q", s.Notice)
	}
}

func TestLibraryFieldsShowTheirVariableAndHideSecrets(t *testing.T) {
	s := newScene(t).wide()
	for _, edit := range []library.VariableEdit{
		{Name: "host", Value: new("db.example")},
		{Name: "token", Kind: library.KindSecret, Secret: new(vault.NewSecret(secret))},
	} {
		_, err := s.library.SaveVariable(edit)
		s.must(err)
	}
	host := own("host")
	host.Default = "localhost"
	s.edit(library.Template{Name: "T", Body: "{{host}} {{token}}", Fields: []library.Field{host}})
	s.Press("ctrl+l")
	s.Sees("from library: Stored · hidden", "localhost [secret: token]")
	s.tab(4)
	s.Press("enter", "tab", "tab", "right")
	s.Sees("Value  from library", "db.example [secret: token]")
	s.Lacks("Default", "localhost", secret)
	s.Press("left")
	s.Sees("localhost [secret: token]")
	s.Press("right", "ctrl+s")
	s.wantFields(
		library.Field{Name: "host", Label: "host", Source: library.FromLibrary, Kind: library.KindText},
		library.Field{Name: "token", Label: "token", Source: library.FromLibrary, Kind: library.KindSecret},
	)
}

func TestASecretInTheTextIsNotDrawn(t *testing.T) {
	field := own("a")
	field.Default = secret
	s := newScene(t).wide().edit(library.Template{Name: secret, Body: "log in with " + secret + " now", Fields: []library.Field{field}})
	s.Sees("log in with [hidden] now", "log in with [secret] now")
	s.Lacks("hunter")
	if s.Press("ctrl+g"); !strings.Contains(s.Notice, "never written to a file") {
		t.Errorf("the notice is %q", s.Notice)
	}
	s.tab(4)
	s.Press("enter")
	s.Lacks("hunter")
}

func TestARefusalNamesTheRuleAndGoesToThePlace(t *testing.T) {
	absent := own("absent")
	absent.Source = library.FromLibrary
	for _, c := range []struct {
		draft       library.Template
		rule, place string
	}{
		{library.Template{Body: "x"}, "name is blank", "▌ Name"},
		{library.Template{Name: "T", Description: strings.Repeat("é", 301), Body: "x"}, "limit of 300", "▌ Description"},
		{library.Template{Name: "T", Tags: []string{"ok", "Not"}, Body: "x"}, "tag 2", "▌ Tags"},
		{library.Template{Name: "T", Body: "a\ab"}, "U+0007", "▌ Instructions"},
		{library.Template{Name: "T", Body: strings.Repeat("x", 100_001)}, "limit of 100000", "▌ Instructions"},
		{library.Template{Name: "T", Body: "x", Fields: []library.Field{own("a"), own("a")}}, "repeated", "Field 2 of 2"},
		{library.Template{Name: "T", Body: "x", Fields: []library.Field{absent}}, "absent", "No variable has this name"},
	} {
		s := newScene(t).edit(c.draft)
		s.Press("shift+tab", "ctrl+o", "ctrl+s")
		s.Sees("Not saved", c.rule, c.place)
		s.Type("y")
		s.Lacks("Not saved")
	}
}

func TestImagesByPathAndClipboard(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	s := newScene(t).wide().edit(library.Template{Name: "T", Body: "x"})
	s.write("my shot.png", png)
	s.write("last.png", png)
	s.write("wl-paste", "#!/bin/sh\nprintf '\\211PNG\\r\\n\\032\\n'")
	t.Setenv("PATH", s.options.Paths.Home)
	s.Press("ctrl+v")
	s.tab(5)
	s.Type("~/nothing.png")
	s.Press("enter")
	s.Sees(`cannot attach "~/nothing.png"`)
	s.Press("ctrl+u")
	s.Send(tea.PasteMsg{Content: `'~/my shot.png' `})
	s.Press("enter")
	s.Sees("- clipboard.png", "- my shot.png")
	s.Press("up", "up", "delete")
	s.Type("~/last.png")
	s.Press("ctrl+s")
	if got := s.saved.Images; len(got) != 2 || got[0].Name != "my shot.png" || filepath.Dir(got[1].Path) != s.options.Paths.Uploads {
		t.Fatalf("saved %+v\n%s", got, s.Screen())
	}
}

func TestAChangeElsewhere(t *testing.T) {
	for want, answer := range map[string][]string{"Theirs!": {"down", "enter"}, "Old mine": {"down", "down", "enter"}} {
		s := newScene(t)
		theirs := s.store(library.Template{Name: "Old", Body: "x"})
		s.edit(theirs).Type(" mine")
		theirs.Name = "Theirs"
		s.store(theirs)
		s.Press("ctrl+s")
		s.Sees("Reload theirs", "Overwrite with yours")
		s.Press("enter")
		s.Sees("Old mine")
		s.Press("ctrl+s")
		if s.Press(answer...); len(s.Dialogs) > 0 {
			s.Type("!")
			s.Press("ctrl+s")
		}
		if s.saved.Name != want || s.saved.ID != theirs.ID {
			t.Errorf("saved %+v, want %q", s.saved, want)
		}
	}
}

func TestADeletionElsewhereLosesNothing(t *testing.T) {
	s := newScene(t)
	stored := s.store(library.Template{Name: "Old", Body: "x"})
	s.edit(stored).must(s.library.DeleteTemplate(stored))
	s.Press("ctrl+s")
	s.Sees("deleted elsewhere")
	if s.Press("down", "enter"); s.saved.Name != "Old" {
		t.Errorf("saved %+v", s.saved)
	}
}

func TestLeavingAsksOnlyAboutChanges(t *testing.T) {
	s := newScene(t).edit(library.Template{Body: "x"})
	s.Type("a")
	s.Press("esc", "enter", "backspace", "esc")
	if len(s.Dialogs) > 0 {
		t.Fatalf("still open:\n%s", s.Screen())
	}
	openAtLeaving := -1
	s.edit(library.Template{}).Type("a")
	s.Run(pane.Leave(s.Dialogs[0], func() tea.Cmd { openAtLeaving = len(s.Dialogs); return nil }))
	s.Sees("Keep editing", "Discard and leave")
	if s.Press("down", "enter"); openAtLeaving != 0 {
		t.Errorf("%d dialogs were open on leaving", openAtLeaving)
	}
}

func TestTheMouseOpensAFieldAndSaves(t *testing.T) {
	s := newScene(t).edit(library.Template{Name: "T", Body: "x", Fields: []library.Field{own("first"), own("second")}})
	for _, target := range []string{"second", "Secret", "[ Done ]", "[ Save ]"} {
		s.Sees(target)
		before, _, _ := strings.Cut(s.Screen(), target)
		lines := strings.Split(before, "\n")
		s.Send(tea.MouseClickMsg{X: len([]rune(lines[len(lines)-1])), Y: len(lines) - 1, Button: tea.MouseLeft})
	}
	second := own("second")
	second.Kind = library.KindSecret
	s.wantFields(own("first"), second)
}

func TestItFitsAnyRoom(t *testing.T) {
	s := newScene(t).edit(library.Template{Body: strings.Repeat("漢字 {{a}} {{b}}\n", 50), Fields: []library.Field{own("a")}})
	for key := range strings.FieldsSeq("ctrl+s tab tab tab tab enter tab tab tab tab esc tab tab ctrl+o pgdown") {
		for _, room := range [][2]int{{24, 3}, {40, 7}, {96, 5}, {170, 45}, {74, 19}} {
			s.Width, s.Height = room[0], room[1]
			s.Screen()
		}
		s.Press(key)
	}
	s.Sees("↑pgup")
}

func BenchmarkTypingInAFullBody(b *testing.B) {
	line := "Look closely at {{target}} and say what you find there, in as few words as will do.\n"
	s := newScene(b).wide().edit(library.Template{Body: strings.Repeat(line, library.MaxText/len(line)), Fields: []library.Field{own("target")}})
	s.tab(3)
	presses := []tea.Msg{panetest.Key("x"), panetest.Key("backspace")}
	for i := 0; b.Loop(); i++ {
		pane.Dispatch(s, s.Dialogs[0], presses[i%2])
		s.Dialogs[0].View(s.Width, s.Height)
	}
}
