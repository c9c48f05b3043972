package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/terminal"
)

// seated is a console in a test.
type seated struct {
	*Console
	t   testing.TB
	dir string
}

func seat(t testing.TB, h Harness, launch Launch, at Seat) seated {
	t.Helper()
	at.Cols, at.Rows = 100, 30
	c, err := h.OpenConsole(t.Context(), launch, at)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Stop)
	return seated{c, t, launch.Dir}
}

func scripted(t *testing.T, quirk string, absorbs bool) seated {
	t.Parallel()
	self, _ := os.Executable()
	h := Harness{Terminal: []string{self}, ui: ui{read: codexRead, clear: clearLines, absorbs: absorbs}}
	return seat(t, h, Launch{Dir: t.TempDir(), Env: []string{childVariable + "=" + quirk}}, Seat{})
}

func (s seated) fail(what any) {
	s.t.Helper()
	sight, now := s.look()
	s.t.Fatalf("%v\n%+v, status %q, title %q, cursor %v\n%s", what, sight, now.Status, now.Title, now.Cursor, strings.Join(now.Lines, "\n"))
}

func (s seated) until(what string, holds func(Sight) bool) Sight {
	s.t.Helper()
	var sight Sight
	_, err := s.await(s.t.Context(), 45*time.Second, func(Sight, terminal.Snapshot) bool {
		sight = s.Look()
		return holds(sight)
	})
	if err != nil {
		s.fail("waiting for " + what + ": " + err.Error())
	}
	return sight
}

func (s seated) untilIn(state ConsoleState) Sight {
	s.t.Helper()
	return s.until(state.String(), func(sight Sight) bool { return sight.State == state })
}

func (s seated) untilShown(text string) {
	s.t.Helper()
	s.until(text, func(Sight) bool { return screenOf(s.Snapshot()).shows(text) })
}

// send expects a send to end with an error, or with nil.
func (s seated) send(p Paste, want error) {
	s.t.Helper()
	if err := s.Send(s.t.Context(), p); !errors.Is(err, want) {
		s.fail(errors.Join(errors.New("the send ended otherwise"), err))
	}
}

// types presses keys as the user does.
func (s seated) types(text string) {
	for _, r := range text {
		s.Key(uv.Key{Code: r, Text: strings.Trim(string(r), "\r")})
	}
}

func (s seated) done() string {
	done, _ := os.ReadFile(filepath.Join(s.dir, "done"))
	return string(done)
}

func (s seated) did(want string) {
	s.t.Helper()
	if got := s.done(); got != want {
		s.t.Fatalf("the program did %q, want %q", got, want)
	}
}

func TestAnAbsorbedEnterIsRepeatedOnlyWhereThatIsKnownToBeSafe(t *testing.T) {
	s := scripted(t, "absorbs", true)
	s.untilIn(ConsoleIdle)
	s.send(Paste{Text: "one\ntwo"}, nil)
	s.did("<one\ntwo>")
	if turns := s.untilIn(ConsoleIdle).Turns; turns != 1 {
		t.Errorf("%d turns were counted", turns)
	}
}

func TestAMessageLeftInThePromptLineIsUnconfirmed(t *testing.T) {
	s := scripted(t, "absorbs", false)
	s.untilIn(ConsoleIdle)
	ctx, cancel := context.WithTimeout(t.Context(), 2*stillTime)
	defer cancel()
	if err := s.Send(ctx, Paste{Text: "one"}); !errors.Is(err, ErrUnconfirmed) {
		s.fail(err)
	}
	s.did("")
	s.send(Paste{Text: "two"}, ErrHalfTyped)
}

func TestAStartUpDialogGetsNoKeys(t *testing.T) {
	s := scripted(t, "dialog first", false)
	s.send(Paste{Text: "early"}, ErrNotIdle)
	if s.untilIn(ConsoleBlocked).Permission || s.Answer(t.Context(), true) == nil {
		t.Error("the dialog passed for a tool's")
	}
	s.send(Paste{Text: "blocked"}, ErrNotIdle)
	s.did("")
	s.types("\r")
	s.untilIn(ConsoleIdle)
	s.send(Paste{Text: "late"}, nil)
	s.did("<approved><late>")
}

func TestADialogAfterThePasteGetsNoEnter(t *testing.T) {
	s := scripted(t, "dialog after paste", false)
	s.untilIn(ConsoleIdle)
	s.send(Paste{Text: "one"}, ErrUnconfirmed)
	s.did("")
}

func TestHalfTypedTextIsNeitherMergedNorLost(t *testing.T) {
	s := scripted(t, "plain", false)
	s.untilIn(ConsoleIdle)
	s.types("abc")
	s.send(Paste{Text: "one"}, ErrHalfTyped)
	s.untilShown("› abc")
	s.send(Paste{Text: "one", Discard: true}, nil)
	s.did("<one>")
}

func TestTwoSendsAtOnceTakeTurns(t *testing.T) {
	s := scripted(t, "plain", false)
	s.untilIn(ConsoleIdle)
	var sends sync.WaitGroup
	for _, text := range []string{"one", "two"} {
		sends.Go(func() {
			err := ErrNotIdle
			for errors.Is(err, ErrNotIdle) {
				err = s.Send(t.Context(), Paste{Text: text})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	sends.Wait()
	if done := s.done(); done != "<one><two>" && done != "<two><one>" {
		t.Errorf("the program did %q", done)
	}
}

func TestAProgramWithoutBracketedPasteGetsOneShortLine(t *testing.T) {
	h := Harness{Terminal: []string{"/bin/sh", "-c", `while read -r line; do printf '<%s>' "$line" >>done; echo noted; done`}}
	s := seat(t, h, Launch{Dir: t.TempDir()}, Seat{})
	for text, reason := range map[string]string{"a\nb": "each line by itself", "a\rb": "each line by itself", strings.Repeat("x", 5000): "would cut"} {
		if err := s.Send(t.Context(), Paste{Text: text}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.9q gave %v", text, err)
		}
	}
	s.types("abc")
	s.send(Paste{Text: "a"}, ErrHalfTyped)
	s.send(Paste{Text: "a\x03\tb\n", Discard: true}, nil)
	s.untilShown("noted")
	s.did("<a␃ b>")
}

func TestTheShellIsAlwaysReady(t *testing.T) {
	for _, program := range []string{"", "/no/such/shell", "/bin/bash"} {
		s := seat(t, shell, Launch{Dir: t.TempDir(), Env: []string{"SHELL=" + program, "HOME=" + t.TempDir()}, Marker: Marker{Session: "s1"}}, Seat{})
		s.until("its prompt", func(Sight) bool { return s.Snapshot().Outputs > 0 })
		s.send(Paste{Text: "echo in-$BATTLELAB_SESSION"}, nil)
		s.untilShown("in-s1")
		if sight := s.Look(); sight != (Sight{State: ConsoleUnknown}) {
			s.fail("it should be unknown")
		}
	}
}

func TestNothingInAMessageActsAsAKeyOrACommand(t *testing.T) {
	for _, c := range []struct {
		ui    ui
		paste Paste
		want  []string
	}{
		{paste: Paste{Text: "a\r\nb\tc\n"}, want: []string{"a\nb\tc"}},
		{paste: Paste{Text: "a\x1b[201~\x03\u009b\x7f"}, want: []string{"a␛[201~␃��"}},
		{paste: Paste{Text: "/clear it"}, want: []string{" /clear it"}},
		{paste: Paste{Text: "!ls"}, want: []string{" !ls"}},
		{paste: Paste{Text: "/clear", Command: true}, want: []string{"/clear "}},
		{paste: Paste{Text: "ask @bob\n"}, want: []string{"ask @bob "}},
		{paste: Paste{Text: `C:\`}, want: []string{`C:\ `}},
		{paste: Paste{Text: "see", Images: []string{"/a.png"}}, want: []string{"see\n/a.png"}},
		{paste: Paste{Images: []string{"/a.png"}}, want: []string{" /a.png"}},
		{ui: codexUI, paste: Paste{Text: "see", Images: []string{"/a b.png"}}, want: []string{"file:///a%20b.png", "see"}},
		{ui: claudeUI, paste: Paste{Text: "\n/help a/b"}, want: []string{`\/help a/b`}},
		{paste: Paste{Text: " \n"}},
	} {
		if got := c.ui.arrange(c.paste); !slices.Equal(got, c.want) {
			t.Errorf("%+v became %q, want %q", c.paste, got, c.want)
		}
	}
}

func TestTheTerminalRouteSaysWhatToInstall(t *testing.T) {
	bin := t.TempDir()
	env := []string{"PATH=" + bin}
	for _, h := range []struct {
		Harness
		want string
	}{{claude, "npm install -g @anthropic-ai/claude-code"}, {codex, "npm install -g @openai/codex"}, {gemini, gemini.Install}} {
		if problem, ok := errors.AsType[*NotReady](h.TerminalInstalled(env)); !ok || problem.Command != h.want {
			t.Errorf("%s: %v", h.ID, problem)
		}
	}
	mock.Executable(t, filepath.Join(bin, "claude"), "")
	if err := claude.TerminalInstalled(env); err != nil || !strings.Contains(claude.Installed(env).Error(), "terminal route works already") {
		t.Errorf("with the program but no adapter: %v, %v", err, claude.Installed(env))
	}
}

func TestAResumeIsNeitherAFlagNorWider(t *testing.T) {
	h := claude
	h.Terminal = []string{"/bin/sh", "-c", `echo "$@"; read -r _`, "claude"}
	launch := Launch{Dir: t.TempDir(), Env: []string{"HOME=" + t.TempDir()}}
	if _, err := h.OpenConsole(t.Context(), launch, Seat{Conversation: "--help"}); err == nil {
		t.Error("an id with a dash was accepted")
	}
	seat(t, h, launch, Seat{Conversation: "one"}).untilShown("--resume=one --permission-mode=default")
}
