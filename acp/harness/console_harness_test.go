//go:build harness

package harness

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

// habits holds what a user does differently in each harness.
var habits = map[string]struct {
	// mode asks before acting; fresh begins a new conversation; menu opens a picker.
	mode, fresh, menu string
}{
	"claude":   {"default", "/clear", "/model"},
	"codex":    {"read-only", "/new", "/model"},
	"opencode": {"", "/new", "/models"},
	"gemini":   {"default", "/clear", "/model"},
	"qwen":     {"default", "/clear", "/model"},
}

// live is a real harness's own interface.
type live struct {
	seated
	rig     *rig.Rig
	harness Harness
}

func openLive(t testing.TB, r *rig.Rig, name, conversation string) live {
	t.Helper()
	h, _ := tested.Find(name)
	l := live{seat(t, h, Launch{Dir: r.Project, Env: r.Env}, Seat{Conversation: conversation, Mode: habits[name].mode}), r, h}
	l.untilIn(ConsoleIdle)
	return l
}

func eachConsole(t *testing.T, test func(*testing.T, live)) {
	for _, name := range rig.Harnesses {
		t.Run(name, func(t *testing.T) { test(t, openLive(t, rig.New(t, name, rig.Asking), name, "")) })
	}
}

// turn sends a message and waits for its turn to end.
func (l live) turn(p Paste) {
	l.t.Helper()
	turns := l.untilIn(ConsoleIdle).Turns
	l.send(p, nil)
	l.untilTurn(turns + 1)
}

func (l live) untilTurn(n int) {
	l.t.Helper()
	if l.until("the turn's end", func(s Sight) bool { return s.State == ConsoleIdle && s.Turns >= n }).Turns != n {
		l.fail(fmt.Sprint("this should be turn ", n))
	}
}

// arrived checks that the model has a text once and whole.
func (l live) arrived(text string) model.Request {
	l.t.Helper()
	if !l.rig.Model.Saw(text) {
		l.fail(fmt.Sprintf("the model never got %.80q", text))
	}
	request := l.rig.Model.WaitFor(l.t, text)
	if n := request.Count(text); n != 1 {
		l.fail(fmt.Sprintf("the model got %.80q %d times", text, n))
	}
	return request
}

func TestConsoleMessagesArriveOnceAndWhole(t *testing.T) {
	var long strings.Builder
	for i := 0; long.Len() < 100_000; i++ {
		fmt.Fprintf(&long, "line %d of a long message, é and 日本\n", i)
	}
	eachConsole(t, func(_ *testing.T, l live) {
		l.rig.WriteFile(l.rig.Path("hello.txt"), "hello")
		for _, text := range []string{
			"first line\n\n  second line\nthird line\nfourth line", "/help me with this", "!touch made.txt",
			"please ask @zzyzx", `a path ends in C:\`, long.String() + "the end",
		} {
			l.turn(Paste{Text: text})
			l.arrived(text)
		}
		if _, err := os.Stat(l.rig.Path("made.txt")); err == nil {
			l.fail("a message ran as a command")
		}
	})
}

func TestConsoleAttachesAnImage(t *testing.T) {
	eachConsole(t, func(t *testing.T, l live) {
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
			t.Fatal(err)
		}
		path := l.rig.Path("my shot.png")
		l.rig.WriteFile(path, picture.String())
		l.turn(Paste{Text: "what is this", Images: []string{path}})
		if !l.arrived("what is this").HasImage() {
			l.fail("the model got no image")
		}
	})
}

func TestConsolePermissionsAreAnsweredOnlyOnPurpose(t *testing.T) {
	eachConsole(t, func(t *testing.T, l live) {
		// The second asks for the same command, so it would not ask if the first answer had been "always".
		for i, allow := range []bool{true, false} {
			marker, made := fmt.Sprint("make file ", i), l.rig.Path("made.txt")
			l.rig.Model.On(marker, model.Step{Calls: model.Shell("touch made.txt")}, model.Step{Text: "Done."})
			l.send(Paste{Text: marker}, nil)
			asking := l.until("a permission dialog", func(s Sight) bool { return s.Permission })
			l.send(Paste{Text: "yes 1"}, ErrNotIdle)
			if _, err := os.Stat(made); err == nil || !l.Look().Permission {
				l.fail("the send answered the dialog")
			}
			l.until("the command's name", func(s Sight) bool { return strings.Contains(s.Asked, "touch made.txt") })
			if err := l.Answer(t.Context(), allow); err != nil {
				l.fail(err)
			}
			l.untilTurn(asking.Turns + 1)
			if ran := os.Remove(made) == nil; ran != allow {
				l.fail(fmt.Sprintf("allow was %v, and ran is %v", allow, ran))
			}
		}
		l.rig.Model.On("sent afterwards", model.Step{Text: "Noted."}) // Gemini forgets a denied call, which would be played again
		l.turn(Paste{Text: "sent afterwards"})
		l.arrived("sent afterwards")
	})
}

func TestConsoleSeesDraftsMenusAndWork(t *testing.T) {
	eachConsole(t, func(t *testing.T, l live) {
		l.types("half typed")
		l.untilShown("half typed")
		l.send(Paste{Text: "take your time"}, ErrHalfTyped)

		hold := model.NewHold("The rest.")
		l.rig.Model.On("take your time", model.Step{Text: "Thinking.\n\n", Hold: hold})
		l.send(Paste{Text: "take your time", Discard: true}, nil)
		hold.WaitReached(t)
		if l.rig.Model.Saw("half typed") {
			l.fail("the draft was merged")
		}
		l.send(Paste{Text: "too early"}, ErrNotIdle)
		l.Interrupt()
		hold.WaitHungUp(t)
		l.untilTurn(1)

		l.send(Paste{Text: habits[l.harness.ID].menu, Command: true, Discard: true}, nil)
		if l.untilIn(ConsoleBlocked).Permission {
			l.fail("a menu passed for a permission dialog")
		}
		l.send(Paste{Text: "into the menu"}, ErrNotIdle)
	})
}

func TestConsoleConversationIsFollowedAndResumed(t *testing.T) {
	eachConsole(t, func(t *testing.T, l live) {
		l.turn(Paste{Text: "the first topic"})
		first := l.until("an id", func(s Sight) bool { return s.Conversation != "" }).Conversation
		l.send(Paste{Text: habits[l.harness.ID].fresh, Command: true}, nil)
		// OpenCode has no new id until the next message.
		if l.harness.ID != "opencode" {
			l.until("another id", func(s Sight) bool { return s.Conversation != first })
		}
		l.turn(Paste{Text: "the second topic"})
		second := l.until("another id", func(s Sight) bool { return s.Conversation != first }).Conversation
		l.until("its transcript", func(Sight) bool {
			past, _ := Read(l.harness.Reader(l.rig.Env), second, l.rig.Project)
			return strings.Contains(fmt.Sprint(past), "the second topic")
		})
		l.Stop()

		l = openLive(t, l.rig, l.harness.ID, first)
		l.turn(Paste{Text: "back again"})
		if request := l.arrived("back again"); request.Count("the first topic") != 1 || request.Count("the second topic") != 0 || l.Look().Conversation != first {
			l.fail("another conversation was resumed")
		}
	})
}

func TestConsoleIsNeverIdleBeforeAStartUpDialog(t *testing.T) {
	for _, c := range []struct {
		harness   Harness
		dialog    string
		untrusted bool
	}{{claude, "trust", true}, {claude, "auto mode", false}, {codex, "rust", true}} {
		t.Run(c.harness.ID, func(t *testing.T) {
			r := rig.New(t, c.harness.ID, rig.Asking)
			launch := Launch{Dir: r.Project, Env: r.Env}
			if c.untrusted {
				launch.Dir = t.TempDir()
				if err := r.Command("git", "init", launch.Dir).Run(); err != nil {
					t.Fatal(err)
				}
			} else {
				settings, _ := os.ReadFile(r.Home + "/.claude.json")
				r.WriteFile(r.Home+"/.claude.json", strings.Replace(string(settings), "hasSeenAutoDefaultNudge", "unused", 1))
			}
			s := seat(t, c.harness, launch, Seat{})
			if first := s.until("its start", func(s Sight) bool { return s.State != ConsoleStarting }); first.State != ConsoleBlocked || first.Permission {
				s.fail(fmt.Sprintf("it was first seen as %+v", first))
			}
			s.untilShown(c.dialog)
			if err := s.Answer(t.Context(), true); err == nil || errors.Is(err, ErrUnconfirmed) {
				s.fail("it was answered as a tool's permission")
			}
			s.send(Paste{Text: "too early"}, ErrNotIdle)
		})
	}
}

func TestConsoleResumesWithItsModelAndNoWiderMode(t *testing.T) {
	for name, seated := range map[string]Seat{"claude": {Model: "sonnet", Effort: "high"}, "codex": {Model: "gpt-6.2-sol", Effort: "high"}} {
		t.Run(name, func(t *testing.T) {
			l := openLive(t, rig.New(t, name, rig.Defaults), name, "")
			l.turn(Paste{Text: "the first topic"})
			seated.Conversation = l.until("an id", func(s Sight) bool { return s.Conversation != "" }).Conversation
			l.until("its transcript", func(Sight) bool {
				past, _ := Read(l.harness.Reader(l.rig.Env), seated.Conversation, l.rig.Project)
				return past.Mode != ""
			})
			l.Stop()

			l.seated = seat(t, l.harness, Launch{Dir: l.rig.Project, Env: l.rig.Env}, seated)
			l.untilIn(ConsoleIdle)
			l.rig.Model.On("make it", model.Step{Calls: model.Write(l.rig.Path("made.txt"), "made")})
			l.send(Paste{Text: "make it"}, nil)
			l.until("a permission dialog", func(s Sight) bool { return s.Permission })
			if body := string(l.arrived("make it").Body); !regexp.MustCompile(`"model":"[^"]*`+seated.Model).MatchString(body) || !strings.Contains(body, `"effort":"high"`) {
				l.fail("the model or the effort was not passed on")
			}
		})
	}
}

// BenchmarkConsoleSends sends messages in a row with every core busy. Run it with -benchtime 100x.
func BenchmarkConsoleSends(b *testing.B) {
	for _, name := range rig.Harnesses {
		b.Run(name, func(b *testing.B) {
			l := openLive(b, rig.New(b, name, rig.Asking), name, "")
			for range runtime.NumCPU() {
				busy := l.rig.Command("/bin/sh", "-c", "while :; do :; done")
				if err := busy.Start(); err != nil {
					b.Fatal(err)
				}
				b.Cleanup(func() { _, _ = busy.Process.Kill(), busy.Wait() })
			}
			var sent []string
			for b.Loop() {
				sent = append(sent, fmt.Sprintf("numbered message %d\nand its second line %[1]d.", len(sent)))
				l.turn(Paste{Text: sent[len(sent)-1]})
			}
			last := l.arrived(sent[len(sent)-1])
			for _, text := range sent {
				if n := last.Count(text); n != 1 {
					b.Errorf("%q arrived %d times", text, n)
				}
			}
			for _, text := range last.UserTexts() {
				if strings.Count(text, "numbered message") > 1 {
					b.Errorf("messages were merged: %q", text)
				}
			}
		})
	}
}
