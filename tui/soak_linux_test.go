package tui

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/assist"
	"battlelab/acp/crew"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/transcript"
	"battlelab/tui/pane"
)

var (
	soakFor  = flag.Duration("soak", 3*time.Second, "length of the soak")
	soakPace = flag.Duration("soak-pace", 0, "pause between the steps of the soak")
)

const countingShell = `while read -r verb n; do [ "$verb" = crash ] && exit 3; i=0; while [ $i -lt 40 ]; do i=$((i+1)); echo "$n/$i"; done; echo "done $n."; done`

// A seat is one of the twenty places, with the session now in it and all that it should have heard.
type seat struct {
	*session.Session
	harness string
	replies []string
}

type soak struct {
	t        *testing.T
	sessions *session.Manager
	model    *model
	program  *tea.Program
	seats    []*seat
	done     map[string]int
}

func startSoak(t *testing.T) *soak {
	k := &soak{t: t, done: map[string]int{}}
	k.sessions = session.NewManager(session.Config{
		Paths: must(store.Under(t.TempDir())), Redactor: redact.New(), Window: true,
		Catalog: harness.Catalog{
			{ID: "agent", Name: "Agent", Mark: "AG", ACP: []string{must(os.Executable()), beCounter}},
			{ID: "shell", Name: "Shell", Mark: "SH", Terminal: []string{"/bin/sh", "-c", countingShell}},
		},
	})
	assistant := assist.New(k.sessions)
	drivers := crew.New(assistant)
	ctx, stop := context.WithCancel(context.Background())
	k.model = newModel(ctx, Options{Sessions: k.sessions, Library: k.sessions.Library(), Assistant: assistant, Crew: drivers, Dir: k.sessions.Paths.Home})
	k.program = tea.NewProgram(k.model, tea.WithContext(ctx), tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithWindowSize(120, 36))
	ended := make(chan struct{})
	go func() { _, _ = k.program.Run(); close(ended) }()
	t.Cleanup(func() {
		stop()
		<-ended
		drivers.Close()
		k.check(k.sessions.Close())
	})
	for i := range 20 {
		k.seats = append(k.seats, &seat{harness: []string{"agent", "agent", "shell"}[i%3]})
		k.fill(k.seats[i])
	}
	return k
}

func (k *soak) check(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

// onLoop runs do on the event loop, and waits for that.
func (k *soak) onLoop(do func() tea.Cmd) {
	ran := make(chan struct{})
	k.program.Send(pane.Then(func() tea.Cmd { defer close(ran); return do() }))
	select {
	case <-ran:
	case <-time.After(mock.Patience):
		k.t.Fatal("the event loop has stopped")
	}
}

func (k *soak) await(s *seat, what string, done func(session.Status) bool) {
	ctx, cancel := context.WithTimeout(k.t.Context(), mock.Patience)
	defer cancel()
	if status, err := s.Await(ctx, done); err != nil {
		k.t.Fatalf("a %s never %s: it is %v (%v)", s.harness, what, status.State, status.Problem)
	}
}

func ready(s session.Status) bool { return s.State.Live() && s.Halted() }

func (k *soak) fill(s *seat) {
	s.Session, s.replies = must(k.sessions.Launch(session.Spec{Dir: k.sessions.Paths.Home, Harness: s.harness})), nil
	k.await(s, "started", ready)
	k.turn(s, "say")
}

func replies(entries []transcript.Entry) (texts []string) {
	for _, entry := range entries {
		if entry.Kind == transcript.KindAgent {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

func (k *soak) turn(s *seat, verb string) {
	k.done[verb]++
	n := k.done[verb]
	k.onLoop(func() tea.Cmd { return k.model.desk.Open(s.ID()) })
	message := session.Typed(fmt.Sprint(verb, " ", n))
	message.Pressed = true
	k.check(s.Send(message))
	if s.harness == "agent" {
		s.replies = append(s.replies, strings.Join(counted(fmt.Sprint(verb, " ", n)), ""))
		k.await(s, "replied in full", func(session.Status) bool { return slices.Equal(replies(s.Entries()), s.replies) })
	} else if verb != "crash" {
		mock.Eventually(k.t, "the shell has replied", func() bool {
			return strings.Contains(strings.Join(s.Status().Screen.Text(), "\n"), fmt.Sprintf("%d/40\ndone %[1]d.", n))
		})
	}
	switch verb {
	case "hang":
		s.Cancel()
	case "crash":
		k.await(s, "failed", func(status session.Status) bool { return status.State == session.Failed })
		s.Start(session.Choices{})
	}
	k.await(s, "halted", ready)
}

// archive also reads the session back from the registry, as the next start would.
func (k *soak) archive(s *seat) {
	k.done["archive"]++
	k.check(k.sessions.Archive(k.t.Context(), s.ID()))
	reader := session.NewManager(k.sessions.Config)
	if stored := replies(must(reader.Open(s.ID())).Entries()); !slices.Equal(stored, s.replies) {
		k.t.Fatalf("the registry has the replies %q, want %q", stored, s.replies)
	}
	k.check(reader.Close())
	k.onLoop(func() tea.Cmd { return k.model.desk.Archived(s.ID()) })
	k.fill(s)
}

func (k *soak) step(random *rand.Rand) {
	s := k.seats[random.IntN(len(k.seats))]
	switch n := random.IntN(100); {
	case n < 5:
		k.archive(s)
	case n < 12:
		k.turn(s, "crash")
	case n < 25:
		k.done["resize"]++
		k.program.Send(tea.WindowSizeMsg{Width: 80 + random.IntN(120), Height: 24 + random.IntN(26)})
	case n < 40 && s.harness == "agent":
		k.turn(s, "hang")
	default:
		k.turn(s, "say")
	}
}

// held is what the process holds at one moment.
type held struct{ HeapKB, Goroutines, Descriptors, Children int }

func (h held) within(most held) bool {
	return h.HeapKB <= most.HeapKB && h.Goroutines <= most.Goroutines && h.Descriptors <= most.Descriptors && h.Children == most.Children
}

func holding() (h held) {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	for _, file := range must(filepath.Glob("/proc/self/task/*/children")) {
		pids, _ := os.ReadFile(file) // the thread may have ended
		h.Children += len(strings.Fields(string(pids)))
	}
	h.HeapKB, h.Goroutines, h.Descriptors = int(memory.HeapAlloc>>10), runtime.NumGoroutine(), len(must(os.ReadDir("/proc/self/fd")))
	return h
}

// renewed puts a new session in every seat, so that any two measurements are of the same load.
func (k *soak) renewed() held {
	for _, s := range k.seats {
		k.archive(s)
	}
	k.program.Send(tea.WindowSizeMsg{Width: 120, Height: 36})
	for _, s := range k.seats {
		k.onLoop(func() tea.Cmd { return k.model.desk.Open(s.ID()) })
		k.check(s.Flush())
	}
	return holding()
}

func TestSoakLeavesNothingBehindAndLosesNothing(t *testing.T) {
	k, random := startSoak(t), rand.New(rand.NewPCG(*seed, 0))
	first := k.renewed()
	t.Logf("at the start: %+v", first)
	for began, reports := time.Now(), 1; time.Since(began) < *soakFor; time.Sleep(*soakPace) {
		if k.step(random); time.Since(began) > time.Duration(reports)*time.Minute {
			t.Logf("minute %d: %+v after %v", reports, holding(), k.done)
			reports++
		}
	}
	last := k.renewed()
	// An archived session keeps its row in the rail. The rest allows for caches, timers and the registry's pool.
	most := held{first.HeapKB + 4096 + 4*k.done["archive"], first.Goroutines + 5, first.Descriptors + 6, len(k.seats)}
	// What is still under way on a busy machine gets time to end. A leak never does.
	for deadline := time.Now().Add(10 * time.Second); !last.within(most) && time.Now().Before(deadline); {
		last = holding()
	}
	t.Logf("at the end: %+v after %v", last, k.done)
	if !last.within(most) {
		profile := must(os.CreateTemp("", "soak-heap-*.pprof"))
		k.check(pprof.WriteHeapProfile(profile))
		k.check(profile.Close())
		t.Errorf("it holds %+v, and may hold %+v; the heap's profile is %s", last, most, profile.Name())
	}
}
