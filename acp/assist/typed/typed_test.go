package typed_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"battlelab/acp/assist/typed"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	first, second = "run the tests again", "write the changelog"
	foreign       = "review @main.go and report all that you find"
	byUser        = transcript.ByUser
)

func TestWhatIsGathered(t *testing.T) {
	const forked = `"forkedFrom":{"sessionId":"a"}`
	for name, c := range map[string]struct {
		make func(home)
		want []string
		note string
	}{
		"nothing": {make: func(home) {}},
		"repeats, newest first, by each message's date": {want: []string{"1/1 " + second, "3/2 " + first}, make: func(h home) {
			h.claude("a", h.user(h.ago(31*24*60), "a message of last month"), h.user(time.Time{}, "a message with no date"), h.user(h.ago(9), first), h.user(h.ago(1), second))
			h.claude("b", h.user(h.ago(8), "run  the tests\nagain"), h.user(h.ago(7), first))
		}},
		"a password that was told, and then typed bare": {want: []string{"1/1 " + first}, make: func(h home) {
			h.claude("a", h.user(h.ago(9), "the password is Zebra42x"), h.user(h.ago(8), first))
			h.claude("b", h.user(h.ago(1), "once more, with Zebra42x"))
		}},
		"what nobody typed": {want: []string{"1/1 " + first}, make: func(h home) {
			at := h.ago(1)
			h.claude("a", h.user(at, foreign, `"isSidechain":true`), h.user(at, foreign, `"isMeta":true`), h.user(at, foreign, `"isCompactSummary":true`),
				h.user(at, foreign, `"origin":{"kind":"task-notification"}`), h.user(at, "# Handoff from Codex"), h.user(at, "/review the branch"), h.user(at, "too short"),
				h.user(at, first+"\n<system-reminder>injected</system-reminder>"))
			h.codex("sessions/1/1/1", "b", `,"parent_thread_id":"c"`, foreign)
			h.codex("sessions/1/1/1", "d", `,"source":{"subagent":"review"}`, foreign)
		}},
		"ours once, and what was typed outside later": {want: []string{"1/1 " + second, "1/1 " + first}, make: func(h home) {
			h.ours("claude", "a", h.ago(8), said(h.ago(9), byUser, first), said(h.ago(8), "workflow", "/expands"))
			h.claude("a", h.user(h.ago(9).Add(time.Second), first), h.user(h.ago(8).Add(time.Second), "what the command expands to"), h.user(h.ago(1), second))
		}},
		"a terminal's turn that has not ended": {want: []string{"1/1 " + first}, make: func(h home) {
			h.ours("claude", "a", h.ago(1), said(h.ago(2), byUser, first), said(h.ago(1), byUser, "\u2060"+strings.ReplaceAll(foreign, "@", `\@`)+" /tmp/a.png"))
			must(h.t, h.Sessions.Registry().AddSent([]registry.Sent{{Session: "a", Message: registry.Message{Text: foreign, Author: transcript.ByAgent}}}))
		}},
		"a fork of ours made outside": {want: []string{"1/1 " + second, "1/1 " + first}, make: func(h home) {
			h.ours("claude", "a", h.ago(7), said(h.ago(9), byUser, first), said(h.ago(8), transcript.ByTemplate, foreign))
			one, two := h.ago(9).Add(time.Second), h.ago(8).Add(time.Second)
			h.claude("a", h.user(one, first), h.user(two, foreign))
			h.claude("b", h.user(one, first, forked), h.user(two, foreign, forked), h.user(h.ago(1), second))
		}},
		"our own fork": {want: []string{"1/1 " + first}, make: func(h home) {
			h.ours("claude", "a", h.ago(200), said(h.ago(200), byUser, first))
			h.ours("claude", "b", h.ago(100), said(h.ago(200), byUser, first))
		}},
		"no record of who wrote what, and its fork": {note: "who wrote what, or where a secret is: 3", make: func(h home) {
			h.ours("claude", "c", h.ago(5))
			h.claude("c", h.user(h.ago(1), foreign))
			h.codex("sessions/1/1/1", "a", `,"originator":"battlelab"`, foreign)
			h.codex("sessions/1/1/1", "b", `,"forked_from_id":"a"`, foreign)
		}},
		"a secret that cannot be found again": {want: []string{"1/1 " + first}, note: "where a secret is: 1", make: func(h home) {
			h.ours("claude", "a", h.ago(8), said(h.ago(9), byUser, first))
			must(h.t, h.Sessions.Registry().AddMask("claude", registry.Mask{ID: "m", Conversation: "a", At: h.ago(9), Length: 50}))
			h.claude("a", h.user(h.ago(1), second))
		}},
		"a project that keeps no transcripts": {make: func(h home) {
			h.claude("a", h.user(h.ago(1), first))
			must(h.t, h.Sessions.Registry().ChangeProject(h.path("project"), func(p *registry.Project) { p.Unlogged = true }))
		}},
		"archived": {want: []string{"1/1 " + second}, make: func(h home) {
			for _, id := range []string{"ours", "web", "bare", "aliased", "unreviewed", "moved"} {
				h.claude(id, h.user(h.ago(1), "archived as "+id))
			}
			h.claude("kept", h.user(h.ago(1), second))
			h.ours("claude", "ours", h.ago(5), said(h.ago(5), byUser, first))
			must(h.t, h.Sessions.Registry().SetArchived("ours", true))
			h.write(".claude/projects-archive/p/moved.jsonl")
			h.ours("codex", "c", h.ago(5), said(h.ago(5), byUser, first))
			h.codex("archived_sessions", "c", "", first)
			h.write(".config/agent-sessions/metadata.json", `{"claude:web":{"archived":true},"bare":{"archived":true},"claude:new-1":{"archived":true},
				"claude:unreviewed":{"review_excluded":true},"claude:kept":{"archived":null},"__aliases__":{"claude:new-1":"claude:aliased"}}`)
		}},
		"a worktree of an excluded project": {make: func(h home) {
			h.Configure(`folder_exclusions = ["~/private"]`)
			h.write("project/.git", "gitdir: "+h.path("private/.git/worktrees/project"))
			h.claude("a", h.user(h.ago(1), first))
		}},
		"a secret at the cut": {want: []string{"1/1 " + strings.Repeat("a ", 745) + "[secret] …"}, make: func(h home) {
			h.StoreSecret("word", "plum-orchard-evening")
			h.claude("a", h.user(h.ago(1), strings.Repeat("a ", 745)+"plum-orchard-evening and more"))
		}},
		"a huge picture and a huge paste": {want: []string{"1/1 " + first}, note: "over 64 KB: 1", make: func(h home) {
			huge := strings.Repeat("word ", 1<<18)
			h.claude("a", h.user(h.ago(2), huge), strings.Replace(h.user(h.ago(1), first), "[", `[{"type":"image","source":{"data":"`+huge+`"}},`, 1))
		}},
		"a harness that cannot be read": {want: []string{"1/1 " + first}, note: "OpenCode's conversations could not", make: func(h home) {
			h.write(".local/share/opencode/opencode.db", strings.Repeat("no database ", 100))
			h.claude("a", h.user(h.ago(1), first))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			c.make(h)
			all := h.gather()
			equal(t, counts(all), c.want)
			if notes := strings.Join(all.Notes, " "); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("the notes are %q, want %q", notes, c.note)
			}
		})
	}
}

func TestCredentialBeyondTheCutWithholdsTheMessage(t *testing.T) {
	h := newHome(t)
	text := strings.Repeat("words ", 400) + "postgres://admin:hunter2pass@db/app"
	h.claude("a", h.user(h.ago(3), text), h.user(h.ago(2), text), h.user(h.ago(1), first))
	equal(t, h.gather(), typed.Gathered{Messages: []typed.Message{{Text: first, Count: 1, Sessions: 1}}, Days: 30, Sessions: 1, Total: 1, Withheld: 1})
}

func TestLimitsKeepTheNewest(t *testing.T) {
	for _, c := range []struct{ sessions, each, padding, wantSessions, wantMessages int }{
		{70, 1, 0, 60, 60}, {1, 500, 0, 1, 400}, {1, 500, 20_000, 1, 40},
	} {
		h := newHome(t)
		for s := range c.sessions {
			var lines []string
			for m := range c.each {
				lines = append(lines, h.user(h.ago(s+m), fmt.Sprint("message number ", s+m, strings.Repeat(" a", c.padding))))
			}
			h.claude(fmt.Sprint(s), lines...)
		}
		all := h.gather()
		equal(t, []int{all.Sessions, len(all.Messages)}, []int{c.wantSessions, c.wantMessages})
		equal(t, strings.Fields(all.Messages[len(all.Messages)-1].Text)[2], fmt.Sprint(c.wantMessages-1))
	}
}

func TestUnreadableGuardsFail(t *testing.T) {
	for _, name := range []string{"template-variables.json", "prefs.json", "metadata.json"} {
		h := newHome(t)
		h.StoreSecret("word", "plum-orchard-evening")
		h.claude("a", h.user(h.ago(1), first))
		h.gather()
		must(t, os.WriteFile(h.path(".config/agent-sessions/"+name), []byte("{"), 0o600))
		if all, err := typed.Gather(t.Context(), h.Sessions, h.now); err == nil {
			t.Errorf("with a damaged %s: %v", name, all)
		}
	}
}
