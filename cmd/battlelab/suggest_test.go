package main

import (
	"os"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/terminal"
)

const oneSuggestion = `{"suggestions": [{"kind": "template", "name": "Model's review", "body": "Review {{pr}} again", "reason": "Often", "count": 3}]}`

// withRepeats has typed one instruction three times, a stored secret, and a credential.
func (u *user) withRepeats() *user {
	u.withScripted().withSecret()
	for _, text := range []string{
		"Review PR #12 and list the missing tests", "Review PR #345 and list the missing tests", "Review PR #6 and list the missing tests",
		"Say hello to " + storedSecret, "Connect using PGPASSWORD=hunter2hunter2",
	} {
		u.call(0, "run", "--harness", "scripted", text)
	}
	return u
}

func (u *user) withSuggestingModel() *endpoint.Server {
	server := endpoint.Start(u.t)
	server.Says(oneSuggestion)
	u.configure(server.Settings())
	return server
}

func TestSuggestAnalyseSendsThePreviewOnceAgreed(t *testing.T) {
	u := newUser(t).withRepeats()
	server := u.withSuggestingModel()
	wantIn(t, "the refusal", u.call(1, "suggest", "analyse").stderr, "nothing was sent", "--dry-run", "--yes")
	wantIn(t, "the preview", u.call(0, "suggest", "analyze", "--dry-run", "--yes").stdout, "Review PR #345", "1 left out", "no guarantee")
	preview := decode[struct{ Instructions, Input string }](t, u.call(0, "suggest", "analyse", "--dry-run", "--json").stdout)
	screen := terminal.Start(t, u.command("suggest", "analyse"), 100, 60)
	screen.WaitFor("Review PR #345", "Send this to")
	screen.Press("enter")
	want(t, "the exit status", screen.WaitExit().ExitCode(), 1)
	_, err := os.Stat(u.paths.Suggestions)
	want(t, "nothing is stored", os.IsNotExist(err), true)
	want(t, "the calls", len(server.Calls()), 0)

	wantIn(t, "the result", u.call(0, "suggest", "analyse", "--yes").stdout, "Model's review", "Review {{pr}} again", "1 left out")
	want(t, "what was sent", server.Calls()[0].Instructions+server.Calls()[0].Input, preview.Instructions+preview.Input)
	later := decode[struct{ Suggestions []struct{ ID, Name string } }](t, u.call(0, "suggest", "analyse", "--json").stdout)
	want(t, "the suggestion", later.Suggestions[0].Name, "Model's review")
	wantNotIn(t, "all that was sent", server.Received(), storedSecret, "hunter2")
}

func TestSuggestWorksLocallyWithNoModel(t *testing.T) {
	u := newUser(t)
	wantIn(t, "the empty result", u.call(0, "suggest", "analyse").stdout, "nothing to suggest")
	wantIn(t, "the result", u.withRepeats().call(0, "suggest", "analyse").stdout, "Review PR #{{pr}} and list the missing tests", "nothing left this machine")
	wantIn(t, "the refusal", u.call(1, "suggest", "write", "reviews").stderr, "no model is set up")
}

func TestSuggestWritePrintsADraftAndSavesNothing(t *testing.T) {
	u := newUser(t)
	server := u.withSuggestingModel()
	server.Says(`{"name": "Review", "body": "Review {{pr}}", "fields": [{"name": "pr", "label": "Pull request"}]}`)
	wantIn(t, "the refusal", u.call(1, "suggest", "write", "use PGPASSWORD=hunter2hunter2").stderr, "nothing was sent", "field")
	wantIn(t, "the draft", u.call(0, "suggest", "write", "reviews").stdout, "Review {{pr}}", "pr: Pull request")
	want(t, "the body", decode[struct{ Body string }](t, u.call(0, "suggest", "write", "reviews", "--json").stdout).Body, "Review {{pr}}")
	wantNotIn(t, "all that was sent", server.Received(), "hunter2")
	_, err := os.Stat(u.paths.Templates)
	want(t, "nothing is saved", os.IsNotExist(err), true)
}

func TestTheSuggestedTabPreviewsTheFirstAnalysis(t *testing.T) {
	u := newUser(t).withRepeats()
	server := u.withSuggestingModel()
	w := u.openSized(80, 24)
	w.menu("2")
	w.WaitFor("Suggested")
	w.menu("[")
	w.WaitFor("No suggestions yet")
	w.Press("a")
	w.WaitFor("Send this to", "Review PR #345", "1 left out")
	w.Press("enter", "esc")
	w.WaitGone("Send this to")
	want(t, "the calls", len(server.Calls()), 0)
	w.Press("a")
	w.WaitFor("Send this to")
	w.Press("y")
	w.WaitFor("Review {{pr}} again", "Found 1 suggestion.")
	server.Says(`{"suggestions": []}`)
	w.Press("a")
	w.WaitFor("Nothing to suggest")
	wantNotIn(t, "all that was sent and drawn", server.Received()+w.Raw(), storedSecret, "hunter2")
}
