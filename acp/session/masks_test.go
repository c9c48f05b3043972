package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/library"
)

const (
	sentLogin = "> Use " + storedValue + " and " + typedValue + "."
	repeated  = "They were " + storedValue + " and " + typedValue + "."
	torn      = "Only battlelab's own transcript is shown"
)

// forgotten sends a stored and a typed secret to a harness, and gives a new window once neither is stored anywhere.
func forgotten(w *window, harness string, sends int) (*window, *tab) {
	message, token := w.login()
	s, agent := w.launch(harness, session.Choices{}), w.program.Accept()
	agent.Hello(`"agentCapabilities":{"loadSession":true,"sessionCapabilities":{"fork":{}}}`)
	agent.Begin()
	for range sends {
		must(w.t, s.SendWhenStarted(w.t.Context(), message))
		agent.Prompt()
		agent.Say("Done.")
		agent.EndTurn("end_turn")
		s.reaches(session.Idle)
	}
	w.deleteLogin(token)
	w = w.restarted()
	return w, w.open(s.ID())
}

func (w *window) deleteLogin(token library.Variable) {
	lib := library.Open(w.Paths)
	snapshot, err := lib.Load()
	must(w.t, err)
	must(w.t, lib.DeleteTemplate(snapshot.Templates[0]))
	must(w.t, lib.DeleteVariable(token))
}

func (w *window) neverShows(s *tab) {
	w.t.Helper()
	must(w.t, s.Save())
	lacks(w.t, drawable(s)+s.Status().Title+w.onDisk(), storedValue, typedValue, storedValue[:9])
}

func TestSentSecretsAreFoundAgainInTheReplay(t *testing.T) {
	for name, copied := range map[string]string{
		"as it was":   sentLogin,
		"spaced anew": ">   Use\t" + storedValue + "\nand " + typedValue + ". ",
		"wrapped":     "> Context.\n" + sentLogin[2:] + "\nMore context.",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, s := forgotten(newWindow(t), "mock", 1)
			agent := w.resumes(s, copied, "Done.", "> and?", repeated)
			s.send("again")
			agent.Prompt()
			agent.Update("session_info_update", `"title":`+mock.Quote("Use "+storedValue[:9]+"…"))
			agent.Say(repeated)
			agent.EndTurn("end_turn")
			s.reaches(session.Idle)
			const masked = "agent: They were [secret] and [secret]."
			s.shows("user: Use [secret: token] and [secret: code].", "agent: Done.", "-- end_turn",
				"user: and?", masked, "-- end_turn", "user: again", masked, "-- end_turn")
			w.neverShows(s)
		})
	}
}

func TestWhereASecretIsNotFoundOnlyOurCopyIsUsed(t *testing.T) {
	for name, c := range map[string]struct {
		sends  int
		replay []string
	}{
		"dropped":           {1, nil},
		"rewritten":         {1, []string{"> They gave " + storedValue + " and " + typedValue, "Done."}},
		"secret changed":    {1, []string{"> Use " + storedValue + " and `" + typedValue + "`.", "Done."}},
		"one of two is off": {2, []string{sentLogin, "Done."}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, s := forgotten(newWindow(t), "mock", c.sends)
			for range 2 {
				agent := w.resumes(s, append(c.replay, "> and?", repeated)...)
				agent.Update("session_info_update", `"title":`+mock.Quote(repeated))
				agent.Sync()
				s.stop()
			}
			equal(t, strings.Count(strings.Join(s.lines(), "\n"), torn), 1)
			lacks(t, drawable(s), "and?")
			w.neverShows(s)
		})
	}
}

func TestASecretTypedIntoAMessageStaysMasked(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle()
	s.send(secret)
	agent.Prompt()
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	w = w.restarted()
	s = w.open(s.ID())
	w.resumes(s, "> "+secret, "> and?", "It is "+secret)
	s.shows("user: [secret]", "-- end_turn", "user: and?", "agent: It is [secret]", "-- end_turn")
}

func TestMasksOutliveTheirSessionAndCoverForksMadeOutside(t *testing.T) {
	w := newWindow(t, withoutMock)
	w.install("claude")
	w, s := forgotten(w, "claude", 1)
	must(t, w.Delete(t.Context(), s.ID()))
	home, now := w.Paths.Home, time.Now()
	w.claudeHas("s1", home, "", now, sentLogin, repeated)
	w.claudeHas("copy", home, "", now, sentLogin, repeated)
	w.claudeHas("fork", home, `,"forkedFrom":{"sessionId":"s1"}`, now, "> so "+typedValue, repeated)

	const masked = "Use [secret] and [secret]."
	found, titles := w.restarted().foreign(home)
	equal(t, titles, []string{masked, masked, "so [secret]"})
	for _, one := range found {
		fresh := w.restarted()
		s := fresh.imports(one)
		contains(t, drawable(s), "They were [secret] and [secret].")
		fresh.neverShows(s)
		must(t, fresh.Delete(t.Context(), s.ID()))
	}

	must(t, os.Remove(filepath.Join(home, ".claude", "projects", strings.ReplaceAll(home, "/", "-"), "s1.jsonl")))
	w = w.restarted()
	_, titles = w.foreign(home)
	equal(t, titles, []string{"Title withheld: it may hold a secret", masked})
	w = w.restarted()
	s = w.imports(session.Foreign{Harness: "claude", Conversation: "fork", Dir: home})
	contains(t, drawable(s), torn)
	w.neverShows(s)
}

func TestAForkKeepsTheTranscriptAndTheMasks(t *testing.T) {
	w, parent := forgotten(newWindow(t), "mock", 1)
	made := make(chan *session.Session)
	go func() {
		defer close(made)
		if fork, err := parent.Fork(t.Context()); err != nil {
			t.Error(err)
		} else {
			made <- fork
		}
	}()
	agent := w.program.Accept()
	agent.Hello(mock.Capable)
	agent.Reply(agent.Expect("session/fork"), `{"sessionId":"s2"}`)
	fork := w.follow(<-made)
	fork.shows(parent.lines()...)
	equal(t, fork.status.Title, parent.status.Title+" (fork)")

	fork.Start(session.Choices{})
	agent = w.program.Accept()
	agent.Session = "s2"
	agent.Hello(mock.Capable)
	call := agent.Expect("session/load")
	equal(t, call.Param("sessionId"), "s2")
	replays(agent, "> a summary", repeated)
	agent.Reply(call, "null")
	fork.reaches(session.Idle)
	contains(t, drawable(fork), torn)
	w.neverShows(fork)
}

func TestAHarnessThatCannotForkSaysSo(t *testing.T) {
	s := detached(newWindow(t))
	_, err := s.Fork(t.Context())
	equal(t, s.status.Forks, false)
	contains(t, err.Error(), "cannot fork")
}
