package picker_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/picker"
)

// scene is a picker on a temporary home, with a clock that moves only when told to.
type scene struct {
	*panetest.Driver
	t              testing.TB
	paths          store.Paths
	options        picker.Options
	now            time.Time
	sent, inserted []string
}

// newScene starts from the library's own fixtures.
func newScene(t testing.TB) *scene {
	paths, err := store.Under(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{Driver: panetest.New(t), t: t, paths: paths, now: time.Unix(1e9, 0)}
	s.Width, s.Height = 74, 18
	s.options = picker.Options{
		Library: library.Open(paths),
		Targets: []picker.Target{{ID: "checkout", Title: "Fix checkout", Project: "shop"}, {ID: "orders", Title: "Migrate orders"}, {ID: "docs", Title: "Write docs"}},
		Session: "checkout",
		Show:    strings.NewReplacer("hunter2-hunter2", "[secret]").Replace,
		Send:    func(_ string, m library.Message) error { s.sent = append(s.sent, m.Text); return nil },
		Insert:  func(m library.Message) { s.inserted = append(s.inserted, m.Text) },
		Now:     func() time.Time { return s.now },
	}
	for path, fixture := range map[string]string{paths.Templates: "templates-v3", paths.Variables: "variables-v4", paths.Key: "variables-v4"} {
		content, err := os.ReadFile(filepath.Join("..", "..", "store", "library", "testdata", fixture, filepath.Base(path)))
		s.must(err)
		s.write(path, strings.ReplaceAll(string(content), "/home/example", paths.Home))
	}
	return s
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) write(path, content string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(content), 0o600))
}

// only replaces the templates with one.
func (s *scene) only(body string, fields ...library.Field) *scene {
	record, err := json.Marshal(library.Template{ID: "only", Name: "Only", Body: body, Fields: fields})
	s.must(err)
	s.write(s.paths.Templates, fmt.Sprintf(`{"version": 3, "templates": [%s]}`, record))
	return s
}

func (s *scene) open() *scene {
	s.Run(picker.Open(s, s.options))
	return s
}

// pick selects the first match, and pauses as a person would.
func (s *scene) pick(query string) *scene {
	s.Type(query)
	s.Press("enter")
	return s.pause()
}

func (s *scene) wantSent(texts ...string) {
	s.t.Helper()
	if diff := cmp.Diff(texts, s.sent); diff != "" {
		s.t.Fatalf("sent: %s\n%s", diff, s.Screen())
	}
	if len(texts) > 0 && len(s.Dialogs) > 0 {
		s.t.Fatal("the picker is still open")
	}
}

// says is like Sees, for text that may be wrapped.
func (s *scene) says(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(s.Screen()), " "), text) {
			s.t.Fatalf("%q is not in\n%s", text, s.Screen())
		}
	}
}

const standUp = "List what you finished, what is next & what blocks you."

func TestSearchFillAndSend(t *testing.T) {
	for _, size := range [][2]int{{74, 18}, {120, 30}} {
		s := newScene(t).open()
		s.Width, s.Height = size[0], size[1]
		t.Log("\n" + s.Screen())
		s.Sees("▌ Deploy preview", "Stand-up", "#review #git", "Deploy {{branch}}")
		s.Type("GIT")
		s.Lacks("Deploy", "Stand-up")
		s.pick("")
		t.Log("\n" + s.Screen())
		s.Sees("Pull request *", "correctness", "What will be sent", "Review {{pr}} with", "Pull request needs a value")
		s.Press("enter")
		s.wantSent()
		if s.Notice != "Pull request needs a value" {
			t.Errorf("notice = %q", s.Notice)
		}

		s.Type("#42")
		s.Press("tab", "tab")
		s.Type("one")
		s.Press("ctrl+j")
		s.Type("two")
		t.Log("\n" + s.Screen())
		s.Sees("Review #42 with a focus on correctness.", "› Send to Fix checkout")
		s.Press("enter")
		s.wantSent("Review #42 with a focus on correctness.\none\ntwo\nLeave {{unknown}} as it is.")
	}
}

func TestNothingMatches(t *testing.T) {
	s := newScene(t).open().pick("zzz")
	s.Sees("No template matches")
	s.Press("ctrl+u")
	s.Sees("Stand-up")
}

func TestEnterVisitsTheFieldsThatNeedIt(t *testing.T) {
	s := newScene(t).only("{{a}} {{b}} {{c}}",
		library.Field{Name: "a", Required: true}, library.Field{Name: "b", Default: "2"}, library.Field{Name: "c", Required: true},
	).open().pick("")
	s.Press("enter")
	s.Type("3")
	s.Press("enter")
	s.Type("1")
	s.wantSent()
	s.Press("enter")
	s.wantSent("1 2 3")
}

func TestADoublePressDoesNotSend(t *testing.T) {
	s := newScene(t).open()
	s.Type("stand")
	for range 10 {
		s.Press("enter")
		s.now = s.now.Add(299 * time.Millisecond)
	}
	s.wantSent()
	s.now = s.now.Add(time.Millisecond)
	s.Press("enter")
	s.wantSent(standUp)

	for _, between := range []string{"tab", "left", "pgdown"} {
		s := newScene(t).open()
		s.Type("smoke")
		s.Press("enter", between, "enter")
		s.wantSent("Against staging.example.test run:\ncd repo\nnpm test")
	}
}

func TestKeysTypedWhileLoadingAreKept(t *testing.T) {
	s := newScene(t)
	read := picker.Open(s, s.options)
	s.Type("reviex")
	s.Sees("reviex", "Reading the library")
	s.Press("backspace", "down", "enter")
	s.Send(tea.PasteMsg{Content: "#7"})
	s.Press("enter", "enter")
	s.Run(read)
	s.wantSent("Review #7 with a focus on correctness.\n\nLeave {{unknown}} as it is.")
}

func TestClosingWhileLoadingSendsNothing(t *testing.T) {
	s := newScene(t)
	read := picker.Open(s, s.options)
	s.Type("stand")
	s.Press("enter", "left", "enter", "esc")
	s.Run(read)
	s.wantSent()
}

func TestLibraryFields(t *testing.T) {
	var fields []library.Field
	for _, name := range []string{"staging_host", "stage", "dry_run"} {
		fields = append(fields, library.Field{Name: name, Source: library.FromLibrary})
	}
	s := newScene(t).only("{{staging_host}} {{stage}} {{dry_run}}", fields...).open().pick("")
	s.Sees("staging_host  from library", "(•) qa", "staging.example.test qa true")
	s.Type(":80")
	s.Press("down", "right", "down", "right", "enter")
	s.wantSent("staging.example.test:80 prod false")
	s.open().pick("").Sees("staging.example.test qa true")
}

func TestWhatCannotGoSaysWhy(t *testing.T) {
	for reason, field := range map[string]library.Field{
		`field "db_password"`:  {Name: "db_password", Source: library.FromLibrary},
		"The message is empty": {Name: "blank"},
	} {
		s := newScene(t).only("{{"+field.Name+"}}", field).open().pick("")
		s.Press("enter", "ctrl+o")
		s.says(reason)
		s.wantSent()
		if len(s.inserted) > 0 {
			t.Errorf("inserted %q", s.inserted)
		}
	}
	s := newScene(t)
	s.options.Targets, s.options.Insert = nil, nil
	s.open().pick("stand").Press("enter", "ctrl+o")
	s.Sees("No session is open")
}

func TestInsert(t *testing.T) {
	s := newScene(t).open().pick("stand")
	s.Press("ctrl+o")
	s.wantSent()
	if len(s.Dialogs) > 0 || len(s.inserted) != 1 || s.inserted[0] != standUp {
		t.Errorf("inserted %q, with %d dialogs open", s.inserted, len(s.Dialogs))
	}
}

func TestAFailedSendKeepsTheForm(t *testing.T) {
	s := newScene(t)
	s.options.Send = func(string, library.Message) error { return errors.New("the session has ended") }
	s.open().pick("git").Type("#42")
	s.Press("enter")
	s.Sees("Not sent: the session has ended", "Review #42")
}

func TestEscGoesBackThenCloses(t *testing.T) {
	s := newScene(t).open().pick("git")
	s.Type("#42")
	s.Press("esc")
	s.Sees("› git")
	s.pick("").Sees("Review #42")
	s.Press("esc", "esc")
	if len(s.Dialogs) > 0 {
		t.Error("the picker is still open")
	}
}

func TestLibrariesWithNothingToOffer(t *testing.T) {
	for content, says := range map[string][]string{
		`{"version": 3, "templates": []}`: {"No templates yet", `ctrl+\ 2 for the Library page`, "~/.config/agent-sessions/templates.json"},
		`{"version": 3, "templ`:           {"is damaged", "restore a backup"},
		`{"version": 9}`:                  {"from a newer program", "update battlelab"},
	} {
		s := newScene(t)
		s.write(s.paths.Templates, content)
		s.open().pick("").says(says...)
		t.Log("\n" + s.Screen())
	}
	s := newScene(t)
	s.must(errors.Join(os.Remove(s.paths.Templates), os.Mkdir(s.paths.Templates, 0o700)))
	s.open().says("cannot read", "not a regular file")
}

func TestADamagedLibraryOffersItsGoodTemplates(t *testing.T) {
	s := newScene(t)
	s.write(s.paths.Templates, `{"version": 3, "templates": [7, {"id": "a", "name": "A", "body": "fine", "created_at": 1, "updated_at": 1}]}`)
	s.open().says("template 1 is left out")
	s.pick("").Press("enter")
	s.wantSent("fine")
}

func TestKnownSecretsAreSentButNeverDrawn(t *testing.T) {
	const secret = "hunter2-hunter2"
	s := newScene(t).only(secret+" {{a}}", library.Field{Name: "a", Label: secret, Default: secret})
	s.options.Targets[0].Title = secret
	s.open().Lacks("hunter2")
	s.pick("").Lacks("hunter2")
	s.Press("enter")
	s.wantSent(secret + " " + secret)
}

func longBody() string {
	var body strings.Builder
	for i := 0; body.Len() < 99_000; i++ {
		fmt.Fprintf(&body, "word%d 日本語 ", i)
	}
	return "{{a}} " + body.String() + "THE END"
}

func TestThePreviewScrolls(t *testing.T) {
	s := newScene(t).only(longBody(), library.Field{Name: "a"}).open().pick("")
	s.Sees("word0 ", "↓pgdown")
	s.Send(tea.MouseWheelMsg{Y: 10, Button: tea.MouseWheelDown})
	s.Lacks("word0 ")
	for range 200 {
		s.Press("pgdown")
	}
	s.Sees("THE END", "↑pgup")
	s.Press("pgup")
	s.Lacks("THE END")
}

func TestAClickSelects(t *testing.T) {
	s := newScene(t).open()
	s.Send(tea.MouseClickMsg{X: 4, Y: 5, Button: tea.MouseLeft})
	s.Press("enter")
	s.wantSent(standUp)
}

func TestItFitsAnyRoom(t *testing.T) {
	for _, s := range []*scene{newScene(t).open(), newScene(t).open().pick("deploy"), newScene(t).open().pick("stand")} {
		for _, s.Width = range []int{1, 2, 5, 40, 96} {
			for s.Height = range 20 {
				s.Screen()
			}
		}
	}
}

func BenchmarkTypingBesideALongPreview(b *testing.B) {
	s := newScene(b).only(longBody(), library.Field{Name: "a"}).open().pick("")
	dialog, presses := s.Dialogs[0], []tea.KeyPressMsg{panetest.Key("x"), panetest.Key("backspace")}
	for i := 0; b.Loop(); i++ {
		pane.Dispatch(s, dialog, presses[i%2])
		dialog.View(120, 30)
	}
}
