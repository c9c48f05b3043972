//go:build harness

package session_test

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/transcript"
)

func TestMain(m *testing.M) { rig.Main(m) }

// lab is a real harness with a scripted model behind it.
type lab struct {
	*rig.Rig
	id string
}

func eachHarness(t *testing.T, test func(*testing.T, lab, *window)) {
	t.Parallel()
	for _, id := range rig.Harnesses {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			l := lab{rig.New(t, id, rig.Defaults), id}
			l.Model.On("first words", model.Step{Text: "First reply."})
			l.Model.On("second words", model.Step{Text: "Second reply."})
			l.Model.On("third words", model.Step{Text: "Third reply."})
			test(t, l, l.window(t))
		})
	}
}

// window has a registry of its own, so what one window begins is outside for the next.
func (l lab) window(t *testing.T) *window {
	return newWindow(t, withoutMock, func(c *session.Config) {
		paths, err := store.Under(t.TempDir())
		must(t, err)
		c.Paths, c.Env, c.Redactor = paths, l.Env, redact.New()
	})
}

func (l lab) launch(w *window, choices session.Choices) *tab {
	s, err := w.Launch(session.Spec{Dir: l.Project, Harness: l.id, Choices: choices})
	must(w.t, err)
	return w.follow(s)
}

func (l lab) files(t *testing.T) map[string][32]byte {
	sums := map[string][32]byte{}
	must(t, filepath.WalkDir(l.Home, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		sums[path] = sha256.Sum256(data)
		return err
	}))
	return sums
}

func (s *tab) exchange(message session.Message) {
	s.t.Helper()
	_, err := s.Exchange(s.t.Context(), message, nil)
	must(s.t, err)
}

// said is the conversation without the harness's own notices.
func (s *tab) said() []string {
	s.catchUp()
	return slices.DeleteFunc(s.lines(), func(line string) bool { return strings.HasPrefix(line, "notice") })
}

func (s *tab) spoken(ordinals ...string) {
	s.t.Helper()
	var want []string
	for _, ordinal := range ordinals {
		want = append(want, "user: "+strings.ToLower(ordinal)+" words", "agent: "+ordinal+" reply.", "-- end_turn")
	}
	equal(s.t, s.said(), want)
}

func TestRealConversationIsImportedResumedAndFollowed(t *testing.T) {
	eachHarness(t, func(t *testing.T, l lab, w *window) {
		outside := l.launch(l.window(t), session.Choices{Ask: true})
		outside.exchange(session.Typed("first words"))
		mode := outside.Status().Mode
		outside.stop()

		before := l.files(t)
		found, _ := w.foreign(l.Project)
		equal(t, len(found), 1)
		s := w.imports(found[0])
		s.spoken("First")
		equal(t, s.status.Usage.Used > 0, true)
		equal(t, l.files(t), before)

		outside.exchange(session.Typed("second words"))
		if slices.Contains([]string{"claude", "codex", "qwen"}, l.id) {
			equal(t, len(w.OpenOutside()), 1)
			s.Start(session.Choices{})
			s.fails("open in the harness's own program")
		}
		live, _ := l.window(t).foreign(l.Project)
		equal(t, len(live), 1)
		outside.stop()

		s.exchange(session.Typed("third words"))
		request := l.Model.WaitFor(t, "third words")
		equal(t, []int{request.Count("first words"), request.Count("second words")}, []int{1, 1})
		equal(t, s.Status().Mode, mode)
		equal(t, w.OpenOutside(), nil)
		s.stop()
		s.Start(session.Choices{})
		s.reaches(session.Idle)
		s.spoken("First", "Second", "Third")
	})
}

func TestRealTurnThatWasCutOffShowsNothingTwice(t *testing.T) {
	eachHarness(t, func(t *testing.T, l lab, w *window) {
		l.WriteFile(l.Path("a.txt"), "one\n")
		l.Model.On("look", model.Step{Think: "Hmm.", Text: "Looking.", Calls: model.Read(l.Path("a.txt"))},
			model.Step{Calls: model.SandboxedShell("ls")}, model.Step{Text: "Half way ", Hold: model.NewHold("through.")})
		s := l.launch(w, session.Choices{})
		s.send("look")
		s.until("the reply is under way", func() bool {
			for _, request := range s.status.Requests {
				answer, _ := request.Offer(transcript.AllowOnce)
				_ = s.Choose(request.ID, answer, "") // it may have been answered at the last look
			}
			return strings.Contains(strings.Join(s.lines(), "\n"), "Half way")
		})
		w = w.restarted()
		s = w.open(s.ID())
		before := s.said()
		s.Start(session.Choices{})
		s.reaches(session.Idle)
		equal(t, s.said(), before)
		equal(t, before[len(before)-1], "-- cut_off")
	})
}

func TestRealConversationIsForked(t *testing.T) {
	eachHarness(t, func(t *testing.T, l lab, w *window) {
		s := l.launch(w, session.Choices{Ask: true})
		s.exchange(session.Typed("first words"))
		made, err := s.Fork(t.Context())
		if l.id == "gemini" || l.id == "qwen" {
			contains(t, err.Error(), "cannot fork")
			return
		}
		must(t, err)
		s.exchange(session.Typed("second words"))
		fork := w.follow(made)
		fork.exchange(session.Typed("third words"))
		request := l.Model.WaitFor(t, "third words")
		equal(t, []int{request.Count("first words"), request.Count("second words")}, []int{1, 0})
		s.spoken("First", "Second")
		fork.spoken("First", "Third")
		equal(t, []string{fork.status.Model, fork.status.Effort, fork.status.Mode}, []string{s.status.Model, s.status.Effort, s.status.Mode})
	})
}

func TestRealSecretsStayMaskedWhenNothingStoresThem(t *testing.T) {
	eachHarness(t, func(t *testing.T, l lab, w *window) {
		const masked = "They were [secret] and [secret]."
		l.Model.On("say them", model.Step{Text: repeated})
		message, token := w.login()
		s := l.launch(w, session.Choices{})
		s.exchange(message)
		w.deleteLogin(token)

		w = w.restarted()
		s = w.open(s.ID())
		s.exchange(session.Typed("say them"))
		contains(t, drawable(s), masked)
		lacks(t, drawable(s), torn)
		w.neverShows(s)
		s.stop()

		conversations := 1
		if s.status.Forks {
			stranger := l.window(t)
			found, _ := stranger.foreign(l.Project)
			_, err := stranger.imports(found[0]).Fork(t.Context())
			must(t, err)
			conversations++
		}
		must(t, w.Delete(t.Context(), s.ID()))
		w = w.restarted()
		found, titles := w.foreign(l.Project)
		equal(t, len(found), conversations)
		lacks(t, strings.Join(titles, " "), storedValue, typedValue, "withheld")
		for _, one := range found {
			w = w.restarted()
			s = w.imports(one)
			contains(t, drawable(s), "Use [secret] and [secret].", masked)
			w.neverShows(s)
		}
	})
}
