package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/process"
	"battlelab/store/config"
)

func TestSettingsChangeAndExtendTheCatalog(t *testing.T) {
	catalog, err := NewCatalog(config.Settings{Harness: map[string]config.Harness{
		"codex":  {ACP: []string{"/my/codex"}},
		"auggie": {Env: map[string]string{"A": "1"}},
		"mine":   {Name: "é x", ACP: []string{"mine", "--acp"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	if h, _ := catalog.Find("codex"); h.ACP[0] != "/my/codex" || !h.Custom || h.minVersion != "" || h.dialect == nil || h.Terminal[0] != "codex" {
		t.Errorf("codex should keep its quirks, and lose what holds only for our command: %+v", h)
	}
	if h, _ := catalog.Find("auggie"); !slices.Equal(h.Env, []string{"AUGMENT_DISABLE_AUTO_UPDATE=1", "A=1"}) || h.Custom || h.Tested != "" {
		t.Errorf("auggie should gain a variable: %+v", h)
	}
	if h, _ := catalog.Find("mine"); h.Name != "é x" || h.Mark != "X·" {
		t.Errorf("mine: %+v", h)
	}
	if _, err := catalog.Find("other"); err == nil || !strings.Contains(err.Error(), "[harness.other]") {
		t.Errorf("an unknown harness gave %v", err)
	}
	if tested[1].Custom {
		t.Error("the built-in list was changed")
	}
}

func TestANewHarnessNeedsACommand(t *testing.T) {
	_, err := NewCatalog(config.Settings{Harness: map[string]config.Harness{"mine": {Name: "Mine"}}})
	if err == nil || !strings.Contains(err.Error(), "needs a command") {
		t.Fatalf("got %v", err)
	}
}

func TestBuiltInHarnessesHaveTheirOwnIDsAndMarks(t *testing.T) {
	seen := map[string]bool{}
	for _, h := range slices.Concat(tested, untested) {
		if seen[h.ID] || seen[h.Mark] || len(h.Mark) != 2 {
			t.Errorf("%s (%s) cannot be told apart", h.ID, h.Mark)
		}
		seen[h.ID], seen[h.Mark] = true, true
	}
}

func TestAProgramIsNeverTakenFromTheWorkingDirectory(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	mock.Executable(t, "agent", "")
	if err := os.WriteFile("data", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]bool{"agent": false, "./agent": false, "~/agent": true, home + "/agent": true, "~/data": false} {
		if _, found := (environ{"HOME=" + home, "PATH=.::"}).find(program); found != want {
			t.Errorf("%s: found is %v", program, found)
		}
	}
}

func TestOpenCodesPortIsLocked(t *testing.T) {
	const name = "OPENCODE_SERVER_PASSWORD"
	password := func(inherited ...string) string { return opencode.environment(inherited, false).get(name) }
	if one, two := password(), password(name+"="); len(one) < 20 || len(two) < 20 || one == two {
		t.Errorf("the passwords %q and %q are not random", one, two)
	}
	if got := password(name + "=theirs"); got != "theirs" {
		t.Errorf("the user's password became %q", got)
	}
}

func TestOpenCodesAskRulesComeAfterTheUsersOwn(t *testing.T) {
	const name = "OPENCODE_PERMISSION"
	for theirs, start := range map[string]string{"": "{", "{ }": "{", "junk": "{", ` {"bash":{"*":"allow"}} `: `{"bash":{"*":"allow"},`} {
		inherited := []string{name + "=" + theirs}
		rules := opencode.environment(inherited, true).get(name)
		if rules != start+opencodeAskRules || !json.Valid([]byte(rules)) || lastRule([]byte(rules), "bash", "allow") != "ask" {
			t.Errorf("%q became %s", theirs, rules)
		}
		if got := opencode.environment(inherited, false).get(name); got != theirs {
			t.Errorf("unasked, %q became %s", theirs, got)
		}
	}
}

func TestOpenCodeCountsAsAskingOnlyWhenItsSettingsPlainlySaySo(t *testing.T) {
	program := filepath.Join(t.TempDir(), "opencode")
	mock.Executable(t, program, "#!/bin/sh\n[ \"$*\" = 'debug config' ] && echo \"$RESOLVED\"\n")
	for resolved, want := range map[string]bool{
		`junk`:                          false,
		`{}`:                            false,
		`{"permission":{"bash":"ask"}}`: false,
		`{"permission":{"*":"ask"}}`:    true,
		`{"permission":{"bash":{"*":"ask","ls":"allow"},"edit":"deny"}}`:               true,
		`{"permission":{"bash":"ask","edit":"ask","*":"allow"}}`:                       false,
		`{"permission":{"*":"ask"},"agent":{"build":{"permission":{"bash":"allow"}}}}`: false,
	} {
		command := process.Command{Args: []string{program, "acp"}, Env: []string{"RESOLVED=" + resolved}}
		if got := opencodeAsks(t.Context(), command); got != want {
			t.Errorf("%s: asks is %v", resolved, got)
		}
	}
}
