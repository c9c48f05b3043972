package tab

import (
	"strings"
	"testing"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestTheLineUnderThePaneNamesTheChildThatAsks(t *testing.T) {
	tab := &Tab{}
	tab.Status = session.Status{State: session.NeedsYou, Tree: []transcript.Child{{Title: "Idler"}, {Title: "Maker", NeedsYou: true}}}
	for _, queue := range [][]session.Queued{nil, {{}}} {
		tab.Status.Queue = queue
		if line := tab.terminalStatus(80); !strings.Contains(line, "Maker asks") {
			t.Errorf("with %d queued, the line is %q", len(queue), line)
		}
	}
}
