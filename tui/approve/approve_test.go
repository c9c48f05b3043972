package approve

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/control"
	"battlelab/tui/pane/panetest"
)

func TestALongMessageScrollsAboveTheAnswers(t *testing.T) {
	var message strings.Builder
	for i := range 40 {
		fmt.Fprintf(&message, "step %d.\n", i)
	}
	d := panetest.New(t)
	d.Height = 19
	inbox := New(d, nil)
	inbox.waiting = []*control.Approval{{Proposal: control.Proposal{
		Act: control.Send, Asker: "Codex", Target: "Fix checkout", Harness: "Claude Code", Mode: "bypass", Unasked: true,
		Dir: "~/" + strings.Repeat("deep/", 20) + "shop", Images: []string{"cart.png"}, Text: message.String(),
	}}}
	d.Run(inbox.Open())
	d.Sees("Codex", "Fix checkout", "acts without asking", "shop", "cart.png", "step 0.", "lines 1-", "Refuse")
	d.Lacks("step 39.")
	d.Press("pgdown", "pgdown", "pgdown", "pgdown")
	d.Sees("step 39.", "Refuse", "Allow once")

	d.Press("esc")
	if len(d.Dialogs) != 0 || inbox.Count() != 1 {
		t.Errorf("after Esc, %d dialogs are open and %d requests wait; want 0 and 1", len(d.Dialogs), inbox.Count())
	}
}
