package session_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestClaudesTasksBecomeTheTree(t *testing.T) {
	s, agent := recorded(t, "claude")
	play(s, agent, "claude-tree")
	var rows []string
	for _, c := range s.Status().Tree {
		rows = append(rows, strings.Join(strings.Fields(fmt.Sprintf("%.4s/%.4s %s %s %s %s %d", c.Parent, c.ID, c.Kind, c.Title, c.Phase, c.Status, c.Tokens)), " "))
	}
	equal(t, rows, []string{
		"/bpa5 shell Count completed 0",
		"/wpes workflow Run a probe Sum completed 3693",
		"wpes/a9de scan:a Scan completed 1231", "wpes/a7c5 scan:b Scan completed 1231", "wpes/a02c sum Sum completed 1231",
		"/a550 Outer completed 1280", "a550/af4e Look around completed 1280",
	})
	contains(t, s.Status().Tree[0].Output, "/tasks/bpa5gl1tn.output")
	s.catchUp()
	lacks(t, strings.Join(s.lines(), "\n"), "touch child.txt")

	outer, err := s.View(s.Status().Tree[5].ID).Next(t.Context())
	must(t, err)
	talk := tab{entries: outer.Entries}
	equal(t, talk.lines(), []string{"user: delegate @@agent", "[think completed] Subagent: Look around", "agent: Done."})
}

func claudeSays(agent *mock.Agent, members ...string) {
	for _, message := range members {
		agent.Raw(`{"jsonrpc":"2.0","method":"_claude/sdkMessage","params":{"sessionId":"` + agent.Session + `","message":{` + message + `}}}`)
	}
	agent.Sync()
}

func TestClaudesCommandJoinsTheTreeOnlyInTheBackground(t *testing.T) {
	s, agent := recorded(t, "claude")
	agent.Session = s.Status().Conversation
	claudeSays(agent, `"subtype":"task_started","task_type":"local_bash","task_id":"a"`, `"subtype":"task_notification","task_id":"a","status":"completed"`,
		`"subtype":"task_started","task_type":"local_bash","task_id":"b","description":"Build"`)
	equal(t, s.treeLines(), nil)

	claudeSays(agent, `"subtype":"task_updated","task_id":"b","patch":{"is_backgrounded":true}`)
	equal(t, s.treeLines(), []string{"/b Build " + string(transcript.InProgress) + " 0"})
	equal(t, s.Status().State, session.Idle)
}
