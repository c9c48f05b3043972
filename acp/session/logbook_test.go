package session_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/registry"
)

func (w *window) search(text string) (snippets []string) {
	w.t.Helper()
	hits, err := w.Search(w.t.Context(), registry.Query{Text: text, Limit: 10})
	must(w.t, err)
	for _, hit := range hits {
		snippets = append(snippets, hit.Snippet.String())
	}
	return snippets
}

// stranger is another process on the same home, with a redactor of its own.
func (w *window) stranger() *window {
	c := w.Config
	c.Redactor = redact.New()
	return w.with(c)
}

func (w *window) keepTranscripts(of *tab, keep bool) {
	must(w.t, w.stranger().ChangeProject(of.Status().Project, func(p *registry.Project) { p.Unlogged = !keep }))
}

// streams has the agent say something, and stores the session.
func (s *tab) streams(agent *mock.Agent, text string) {
	agent.Say(text)
	agent.Sync()
	must(s.t, s.Save())
}

// logs has the agent print a line beside the protocol, and waits until the log has it.
func (w *window) logs(s *tab, agent *mock.Agent, line string) {
	w.t.Helper()
	agent.Stderr(line + " !\n")
	deadline := time.After(mock.Patience)
	for tick := time.Tick(time.Millisecond); ; {
		if log, _ := os.ReadFile(filepath.Join(w.Paths.State, "logs", s.ID()+".log")); strings.Contains(string(log), line) {
			return
		}
		select {
		case <-tick:
		case <-deadline:
			w.t.Fatalf("the log lacks %q", line)
		}
	}
}

func TestAReplyCanBeFoundWhileItStreams(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	s.streams(agent, "See parseHT")
	s.streams(agent, "TPHeader!")
	equal(t, w.stranger().search("httphead"), []string{"See parseHTTPHeader!"})
}

func TestASecretStoredLaterIsMaskedAndThenErasedUnderALiveSession(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle()
	padding := strings.Repeat("x", 107) + " " // so that the title is cut inside the secret
	s.send(padding + storedValue)
	agent.Prompt()
	s.send("queued " + storedValue)
	s.SetDraft(session.Typed("draft " + storedValue))
	s.streams(agent, "Got "+storedValue[:9])
	s.streams(agent, storedValue[9:]+"!")
	w.logs(s, agent, "using "+storedValue)
	equal(t, len(w.history()), 2)

	w.store("later")
	other := w.stranger()
	equal(t, other.search("got"), []string{"Got [secret]!"})
	equal(t, other.search(storedValue[:9]), nil)
	status, _, err := other.Read(s.ID())
	must(t, err)
	equal(t, status.Title, padding+"[secret]…")

	// The prompt, the reply, the title, the draft, the queue, the log, and two sent messages of which one has the title.
	const places = 9
	hits, err := other.Exposed(t.Context())
	must(t, err)
	equal(t, hits, places)
	contains(t, w.onDisk(), storedValue)
	_, err = other.Erase(t.Context())
	must(t, err)
	lacks(t, w.onDisk(), storedValue[:9], storedValue[6:])

	s.streams(agent, " And more!")
	w.logs(s, agent, "still running")
	equal(t, other.search("more"), []string{"Got [secret]! And more!"})
	must(t, w.Close())
	lacks(t, w.onDisk(), storedValue[:9], storedValue[6:])
}

func TestDeletingEndsTheProcessAndLeavesNothing(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle()
	s.send("a private question")
	agent.Prompt()
	agent.Update("agent_message_chunk", `"content":{"type":"image","mimeType":"image/png","data":"cHJpdmF0ZSBwaWN0dXJl"}`)
	s.streams(agent, "a private answer!")
	w.logs(s, agent, "a private line")
	contains(t, w.onDisk(), "private picture")

	if err := w.stranger().Delete(t.Context(), s.ID()); !errors.Is(err, registry.ErrHeld) {
		t.Fatalf("deleting from elsewhere gave %v", err)
	}
	must(t, w.Delete(t.Context(), s.ID()))
	equal(t, s.Status().State, session.Detached)
	contains(t, w.Delete(t.Context(), s.ID()).Error(), "no session")
	must(t, s.Save())
	must(t, w.Close())
	lacks(t, w.onDisk(), "private")
	left, err := filepath.Glob(filepath.Join(w.Paths.State, "*", s.ID()+"*"))
	must(t, err)
	equal(t, left, nil)
}

func TestAProjectThatOptsOutStoresNoTextAndCanStillResume(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle()
	w.keepTranscripts(s, false)
	s.send("a private question")
	agent.Prompt()
	s.send("a private follow-up")
	s.SetDraft(session.Typed("a private draft"))
	agent.Stderr("a private line\n")
	agent.Update("agent_message_chunk", `"content":{"type":"image","mimeType":"image/png","data":"cHJpdmF0ZSBwaWN0dXJl"}`)
	s.streams(agent, "a private answer!")
	s.stop()
	must(t, w.Close())
	lacks(t, w.onDisk(), "private")

	again := w.another().open(s.ID())
	again.shows()
	again.Start(session.Choices{})
	agent = w.program.Accept()
	agent.Hello(`"agentCapabilities":{"loadSession":true}`)
	agent.Reply(agent.Expect("session/load"), "{}")
	again.reaches(session.Idle)
}

func TestOptingBackInLeavesATranscriptThatCanBeRead(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	s.streams(agent, "Kept!")
	w.keepTranscripts(s, false)
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	s.send("private")
	agent.Prompt()
	s.streams(agent, "Begun!")
	w.keepTranscripts(s, true)
	s.streams(agent, " Ended!")
	w.stranger().open(s.ID()).shows("user: go", "agent: Kept!",
		"notice info: Part of the conversation is missing here: the project was keeping no transcripts.", "agent", "agent: Begun! Ended!")
}
