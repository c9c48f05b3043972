package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/harness"
	"battlelab/acp/session"
)

var lastYear = time.Now().AddDate(-1, 0, 0).Truncate(time.Second)

func withoutMock(c *session.Config) {
	c.Catalog = slices.DeleteFunc(c.Catalog, func(h harness.Harness) bool { return h.ID == "mock" })
}

func TestAProjectsConversationsAreListedAndImportedOnce(t *testing.T) {
	w := newWindow(t, withoutMock)
	repo, tree := filepath.Join(w.Paths.Home, "repo"), filepath.Join(w.Paths.Home, "tree")
	w.write(filepath.Join(repo, ".git/worktrees/tree/gitdir"), tree+"/.git\n")
	w.write(filepath.Join(tree, ".git"), "gitdir: "+repo+"/.git/worktrees/tree\n")
	w.claudeHas("a", repo, `,"permissionMode":"plan"`, lastYear, "> go", "Done.")
	w.claudeHas("b", repo+"/sub", "", lastYear, "> below "+secret)
	w.claudeHas("c", tree, "", lastYear, "> in a worktree")
	w.claudeHas("d", repo+"2", "", lastYear, "> another project")
	w.claudeHas("e", repo, "", lastYear)
	_, titles := w.foreign(repo)
	equal(t, titles, []string{"below [secret]", "go", "in a worktree"})

	from := session.Foreign{Harness: "claude", Conversation: "a", Dir: repo}
	var windows sync.WaitGroup
	for range 4 {
		other := w.another()
		windows.Go(func() {
			if _, err := other.Import(t.Context(), from); err != nil {
				t.Error(err)
			}
		})
	}
	windows.Wait()
	s := w.imports(from)
	s.shows(oneTurn...)
	equal(t, stored(w), 1)
	equal(t, fmt.Sprint(s.status.State, " ", s.status.Mode, " ", s.status.Usage.Used), "detached plan 200")
	equal(t, s.status.Active, lastYear.Add(time.Second))
	_, titles = w.foreign(tree)
	equal(t, titles, []string{"below [secret]", "in a worktree"})

	_, err := w.Import(t.Context(), session.Foreign{Harness: "claude", Conversation: "gone", Dir: repo})
	contains(t, err.Error(), "no transcript")
}

func TestTurnsMadeOutsideComeBackWithTheirNarrowerMode(t *testing.T) {
	w := newWindow(t, withoutMock)
	w.install("claude")
	w.claudeHas("s1", w.Paths.Home, `,"permissionMode":"auto"`, lastYear, "> go", "Done.")
	s := w.imports(session.Foreign{Harness: "claude", Conversation: "s1", Dir: w.Paths.Home})
	w.claudeHas("s1", w.Paths.Home, `,"permissionMode":"default"`, lastYear, "> go", "Done.", "> go", "Again.")
	s.Start(session.Choices{})
	agent, call := loading(w)
	replays(agent, "> go", "Done.", "> go", "Again.")
	agent.Reply(call, "{"+configOptions("small", "auto")+"}")
	takes(t, agent, "session/set_config_option", "value", "default", configOptions("small", "default"))
	equal(t, s.reaches(session.Idle).Usage.Used, 400)
	s.shows(append(oneTurn[:3:3], "user: go", "agent: Again.", "-- end_turn")...)
}

func TestAConversationOpenInTheHarnessIsNotResumed(t *testing.T) {
	w := newWindow(t, withoutMock)
	w.install("claude")
	w.claudeHas("s1", w.Paths.Home, "", lastYear, "> go", "Done.")
	s := w.imports(session.Foreign{Harness: "claude", Conversation: "s1", Dir: w.Paths.Home})
	equal(t, w.OpenOutside(), nil)
	w.write(filepath.Join(w.Paths.Home, ".claude/sessions/1.json"), fmt.Sprintf(`{"pid":%d,"sessionId":"s1"}`, os.Getpid()))
	equal(t, w.OpenOutside(), map[string]string{s.ID(): "Claude Code"})
	s.send("more")
	s.fails("open in the harness's own program")
	equal(t, w.program.Launched(), false)
	equal(t, s.queue(), []string{"more (paused)"})
}

func TestAHarnessWithoutAReaderIsAsked(t *testing.T) {
	w := newWindow(t)
	w.program.Serve(func(a *mock.Agent) {
		a.Hello(`"agentCapabilities":{"loadSession":true,"sessionCapabilities":{"list":{}}}`)
		for {
			switch call := a.Next(); {
			case call.Method == "session/load":
				replays(a, "> go", "Done.")
				a.Reply(call, "null")
			case call.Param("cursor") == "":
				a.Reply(call, `{"sessions":[{"sessionId":"s0","cwd":"/"}],"nextCursor":"more"}`)
			default:
				a.Reply(call, fmt.Sprintf(`{"sessions":[{"sessionId":"s1","cwd":%q,"title":"Old\u001b[2J work","updatedAt":%q}]}`, w.Paths.Home, lastYear.Format(time.RFC3339)))
			}
		}
	})
	found, titles := w.foreign(w.Paths.Home)
	equal(t, titles, []string{"Old work"})
	s := w.imports(found[0])
	s.shows(oneTurn...)
	equal(t, s.status.Active, lastYear)
	equal(t, s.status.Title, "Old work")
	s.Start(session.Choices{})
	s.reaches(session.Idle)
	s.shows(oneTurn...)
}
