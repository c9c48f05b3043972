package terminal_test

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"battlelab/acp/acptest/terminal"
)

func sh(t testing.TB, script string) *terminal.Terminal {
	return terminal.Start(t, exec.Command("sh", "-c", script), 80, 24)
}

// echoInput runs a program that prints setup and then shows each byte it gets.
func echoInput(t *testing.T, setup string) *terminal.Terminal {
	term := sh(t, `stty raw -echo; printf '`+setup+`ready '; exec cat -uv`)
	term.WaitFor("ready")
	return term
}

func TestDialogue(t *testing.T) {
	term := sh(t, `printf 'Name? '; read name; printf '\033[2J\033[H\033[1mHello\033[m, %s' "$name"; exit 3`)
	term.WaitFor("Name?")
	term.Type("世界")
	term.Press("enter")
	term.WaitGone("Name?")
	if code := term.WaitExit().ExitCode(); code != 3 {
		t.Errorf("exit code %d, want 3", code)
	}
	if got := strings.TrimSpace(term.Screen()); got != "Hello, 世界" {
		t.Errorf("screen = %q", got)
	}
	if raw := term.Raw(); !strings.Contains(raw, "\x1b[1mHello") {
		t.Errorf("raw output = %q", raw)
	}
}

func TestInputFollowsTheProgramsModes(t *testing.T) {
	for _, c := range []struct {
		name, setup string
		act         func(*terminal.Terminal)
		want        string
	}{
		{"paste", "", func(term *terminal.Terminal) { term.Paste("x") }, "ready x"},
		{"bracketed paste", `\033[?2004h`, func(term *terminal.Terminal) { term.Paste("x") }, "^[[200~x^[[201~"},
		{"large paste", "", func(term *terminal.Terminal) { term.Paste(strings.Repeat("x", 100_000) + "!") }, "!"},
		{"kitty", `\033[>1u`, func(term *terminal.Terminal) { term.Press("esc", "a") }, "^[[27ua"},
		{"click", `\033[?1006h\r\n世 `, func(term *terminal.Terminal) { term.ClickOn("ready") }, "^[[<0;4;2M^[[<0;4;2m"},
		{"drag", `\033[?1006h`, func(term *terminal.Terminal) { term.Drag(0, 0, 4, 1) }, "^[[<0;1;1M^[[<32;5;2M^[[<0;5;2m"},
		{"scroll", `\033[?1006h`, func(term *terminal.Terminal) { term.Scroll(0, 0, -2) }, "^[[<64;1;1M^[[<64;1;1M"},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := echoInput(t, c.setup)
			c.act(term)
			term.WaitFor(c.want)
		})
	}
}

func TestAnswersQueries(t *testing.T) {
	echoInput(t, `\033[>1u\033[?u\033[c`).WaitFor("^[[?1u^[[?62;")
}

func TestSurvivesTheEmulatorsTraps(t *testing.T) {
	term := sh(t, `printf '\033]0;✳ title\007\033[1;40r\033[L\033[S\033[?69h\033[1;200s\033[L✳ done'`)
	term.WaitExit()
	if got := strings.TrimSpace(term.Screen()); got != "✳ done" {
		t.Errorf("screen = %q", got)
	}
}

func TestResize(t *testing.T) {
	term := sh(t, `stty size; read _; stty size; printf '%090d' 7`)
	term.WaitFor("24 80")
	term.Resize(100, 30)
	term.Press("enter")
	term.WaitFor("30 100", fmt.Sprintf("%090d", 7))
}

func TestReportsWhatIsLeftOn(t *testing.T) {
	term := sh(t, `before=$(stty -g); stty -echo
		printf '\033[?1049h\033[?25l\033[>1u\033[>4;2mon'; read _
		stty "$before"; printf '\033[>4m\033[<u\033[?25h\033[?1049l'`)
	term.WaitFor("on")
	want := []string{"?1049h", "?25l", terminal.KittyKeyboard, terminal.ModifyOtherKeys}
	if got := term.Modes(); !slices.Equal(got, want) || term.TermiosRestored() {
		t.Errorf("while running: modes %q, termios restored %v", got, term.TermiosRestored())
	}
	term.Press("enter")
	term.WaitExit()
	if got := term.Modes(); len(got) > 0 || !term.TermiosRestored() {
		t.Errorf("afterwards: modes %q, termios restored %v", got, term.TermiosRestored())
	}
}

func TestTermiosOutlivesTheProgram(t *testing.T) {
	term := sh(t, "stty raw")
	term.WaitExit()
	if term.TermiosRestored() {
		t.Error("a terminal left raw counts as restored")
	}
}

func TestSignals(t *testing.T) {
	for want, act := range map[syscall.Signal]func(*terminal.Terminal){
		syscall.SIGHUP:  (*terminal.Terminal).Hangup,
		syscall.SIGTERM: func(term *terminal.Terminal) { term.Signal(syscall.SIGTERM) },
	} {
		term := sh(t, "echo ready; exec sleep 600")
		term.WaitFor("ready")
		act(term)
		if state := term.WaitExit(); state.Sys().(syscall.WaitStatus).Signal() != want {
			t.Errorf("%v, want %v", state, want)
		}
	}
}

func TestCleanupKillsTheProgram(t *testing.T) {
	var pid int
	t.Run("left running", func(t *testing.T) {
		term := sh(t, "trap '' HUP; echo ready; exec sleep 600")
		term.WaitFor("ready")
		pid = term.Pid()
	})
	if syscall.Kill(pid, 0) == nil {
		t.Errorf("process %d is still there", pid)
	}
}

// A doomed test keeps its failure to itself.
type doomed struct {
	testing.TB
	failure chan string
}

func (d doomed) Fatalf(format string, args ...any) {
	d.failure <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestFailedWaitShowsTheScreen(t *testing.T) {
	for script, c := range map[string]struct {
		timeout time.Duration
		want    string
	}{
		"echo something else; read _": {time.Millisecond, "waited 1ms"},
		"echo something else":         {time.Minute, "output ended"},
	} {
		d := doomed{t, make(chan string, 1)}
		term := sh(d, script)
		term.WaitFor("something else")
		term.Timeout = c.timeout
		go func() {
			defer close(d.failure)
			term.WaitFor("something", "missing")
		}()
		if got := <-d.failure; !strings.Contains(got, c.want) || !strings.Contains(got, "something else") {
			t.Errorf("%s: failure = %q", script, got)
		}
	}
}
