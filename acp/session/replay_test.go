package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/registry"
)

// restarted closes the window, and gives a new one that remembers no secret.
func (w *window) restarted() *window {
	must(w.t, w.Close())
	c := w.Config
	c.Redactor = redact.New()
	return w.with(c)
}

// replays sends a conversation in which lines that begin with "> " are the user's.
func replays(agent *mock.Agent, lines ...string) {
	for i, line := range lines {
		if typed, ok := strings.CutPrefix(line, "> "); ok {
			agent.Update("user_message_chunk", mock.Content(typed), fmt.Sprintf(`"messageId":"%d"`, i))
		} else {
			agent.Say(line)
		}
	}
}

// resumes starts a session against a replay.
func (w *window) resumes(s *tab, lines ...string) *mock.Agent {
	w.t.Helper()
	s.Start(session.Choices{})
	agent, call := loading(w)
	replays(agent, lines...)
	agent.Reply(call, "null")
	s.reaches(session.Idle)
	return agent
}

func TestAReplayAddsOnlyTheTurnsThatWeLack(t *testing.T) {
	outside := []string{"user: outside", "agent: Out.", "-- end_turn"}
	for name, c := range map[string]struct{ replay, added []string }{
		"the same":    {[]string{"> go", "Done."}, nil},
		"nothing":     {nil, nil},
		"gone on":     {[]string{"> go", "Done.", "> outside", "Out."}, outside},
		"said again":  {[]string{"> go", "Done.", "> go", "Again."}, []string{"user: go", "agent: Again.", "-- end_turn"}},
		"rewritten":   {[]string{"> The user says: go", "Done.", "> outside", "Out."}, outside},
		"never typed": {[]string{"> <session_context>x", "> go", "Done.", "> <system-reminder>y", "> outside", "Out."}, outside},
		"unanswered":  {[]string{"> go", "Done.", "> hello?"}, []string{"user: hello?", "-- unfinished"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWindow(t)
			s := detached(w)
			watched := s.status.LastTurn
			for range 2 {
				w.resumes(s, c.replay...)
				s.shows(slices.Concat(oneTurn, c.added)...)
				s.stop()
			}
			equal(t, s.status.LastTurn, watched)
			w.another().open(s.ID()).shows(slices.Concat(oneTurn, c.added)...)
		})
	}
}

func TestTextMeantOnlyForTheModelIsHidden(t *testing.T) {
	w := newWindow(t)
	s := detached(w)
	s.Start(session.Choices{})
	agent, call := loading(w)
	replays(agent, "> go", "Done.")
	agent.Update("user_message_chunk", `"content":{"type":"text","text":"synthetic","annotations":{"audience":["assistant"]}}`)
	agent.Reply(call, "null")
	s.reaches(session.Idle)
	s.shows(oneTurn...)
}

func TestATurnThatWasCutOffIsCompletedAndKeepsItsMark(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	agent.Say("Half")
	agent.Sync()
	w = w.restarted()
	s = w.open(s.ID())
	for range 2 {
		s.Start(session.Choices{})
		agent, call := loading(w)
		replays(agent, "> go", "Half, then whole.")
		agent.Update("tool_call", `"toolCallId":"t","title":"Build","status":"completed"`)
		replays(agent, "Built.", "> next", "Yes.")
		agent.Reply(call, "null")
		s.reaches(session.Idle)
		s.shows("user: go", "agent: Half, then whole.", "-- cut_off", "[completed] Build", "agent: Built.", "user: next", "agent: Yes.", "-- end_turn")
		s.stop()
	}
}

func TestAProjectWithoutTranscriptsIsShownFromTheReplay(t *testing.T) {
	w := newWindow(t)
	must(t, w.ChangeProject(w.Paths.Home, func(p *registry.Project) { p.Unlogged = true }))
	id := detached(w).ID()
	w = w.restarted()
	s := w.open(id)
	w.resumes(s)
	contains(t, drawable(s), "gave nothing of this conversation")
	w = w.restarted()
	s = w.open(id)
	w.resumes(s, "> go", "Done.")
	s.shows(oneTurn...)
}

// claudeHas writes a conversation as Claude Code would, each line a second after the one before.
func (w *window) claudeHas(id, dir, more string, start time.Time, lines ...string) {
	var log strings.Builder
	for i, line := range lines {
		kind := `"assistant"`
		if typed, ok := strings.CutPrefix(line, "> "); ok {
			kind, line = `"user","origin":{"kind":"human"}`, typed
		}
		at := start.Add(time.Duration(i) * time.Second).Format(time.RFC3339Nano)
		fmt.Fprintf(&log, `{"type":%s,"cwd":%q,"timestamp":%q,"message":{"content":%q,"usage":{"input_tokens":%d}}%s}`+"\n", kind, dir, at, line, 100*(i+1), more)
	}
	w.write(filepath.Join(w.Paths.Home, ".claude", "projects", strings.ReplaceAll(dir, "/", "-"), id+".jsonl"), log.String())
}

func (w *window) write(path, text string) {
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(path, []byte(text), 0o600))
}

func (w *window) foreign(dir string) (found []session.Foreign, titles []string) {
	w.t.Helper()
	found, err := w.Foreign(w.t.Context(), dir)
	must(w.t, err)
	for _, one := range found {
		titles = append(titles, one.Title)
	}
	slices.Sort(titles)
	return found, titles
}

func (w *window) imports(from session.Foreign) *tab {
	w.t.Helper()
	s, err := w.Import(w.t.Context(), from)
	must(w.t, err)
	return w.follow(s)
}
