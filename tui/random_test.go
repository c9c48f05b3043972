package tui

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew"
	"battlelab/acp/demo"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/widget/text"
)

var (
	steps = flag.Int("steps", 6000, "inputs in the random test")
	seed  = flag.Uint64("seed", 1, "seed of the random test")
)

const beAgent = "be-the-scripted-agent"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == beAgent {
		_ = demo.Serve(context.Background(), os.Stdin, os.Stdout, demo.Options{})
		return
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func demoModel(t testing.TB) *model {
	for _, name := range []string{"PATH", "EDITOR", "VISUAL"} {
		t.Setenv(name, "") // no clipboard or editor of this machine's is run
	}
	t.Setenv("TMPDIR", t.TempDir())
	paths := must(store.Under(t.TempDir()))
	project := must(demo.Seed(paths))
	sessions := session.NewManager(session.Config{
		Paths: paths, Redactor: redact.New(),
		Catalog: harness.Catalog{{ID: "demo", Name: "Demo", Mark: "DE", ACP: []string{must(os.Executable()), beAgent}}},
	})
	t.Cleanup(func() {
		if err := sessions.Close(); err != nil {
			t.Error(err)
		}
	})
	first := must(sessions.Launch(session.Spec{Dir: project, Harness: "demo"}))
	assistant := assist.New(sessions)
	drivers := crew.New(assistant)
	t.Cleanup(drivers.Close)
	return newModel(t.Context(), Options{Sessions: sessions, Library: library.Open(paths), Assistant: assistant, Crew: drivers, Dir: project, First: first})
}

func randomInput(random *rand.Rand, m *model) []tea.Msg {
	at := tea.Mouse{X: random.IntN(m.width + 1), Y: random.IntN(m.height + 1), Button: tea.MouseLeft}
	words := []string{"fix", "question", "markdown", "error", "/", "@", "日本語 👩‍👩‍👧", "\x1b[2J\tx\r\n", strings.Repeat("long ", 600)}
	switch n := random.IntN(100); {
	case n < 3:
		return []tea.Msg{tea.WindowSizeMsg{Width: 20 + random.IntN(130), Height: 5 + random.IntN(36)}}
	case n < 10:
		return []tea.Msg{tea.MouseClickMsg(at), tea.MouseMotionMsg{X: at.X / 2, Y: at.Y / 2, Button: tea.MouseLeft}, tea.MouseReleaseMsg(at)}
	case n < 12:
		at.Button = tea.MouseWheelUp + tea.MouseButton(random.IntN(2))
		return []tea.Msg{tea.MouseWheelMsg(at)}
	case n < 25:
		return []tea.Msg{tea.PasteMsg{Content: words[random.IntN(len(words))]}}
	case n < 30:
		return []tea.Msg{panetest.Key("enter")}
	}
	offered := m.bindings()
	binding := offered[random.IntN(len(offered))]
	names := binding.Keys()
	if len(names) == 0 { // as from the palette
		return []tea.Msg{pane.Then(func() tea.Cmd { return binding.Run(m.Notify) })}
	}
	name, inMenu := strings.CutPrefix(names[random.IntN(len(names))], keys.Prefix)
	if inMenu {
		return []tea.Msg{panetest.Key(keys.Menu.Key()), panetest.Key(name)}
	}
	return []tea.Msg{panetest.Key(name)}
}

func TestRandomInputNeverBreaksTheLayout(t *testing.T) {
	m, random := demoModel(t), rand.New(rand.NewPCG(*seed, 0))
	results := make(chan tea.Msg)
	run := func(cmd tea.Cmd) {
		if cmd == nil {
			return
		}
		go func() {
			select {
			case results <- cmd():
			case <-t.Context().Done():
			}
		}()
	}
	step := func(msg tea.Msg) {
		if batch, ok := msg.(tea.BatchMsg); ok {
			for _, cmd := range batch {
				run(cmd)
			}
		}
		_, cmd := m.Update(msg)
		run(cmd)
		lines := m.draw().Lines
		for _, line := range lines {
			if len(lines) != m.height || text.Width(line) > m.width || strings.ContainsAny(line, "\n\r\t") || strings.Contains(line, "\x1b[2J") {
				t.Fatalf("after %#v, %q does not fit %dx%d:\n%s", msg, line, m.width, m.height, strings.Join(lines, "\n"))
			}
		}
	}
	run(m.Init())
	step(tea.WindowSizeMsg{Width: 80, Height: 24})
	for range *steps {
		for _, msg := range randomInput(random, m) {
			step(msg)
		}
		for m.input.holds > 0 {
			step(<-results)
		}
		select {
		case msg := <-results:
			step(msg)
		default:
		}
	}
}
