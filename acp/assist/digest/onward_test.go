package digest_test

import (
	"fmt"
	"testing"

	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/transcript"
)

func TestARunningTurnWaitsUntilItHasEnded(t *testing.T) {
	source := digest.Source{Redactor: redact.New(), Entries: talk("user:one", "agent:two")}
	source.Entries = append(append(source.Entries, transcript.Entry{Kind: transcript.KindTurnEnd}), talk("user:three", "agent:fo")...)
	source.Status.State = session.Working
	turns, next, full := source.Onward(digest.Bookmark{}, 1000, 1000)
	if got := fmt.Sprint(turns, full, source.Settled()); got != "[{user one} {agent two}] false false" {
		t.Errorf("while it ran: %s", got)
	}
	source.Status.State, source.Entries[4].Text = session.Idle, "four"
	turns, _, full = source.Onward(next, 1000, 1000)
	if got := fmt.Sprint(turns, full, source.Settled()); got != "[{user three} {agent four}] false true" {
		t.Errorf("afterwards: %s", got)
	}
}
