package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/assist/digest"
)

func TestACredentialThatTheAgentRepeatsBareIsNotSent(t *testing.T) {
	h := homeWith(t, "user:log in with admin / hunter2", "tool:DB_PASSWORD=Zebra42x", "agent:I tried hunter2, then Zebra42x, and got in.")
	for _, ask := range features(t, h) {
		must(t, ask())
	}
	source, err := digest.Read(h.Sessions, id)
	must(t, err)
	onward, _, _ := source.Onward(digest.Bookmark{}, 1000, 1000)
	sent := []string{fmt.Sprint(onward), digest.Safe(h.Sessions.Redactor, "password=hunter2\n\nI tried hunter2, then [secret], and got in.")}
	for _, call := range h.Calls() {
		sent = append(sent, call.Input)
	}
	for _, text := range sent {
		if !strings.Contains(text, "I tried [secret], then [secret], and got in.") || strings.Contains(text, "hunter2") {
			t.Errorf("sent %s", text)
		}
	}
}
