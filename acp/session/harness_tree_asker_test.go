//go:build harness

package session_test

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestRealQwenNamesTheSubagentThatAsks(t *testing.T) {
	t.Parallel()
	for _, route := range []session.Choices{{Route: session.ACPRoute}, {Route: session.TerminalRoute}} {
		l := lab{rig.New(t, "qwen", rig.Asking), "qwen"}
		l.Model.On("hand over", model.Step{Calls: model.Subagent("Maker", "make a file")}, model.Step{Text: "Back."})
		l.Model.On("make a file", model.Step{Calls: model.Shell("touch made.txt")}, model.Step{Text: "Made."})
		s := l.launch(l.window(t), route)
		s.send("hand over")
		own := s.asks(1)[0]
		equal(t, own.From, "")
		s.choose(own, transcript.AllowOnce, "")
		s.until("the subagent asks", func() bool { return len(s.status.Requests) == 1 && s.status.Requests[0].ID != own.ID })
		equal(t, s.status.Requests[0].From, "Maker")
		s.until("its row needs you", func() bool { return len(s.status.Tree) == 1 && s.status.Tree[0].NeedsYou })
		s.choose(s.status.Requests[0], transcript.AllowOnce, "")
		tree := s.reaches(session.Idle).Tree
		equal(t, len(tree), 1)
		equal(t, tree[0].Status == transcript.Completed && !tree[0].NeedsYou, true)
	}
}
