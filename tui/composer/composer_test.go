package composer

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/store"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

// bench is a composer whose messages are collected. Its project folder is also its home.
type bench struct {
	*panetest.Driver
	*Composer
	t       testing.TB
	dir     string
	sent    []string
	refusal error
}

func newBench(t testing.TB, files ...string) *bench {
	b := &bench{Driver: panetest.New(t), t: t, dir: t.TempDir()}
	t.Setenv("HOME", b.dir)
	b.create(files...)
	b.Composer = New(b.Driver, Options{
		Placeholder: func() string { return "Message the agent" },
		Dir:         b.dir,
		Paths:       store.Paths{Home: b.dir},
		Send:        b.send,
		AttachFile: func(path string) (transcript.Image, error) {
			if strings.Contains(filepath.Base(path), "broken") {
				return transcript.Image{}, errors.New("broken.png is not an image")
			}
			return transcript.Image{Name: filepath.Base(path), Path: path}, nil
		},
		AttachData: func(name string, _ []byte) (transcript.Image, error) { return transcript.Image{Name: name}, nil },
	})
	b.Pane = b.Composer
	return b
}

func (b *bench) create(files ...string) {
	for _, name := range files {
		path := filepath.Join(b.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			b.t.Fatal(err)
		}
	}
}

func describe(draft Draft) string {
	for _, image := range draft.Images {
		draft.Text += "<" + image.Name + ">"
	}
	return draft.Text
}

func (b *bench) send(draft Draft) (tea.Cmd, error) {
	if b.refusal == nil {
		b.sent = append(b.sent, describe(draft))
	}
	return nil, b.refusal
}

func (b *bench) paste(text string) { b.Send(tea.PasteMsg{Content: text}) }

func (b *bench) say(text string) {
	b.Type(text)
	b.Press("enter")
}

// start handles a message but leaves its work off the event loop for the test to run.
func (b *bench) start(msg tea.Msg) tea.Cmd { return pane.Dispatch(b.Driver, b.Composer, msg) }

func (b *bench) wantSent(want ...string) {
	b.t.Helper()
	if diff := cmp.Diff(want, b.sent); diff != "" {
		b.t.Fatalf("sent (-want +got):\n%s", diff)
	}
}

func (b *bench) wantDraft(want string) {
	b.t.Helper()
	if got := describe(b.Draft()); got != want {
		b.t.Fatalf("the draft is %q, want %q", got, want)
	}
}

func (b *bench) wantNotice(part string) {
	b.t.Helper()
	if !strings.Contains(b.Notice, part) {
		b.t.Fatalf("the notice is %q, want it to hold %q", b.Notice, part)
	}
}

func TestEnterSendsAtOnceAndOtherKeysAddLines(t *testing.T) {
	b := newBench(t)
	b.Sees("› Message the agent")
	b.Press("enter", "a", "ctrl+j", "b", "shift+enter", "c", "alt+enter", `\`, "enter")
	b.paste("d\r")
	b.wantSent()
	if got := b.Composer.Height(80, 10); got != 6 {
		t.Errorf("height is %d, want 6", got)
	}
	b.start(panetest.Key("enter"))
	b.wantSent("a\nb\nc\n\nd\n")
	b.wantDraft("")
}

func TestARefusedDraftStays(t *testing.T) {
	b := newBench(t)
	b.refusal = errors.New("the agent has stopped")
	b.say("hello")
	b.wantNotice("has stopped")
	b.wantDraft("hello")
	b.refusal = nil
	b.Press("up", "enter")
	b.wantSent("hello")
}

func TestTheWorkbenchKeepsItsKeys(t *testing.T) {
	b := newBench(t)
	b.Insert(Draft{Text: "text", Images: []transcript.Image{{Name: "a.png"}}})
	b.paste(strings.Repeat("line\n", 20))
	for name := range strings.FieldsSeq(`esc ctrl+c tab shift+tab pgup pgdown ctrl+o ctrl+r ctrl+t ctrl+p ctrl+q ctrl+\`) {
		if binding, ok := keys.Find(b.Bindings(), panetest.Key(name)); ok {
			t.Errorf("%s is taken by %s", name, binding.ID)
		}
	}
}

func TestHistoryKeepsTheUnsentDraft(t *testing.T) {
	b := newBench(t)
	b.say("one")
	b.paste("two\nlines")
	b.Press("enter")
	b.Insert(Draft{Text: "unsent", Images: []transcript.Image{{Name: "a.png"}}})
	b.Press("up", "up", "!")
	b.wantDraft("two!\nlines")
	b.Press("up", "up")
	b.wantDraft("one")
	b.options.History.Add("from another session")
	b.Press("down")
	b.wantDraft("two!\nlines")
	b.Press("down", "down", "down")
	b.wantDraft("unsent<a.png>")

	b.refusal = errors.New("no")
	b.Press("up", "enter", "down")
	b.wantDraft("unsent<a.png>")

	b.refusal = nil
	b.Press("up", "enter")
	b.wantSent("one", "two\nlines", "from another session")
	b.wantDraft("")
	b.Press("ctrl+_")
	b.wantDraft("unsent<a.png>")
}

func TestClearCanBeUndone(t *testing.T) {
	b := newBench(t)
	b.Insert(Draft{Text: "look", Images: []transcript.Image{{Name: "a.png"}}})
	b.Clear()
	if !b.Empty() {
		t.Fatal("the draft is not empty")
	}
	b.Clear()
	b.Press("ctrl+_")
	b.wantDraft("look<a.png>")
	b.Press("alt+/")
	b.wantDraft("")
}

func TestALargePasteFoldsAndIsSentWhole(t *testing.T) {
	b := newBench(t, "shot.png")
	b.Type("see ")
	b.paste(strings.Repeat("\tshot.png\r\n", 12_000))
	b.Sees("› see [Pasted 12000 lines]")
	b.Press("ctrl+l")
	b.Lacks("Pasted")
	b.Press("ctrl+_", "ctrl+j", "x", "enter")
	b.wantSent("see " + strings.Repeat("\tshot.png\n", 12_000) + "\nx")

	b.paste(strings.Repeat("x", 1_000_001))
	b.wantNotice("limit")
	b.wantDraft("")
}

func TestMouseReportsStayOutOfTheDraft(t *testing.T) {
	b := newBench(t)
	b.Type("hi[<65;10;5M[<65;10;5M there")
	b.wantDraft("hi there")
}

func TestAClickAllowsForThePromptAndTheChips(t *testing.T) {
	b := newBench(t)
	b.Insert(Draft{Text: "one\ntwo", Images: []transcript.Image{{Name: "a.png"}}})
	b.Send(tea.MouseClickMsg{X: 3, Y: 1, Button: tea.MouseLeft})
	if cursor := *b.View(80, 5).Cursor; cursor != (tea.Position{X: 3, Y: 1}) {
		t.Errorf("the cursor is at %v", cursor)
	}
	b.Type("-")
	b.wantDraft("o-ne\ntwo<a.png>")
	for b.Width = 0; b.Width < 20; b.Width++ {
		for b.Driver.Height = 0; b.Driver.Height < 4; b.Driver.Height++ {
			b.Screen()
		}
	}
}

func BenchmarkKeyInALargeDraft(b *testing.B) {
	c := newBench(b)
	c.Insert(Draft{Text: strings.Repeat("a line.\n", 12_500)})
	presses := []tea.Msg{panetest.Key("x"), panetest.Key("backspace")}
	for i := 0; b.Loop(); i++ {
		c.start(presses[i%2])
		c.View(160, c.Composer.Height(160, 12))
	}
}
