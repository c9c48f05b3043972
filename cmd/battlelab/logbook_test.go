package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const pasted = "made-up-4Hq8Zt2Kw"

// withConversation leaves a stored session in which a value was pasted that is no secret yet.
func withConversation(t *testing.T) *user {
	u := newUser(t).withScripted()
	u.run(0, "--harness", "scripted", "Mend 结账 with "+pasted)
	return u
}

func TestLogbookSearchFiltersMasksAndErases(t *testing.T) {
	u := withConversation(t)
	type hit struct{ ID, Title, Kind, Snippet string }
	search := func(args ...string) []hit {
		return decode[[]hit](t, u.call(0, append([]string{"logbook", "search", "--json"}, args...)...).stdout)
	}
	today := time.Now()
	for _, filter := range []string{"--project=.", "--harness=scripted", "--until=" + today.Format(time.DateOnly)} {
		want(t, filter, len(search("账 mend", filter)) > 0, true)
	}
	for _, filter := range []string{"--project=/", "--harness=codex", "--since=" + today.AddDate(0, 0, 1).Format(time.DateOnly)} {
		want(t, filter, len(search("mend", filter)), 0)
	}
	u.call(2, "logbook", "search", "mend", "--since", "soon")

	hint := u.pipe(pasted, 0, "var", "set", "token", "--secret").stderr
	want(t, "the hint", strings.Contains(hint, "battlelab logbook erase"), true)
	shown := u.call(0, "logbook", "search", "mend").stdout + fmt.Sprint(search("mend"))
	want(t, shown, strings.Contains(shown, "with [secret]") && !strings.Contains(shown, pasted), true)
	want(t, "hits for a part of the secret", len(search(pasted[:10])), 0)

	want(t, "the refusal", strings.Contains(u.call(1, "logbook", "erase").stderr, "--yes"), true)
	u.call(0, "logbook", "erase", "--yes")
	want(t, "what is left", u.call(0, "logbook", "erase", "--dry-run").stdout, "stored text holds a secret in 0 places\n")
}

func TestTheLogbookPageReadsAndResumes(t *testing.T) {
	w := withConversation(t).openSized(80, 40)
	w.menu("3")
	w.WaitFor("1 session")
	w.send("结账")
	w.WaitFor("read only", pasted)
	w.Press("ctrl+r")
	w.WaitFor("idle", pasted)
	w.quit()
}

func TestSavingASecretOffersToEraseIt(t *testing.T) {
	u := withConversation(t)
	u.pipe("an-earlier-value", 0, "var", "set", "token", "--secret")
	w := u.openSized(80, 24)
	w.menu("2")
	w.menu("]")
	w.WaitFor("token")
	w.Press("enter")
	w.Type(pasted)
	w.Press("ctrl+s")
	w.WaitFor("Erase secrets from stored text?")
	w.Press("down", "enter")
	w.WaitFor("Erased")
	w.quit()
}
