package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func recordedScreen(t *testing.T, text string) (want string, s screen) {
	t.Helper()
	lines := strings.Split(text, "\n")
	head := strings.SplitN(lines[0], "|", 3)
	var cursor string
	if _, err := fmt.Sscan(head[1], &s.x, &s.y, &cursor); err != nil {
		t.Fatal(err)
	}
	s.lines, s.title, s.hidden, s.bracketed = lines[1:], head[2], cursor == "hidden", true
	// The recordings have no colours. The only ones needed are those of OpenCode's choices that are not selected.
	s.faint = func(_, y int) bool { return strings.Contains(s.row(y), "Allow always") }
	return head[0], s
}

func TestRecordedScreens(t *testing.T) {
	for _, h := range []Harness{opencode, gemini, qwen} {
		archive, err := os.ReadFile("testdata/screens/" + h.ID + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range strings.Split(string(archive), "\n-- ")[1:] {
			name, text, _ := strings.Cut(entry, " --\n")
			t.Run(h.ID+"/"+name, func(t *testing.T) {
				want, s := recordedScreen(t, text)
				sight := h.ui.read(s)
				got := sight.State.String()
				if sight.HalfTyped {
					got += " typed"
				}
				if sight.Permission && strings.Contains(sight.Asked, "touch made.txt") {
					got += " permission"
				}
				if got != want || sight.Permission != strings.HasSuffix(want, "permission") {
					t.Errorf("read as %+v, want %s\n%s", sight, want, text)
				}
				if s.bracketed = false; h.ui.read(s).State == ConsoleIdle {
					t.Error("idle before it takes pastes")
				}
				// A screen can be looked at while it is half drawn.
				for s.bracketed = true; len(s.lines) > 0; {
					if s.lines = s.lines[:len(s.lines)-1]; h.ui.read(s).State == ConsoleIdle && sight.State != ConsoleIdle {
						t.Errorf("idle with only %d rows drawn", len(s.lines))
					}
				}
			})
		}
	}
}

func TestQwensSuggestionIsNotADraft(t *testing.T) {
	for _, grey := range []bool{true, false} {
		s := screen{lines: []string{"────", "> run the tests", "────"}, x: 2, y: 1, title: "Qwen - project", bracketed: true}
		s.faint = func(int, int) bool { return grey }
		if sight := qwenRead(s); sight.State != ConsoleIdle || sight.HalfTyped == grey {
			t.Errorf("grey is %v: %+v", grey, sight)
		}
	}
}

func TestFlagsComeFromTheACPRoutesNames(t *testing.T) {
	for _, c := range []struct {
		ui   ui
		seat Seat
		want []string
	}{
		{geminiUI, Seat{Conversation: "c", Mode: "autoEdit"}, []string{"--resume=c", "--approval-mode=auto_edit"}},
		{qwenUI, Seat{Conversation: "c", Model: "coder(openai)", Mode: "plan"}, []string{"--resume=c", "--model=coder", "--approval-mode=plan"}},
		{opencodeUI, Seat{Conversation: "c", Model: "a/b", Mode: "plan"}, []string{"--session=c", "--model=a/b", "--agent=plan"}},
		{geminiUI, Seat{Mode: "unheard of"}, nil},
		{qwenUI, Seat{Mode: "unheard of"}, nil},
	} {
		o := &opening{Seat: c.seat}
		if err := c.ui.open(t.Context(), o); !slices.Equal(o.args, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%+v gave %q, %v", c.seat, o.args, err)
		}
	}
}

func TestOnlyAMentionThatGeminiWouldGuessAtIsEscaped(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "Hello.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"ask @hel, then p@llo": `ask \@hel, then p\@llo`,
		"read @Hello.txt.":     "read @Hello.txt.",
		`me@example.org \@hel`: `me@example.org \@hel`,
	} {
		if got := escapeLooseMentions(text, dir); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestOpenCodesLogTellsOurConversationFromOthers(t *testing.T) {
	log := opencodeLog{path: filepath.Join(t.TempDir(), "log"), settings: "/a/.//b.json"}
	var text string
	for _, step := range []struct{ line, want string }{
		{"run=them message=loading path=/a/b.json", ""},
		{"run=us message=loading path=/a/.//b.json", ""},
		{"run=nested message=loading path=/a/.//b.json", ""},
		{"run=them message=created id=ses_0 parentID=undefined", ""},
		{"run=us message=created id=ses_1 parentID=undefined", "ses_1"},
		{"run=us message=created id=ses_2 parentID=ses_1 title=t", "ses_1"},
		{"run=us message=loop session.id=ses_2 step=0", "ses_1"},
		{"run=nested message=loop session.id=ses_3 step=0", "ses_1"},
		{"run=us message=loop session.id=ses_4 step=0", "ses_4"},
	} {
		text += "timestamp=now level=INFO " + step.line + "\n"
		if err := os.WriteFile(log.path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := log.conversation(); got != step.want {
			t.Errorf("after %q it is %q, want %q", step.line, got, step.want)
		}
	}
}
