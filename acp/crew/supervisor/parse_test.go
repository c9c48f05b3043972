package supervisor

import (
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for args, want := range map[string]Spec{
		"":                                      {},
		"don't stop, it's \"late":               {Goal: `don't stop, it's "late`},
		"add a --verbose flag — and test it":    {Goal: "add a --verbose flag — and test it"},
		"fix Bob's bug --until 'go test ./...'": {Goal: "fix Bob's bug", Until: "go test ./..."},
		"—until ‘npm test —silent’ it’s red":   {Goal: "it’s red", Until: "npm test --silent"},
		"–until “grep -q ‘a b’ f”":             {Until: "grep -q 'a b' f"},
		`--until 'grep 'a b' f' --turns=3`:     {Until: "grep 'a b' f", Limits: Limits{Turns: 3}},
		`--until="run --time 5" --timeout 30s`: {Until: "run --time 5", Timeout: 30 * time.Second},
		"--until make check --cost $2.50":      {Until: "make check", Limits: Limits{Cost: 2.5}},
		"one\ntwo --time 90m --tokens 1.5M":    {Goal: "one\ntwo", Limits: Limits{Time: 90 * time.Minute, Tokens: 1_500_000}},
	} {
		want.Kind = NoHalt
		for _, text := range []string{args, want.Args()} {
			if got, err := Parse(NoHalt, text); err != nil || got != want {
				t.Errorf("%q gives %+v, %v", text, got, err)
			}
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for args, want := range map[string]string{
		"--until": "needs a command", "--until ''": "needs a command", "--until 'make": "closing '", "--turns 0": "above zero",
		"--time 5": "90m", "--cost NaN": "2.50", "--tokens": "500k", "--turns 1 --turns 2": "twice", "--timeout 1m": "use --time",
	} {
		if _, err := Parse(NoHalt, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", args, err)
		}
	}
	if _, err := Parse(Forever, "--until true"); err == nil {
		t.Error("/forever took --until")
	}
}

func TestFailuresDifferInMoreThanTimings(t *testing.T) {
	first := WithoutTimings("12:00:01 FAIL a (0.01s)\nFAIL b in 1m2.5s\ngot 3")
	if first != WithoutTimings("FAIL b in 58s\n12:03:44 FAIL a (1.20s)\ngot 3") || first == WithoutTimings("12:00:01 FAIL a (0.01s)\nFAIL b in 1m2.5s\ngot 4") {
		t.Errorf("%q", first)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("fix Bob's bug --until 'grep 'a b' f' --turns=3 --time 90m --tokens 1.5M --cost $2.50 --timeout 1h0m5s")
	f.Add("—until ‘npm test —silent’ it’s red")
	f.Fuzz(func(t *testing.T, args string) {
		spec, err := Parse(NoHalt, args)
		if err != nil {
			return
		}
		if l := spec.Limits; l.Turns < 0 || l.Time < 0 || l.Tokens < 0 || l.Cost < 0 {
			t.Fatalf("%+v", l)
		}
		// The form edits the limits as text.
		want := Spec{Kind: NoHalt, Until: "true", Limits: spec.Limits, Timeout: spec.Timeout}
		if got, err := Parse(NoHalt, want.Args()); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", want.Args(), got, err)
		}
	})
}
