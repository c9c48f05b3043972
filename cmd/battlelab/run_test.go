package main

import (
	"strings"
	"testing"
)

func TestRunRejectsUnlessAllowed(t *testing.T) {
	u := newUser(t).withScripted()
	out := u.call(0, "run", "--harness", "scripted", "fix it")
	wantIn(t, "the reply", out.stdout, "you rejected the edit")
	wantIn(t, "standard error", out.stderr, "rejected: ", "cart/total.go", "--allow")

	for _, permit := range []string{"--allow", "--mode=auto"} {
		result := u.run(0, "--harness", "scripted", permit, "fix it")
		wantIn(t, "the reply with "+permit, result.Reply, "The tests pass.")
		want(t, "the stop reason", result.StopReason, "end_turn")
		want(t, "the rejections", len(result.Rejected), 0)
	}
}

func TestRunTakesATemplateOrStandardInput(t *testing.T) {
	u := newUser(t).withScripted()
	u.saveTemplate("Greet", "Say hello to {{who}}", "who")
	wantIn(t, "the reply", u.run(0, "--harness", "scripted", "--template", "Greet", "--set", "who=a=b").Reply, "Say hello to a=b")
	wantIn(t, "the reply", u.pipe("from\na pipe", 0, "run", "--harness", "scripted", "-").stdout, "from\na pipe")
}

func TestRunReportsAFailedTurn(t *testing.T) {
	result := newUser(t).withScripted().run(1, "--harness", "scripted", "an error please")
	want(t, "the stop reason", result.StopReason, "error")
	wantIn(t, "the reply", result.Reply, "about to fail")
	wantIn(t, "the error", result.Error, "the pretend model is overloaded")
}

func TestWrongCallsAndFailures(t *testing.T) {
	const usage, failed = 2, 1
	for _, tc := range []struct {
		call string
		code int
		says string
	}{
		{"run hi", usage, "harness"},
		{"run --harness scripted", usage, "nothing to send"},
		{"run --harness scripted one two", usage, "at most 1"},
		{"run --harness scripted --resume abc hi", usage, "resume"},
		{"run --resume abc --dir . hi", usage, "dir"},
		{"run --harness scripted --template Greet hi", usage, "not both"},
		{"run --harness scripted --set who=me hi", usage, "needs --template"},
		{"run --harness scripted --template Greet --set who", usage, "FIELD=VALUE"},
		{"run --alow", usage, "--alow"},
		{"doctor now", usage, "now"},

		{"run --harness nobody hi", failed, "battlelab doctor"},
		{"run --harness claude hi", failed, "npm install"},
		{"run --harness broken hi", failed, "exit status 3"},
		{"run --loadout nothing hi", failed, "nothing"},
		{"run --resume abc hi", failed, "abc"},
		{"run --harness scripted --dir nowhere hi", failed, "nowhere"},
		{"run --harness scripted --mode wild hi", failed, "default, plan, auto"},
		{"run --harness scripted --image none.png hi", failed, "none.png"},
		{"run --harness scripted --template Other", failed, "Other"},
		{"run --harness scripted --template Greet", failed, "who"},
		{"run --harness scripted --template Greet --set who=me --set what=it", failed, "what"},
		{"run --harness scripted -", failed, "nothing to send"},
		{"nowhere", failed, "nowhere"},
		{".", failed, "needs a terminal"},
	} {
		t.Run(tc.call, func(t *testing.T) {
			u := newUser(t).withScripted()
			u.addHarness("broken", "/bin/sh", "-c", "exit 3")
			u.saveTemplate("Greet", "Say hello to {{who}}", "who")
			out := u.call(tc.code, strings.Fields(tc.call)...)
			want(t, "standard output", out.stdout, "")
			// The home is named after the test, and so after the call.
			wantIn(t, "standard error", strings.ReplaceAll(out.stderr, u.paths.Home, "~"), "battlelab: ", tc.says)
			want(t, "it points to --help", strings.Contains(out.stderr, "--help"), tc.code == usage)
		})
	}
}
