package session_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/transcript"
)

const secret = "made-up-9f3Kq7Zx2LmW8vTb"

// window is a manager in a home of its own, with the mock as the harness "mock".
type window struct {
	*session.Manager
	t       testing.TB
	program *mock.Program
	bin     string
}

func newWindow(t testing.TB, adjust ...func(*session.Config)) *window {
	t.Helper()
	w := &window{t: t, program: mock.New(t), bin: t.TempDir()}
	paths, err := store.Under(t.TempDir())
	must(t, err)
	catalog, err := harness.NewCatalog(config.Settings{Harness: map[string]config.Harness{"mock": {ACP: w.program.Command()}}})
	must(t, err)
	c := session.Config{Paths: paths, Catalog: catalog, Redactor: redact.New(), Env: []string{"HOME=" + paths.Home, "PATH=" + w.bin}}
	c.Redactor.Add(secret)
	for _, change := range adjust {
		change(&c)
	}
	return w.with(c)
}

func (w *window) with(c session.Config) *window {
	next := *w
	next.Manager = session.NewManager(c)
	w.t.Cleanup(func() { must(w.t, next.Close()) })
	return &next
}

// another is a second window on the same home.
func (w *window) another() *window { return w.with(w.Config) }

// install makes the mock stand for a built-in harness.
func (w *window) install(id string) harness.Harness {
	h, err := w.Catalog.Find(id)
	must(w.t, err)
	w.program.Install(w.bin, h.ACP[0])
	return h
}

func (w *window) launch(id string, choices session.Choices) *tab {
	w.t.Helper()
	s, err := w.Launch(session.Spec{Dir: w.Paths.Home, Harness: id, Choices: choices})
	must(w.t, err)
	return w.follow(s)
}

func (w *window) open(id string) *tab {
	w.t.Helper()
	s, err := w.Open(id)
	must(w.t, err)
	return w.follow(s)
}

// starting launches the mock, which has said nothing yet.
func (w *window) starting() (*tab, *mock.Agent) {
	w.t.Helper()
	return w.launch("mock", session.Choices{}), w.program.Accept()
}

// idle gives a session that is ready for its first message.
func (w *window) idle(opened ...string) (*tab, *mock.Agent) {
	w.t.Helper()
	s, agent := w.starting()
	agent.Open(opened...)
	s.reaches(session.Idle)
	return s, agent
}

// working gives a session whose agent has just taken the prompt "go".
func (w *window) working(opened ...string) (*tab, *mock.Agent) {
	w.t.Helper()
	s, agent := w.idle(opened...)
	s.send("go")
	agent.Prompt()
	return s, agent
}

// onDisk is all that the state folder holds.
func (w *window) onDisk() string {
	var all strings.Builder
	must(w.t, filepath.WalkDir(w.Paths.State, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all.Write(data)
		return err
	}))
	return all.String()
}

// tab is a session as a subscriber sees it.
type tab struct {
	*session.Session
	t       testing.TB
	sub     *session.Subscription
	status  session.Status
	entries []transcript.Entry
}

func (w *window) follow(s *session.Session) *tab {
	followed := &tab{Session: s, t: w.t, sub: w.Subscribe()}
	followed.until("it is announced", func() bool { return followed.status.ID != "" })
	return followed
}

// look takes the updates that arrive before ctx ends.
func (s *tab) look(ctx context.Context) error {
	updates, err := s.sub.Next(ctx)
	for _, update := range updates {
		if update.Session != s.Session {
			continue
		}
		s.status = update.Status
		for _, entry := range update.Entries {
			if entry.Seq == len(s.entries) {
				s.entries = append(s.entries, entry)
			}
			s.entries[entry.Seq] = entry
		}
	}
	return err
}

func (s *tab) until(what string, holds func() bool) {
	s.t.Helper()
	ctx, done := context.WithTimeout(context.Background(), mock.Patience)
	defer done()
	for !holds() {
		if s.look(ctx) != nil {
			s.t.Fatalf("gave up waiting until %s; it is %s (%v), and shows\n%.2000s", what, s.status.State, s.status.Problem, strings.Join(s.lines(), "\n"))
		}
	}
}

// catchUp takes all that has changed so far. Any change wakes the subscriber, so one that changes nothing marks the moment.
func (s *tab) catchUp() session.Status {
	s.Unqueue(0)
	must(s.t, s.look(context.Background()))
	return s.status
}

func (s *tab) reaches(state session.State) session.Status {
	s.t.Helper()
	s.catchUp()
	s.until("it is "+state.String(), func() bool { return s.status.State == state })
	return s.status
}

func (s *tab) fails(words ...string) {
	s.t.Helper()
	contains(s.t, s.reaches(session.Failed).Problem.Error(), words...)
}

func (s *tab) asks(count int) []transcript.Request {
	s.t.Helper()
	s.catchUp()
	s.until(fmt.Sprint(count, " requests are open"), func() bool { return len(s.status.Requests) == count })
	return s.status.Requests
}

func (s *tab) choose(request transcript.Request, kind transcript.AnswerKind, reason string) {
	s.t.Helper()
	answer, _ := request.Offer(kind)
	must(s.t, s.Choose(request.ID, answer, reason))
}

func (s *tab) send(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		must(s.t, s.Send(session.Typed(text)))
	}
}

func (s *tab) stop() {
	s.t.Helper()
	s.Stop()
	s.reaches(session.Detached)
}

// shows compares the whole conversation as it is now.
func (s *tab) shows(lines ...string) {
	s.t.Helper()
	s.catchUp()
	equal(s.t, s.lines(), lines)
}

func (s *tab) lines() []string {
	lines := make([]string, len(s.entries))
	for i, entry := range s.entries {
		lines[i] = describe(entry)
	}
	return lines
}

func (s *tab) queue() (shown []string) {
	for _, q := range s.Status().Queue {
		if q.Paused {
			q.Shown += " (paused)"
		}
		shown = append(shown, q.Shown)
	}
	return shown
}

// describe gives an entry on one line.
func describe(e transcript.Entry) string {
	parts := []string{string(e.Kind), string(e.Level)}
	if tool := e.Tool; tool != nil {
		parts = []string{"[" + strings.TrimSpace(tool.Kind+" "+string(tool.Status)) + "]", tool.Title}
		if tool.Command != "" {
			parts[1] = "$ " + tool.Command
		}
		if tool.ExitCode != nil {
			parts = append(parts, fmt.Sprintf("(exit %d)", *tool.ExitCode))
		}
		for _, d := range tool.Diffs {
			if d.Created {
				parts = append(parts, fmt.Sprintf("{new %s %q}", filepath.Base(d.Path), d.New))
			} else {
				parts = append(parts, fmt.Sprintf("{%s %q > %q}", filepath.Base(d.Path), d.Old, d.New))
			}
		}
	}
	for _, step := range e.Steps {
		parts = append(parts, fmt.Sprintf("{%s %s}", step.Status, step.Text))
	}
	for _, image := range e.Images {
		parts = append(parts, "<"+filepath.Ext(image.Path)+">")
	}
	if e.End != nil {
		parts = []string{"--", string(e.End.Reason)}
	}
	line := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
	if e.Text != "" {
		line += ": " + strings.ReplaceAll(e.Text, "\n", `\n`)
	}
	return line
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func contains(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("%q is missing from:\n%.3000s", word, text)
		}
	}
}

func lacks(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if at := strings.Index(text, word); at >= 0 {
			t.Fatalf("%q appears in %q", word, text[max(at-80, 0):min(at+80, len(text))])
		}
	}
}
