package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"battlelab/acp/process"
)

func shell(t testing.TB, script string) *Terminal {
	t.Helper()
	home := t.TempDir()
	term, err := Start(Config{Command: process.Command{
		Args: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TERM=outer"}, Dir: home,
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(term.Stop)
	return term
}

func waitFor(t testing.TB, term *Terminal, text string) {
	t.Helper()
	for timeout := time.After(30 * time.Second); ; {
		changed := term.Changed()
		if strings.Contains(term.Output(), text) {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			t.Fatalf("no %q in:\n%s", text, term.Output())
		}
	}
}

func write(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func TestTheLastOutputIsInAtTheExit(t *testing.T) {
	term := shell(t, `seq 20000; echo $TERM $COLORTERM; exit 3`)
	<-term.Exited()
	if !strings.HasSuffix(term.Output(), "20000\nxterm-256color truecolor") || term.Succeeded() || term.Outcome() != "exit status 3" {
		t.Errorf("%s, with %q", term.Outcome(), term.Snapshot().Lines)
	}
	if paste, send := term.Paste("x"), term.Exclusive(t.Context(), write("x")); !errors.Is(paste, ErrExited) || !errors.Is(send, ErrExited) {
		t.Errorf("input after the exit: %v, %v", paste, send)
	}
}

func TestStartingWhatIsNotThere(t *testing.T) {
	for _, args := range [][]string{nil, {"/no/such/program"}} {
		if _, err := Start(Config{Command: process.Command{Args: args}}); err == nil {
			t.Errorf("%q started", args)
		}
	}
}

func TestAllThatWasStartedEnds(t *testing.T) {
	for _, ending := range []string{"wait", "exit"} {
		term := shell(t, `set -m; trap '' HUP; sleep 600 & echo $! started; `+ending)
		waitFor(t, term, "started")
		if ending == "exit" {
			<-term.Exited()
		}
		term.Stop()
		if pid, err := strconv.Atoi(strings.Fields(term.Output())[0]); err != nil || process.Alive(pid, "") {
			t.Errorf("after %s, %d is alive (%v)", ending, pid, err)
		}
	}
}

func TestTheProgramIsToldOfAResize(t *testing.T) {
	term := shell(t, `read x; stty size`)
	term.Resize(50, 7)
	term.Key(uv.Key{Code: uv.KeyEnter})
	waitFor(t, term, "7 50")
}

func TestPaste(t *testing.T) {
	plain := shell(t, `cat`)
	if lines, long := plain.Paste("a\nb"), plain.Paste(strings.Repeat("x", 5000)); !errors.Is(lines, ErrMultiline) || !errors.Is(long, ErrLongLine) {
		t.Errorf("got %v and %v", lines, long)
	}
	asking := shell(t, `stty raw -echo; printf '\033[?2004;1004hready'; cat -v`)
	waitFor(t, asking, "ready")
	if err := asking.Paste("a\r\n\x1b[201~b"); err != nil {
		t.Fatal(err)
	}
	asking.Focus(false)
	waitFor(t, asking, "^[[200~a^M[201~b^[[201~^[[O")
	if snap := asking.Snapshot(); !snap.Raw || !snap.BracketedPaste || snap.Inputs != 1 || plain.Snapshot().Raw {
		t.Errorf("got %+v", snap)
	}
}

func TestKeysWaitForExclusive(t *testing.T) {
	term := shell(t, `cat`)
	err := term.Exclusive(t.Context(), func(w io.Writer) error {
		term.Key(uv.Key{Code: '1'})
		term.Key(uv.Key{Code: '2'})
		if n := term.Snapshot().Inputs; n != 0 {
			t.Errorf("%d keys counted before they were sent", n)
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := term.Exclusive(brief, write("second")); err == nil {
			t.Error("two had the keyboard at once")
		}
		return write("first")(w)
	})
	if err != nil {
		t.Fatal(err)
	}
	waitFor(t, term, "first12")
}

func TestAProgramThatNeverReadsBlocksNobody(t *testing.T) {
	term := shell(t, `stty raw -echo; yes "$(printf '\033[c\033[6n')" | head -n 20000; printf '\rasked'; sleep 600`)
	waitFor(t, term, "asked")
	term.Key(uv.Key{Code: 'x'})
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := term.Exclusive(brief, write(strings.Repeat("x", 1<<20))); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if err := term.Paste(strings.Repeat("x", maxBacklog+1)); !errors.Is(err, ErrBacklog) {
		t.Errorf("got %v", err)
	}
}

func TestALongWriteArrivesWhole(t *testing.T) {
	term := shell(t, `stty raw -echo; echo ready; head -c 300000 | tr -d y | wc -c`)
	waitFor(t, term, "ready")
	if err := term.Exclusive(t.Context(), write(strings.Repeat("xyy", 100000))); err != nil {
		t.Fatal(err)
	}
	waitFor(t, term, "100000")
}

func BenchmarkViewDuringAFlood(b *testing.B) {
	term := shell(b, `yes`)
	term.Resize(160, 45)
	waitFor(b, term, "y")
	for b.Loop() {
		<-term.Changed()
		term.View(0)
	}
}
