package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"battlelab/store"
	"battlelab/store/config"
)

const soundWorkflow = `parallel = 2
[input.who]
default = "claude"
[input.task]
[[phase]]
name = "Build"
[[phase.member]]
name = "one"
loadout = "{{who}}"
worktree = true
prompt = """
Café
{{task}}"""
[[phase]]
name = "Check"
[[phase.member]]
name = "two"
loadout = "codex"
worktree = "one"
prompt = "Read {{one}}"
[[phase.member]]
name = "three"
loadout = "qwen"
prompt = "Test"
`

func withWorkflow(t *testing.T, file, text string) store.Paths {
	paths, err := store.Under(t.TempDir())
	if err := errors.Join(err, os.MkdirAll(paths.Workflows, 0o700), os.WriteFile(filepath.Join(paths.Workflows, file), []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestAWorkflowReadsTheSameFromAnyEditor(t *testing.T) {
	crlf := strings.ReplaceAll(soundWorkflow, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for file, text := range map[string]string{"w.toml": soundWorkflow, "w.Toml": "\ufeff" + crlf, "w.TOML": wide} {
		w, err := config.LoadWorkflow(withWorkflow(t, file, text), "w")
		if err != nil {
			t.Fatal(file, err)
		}
		inputs := []config.Input{{Name: "who", Default: "claude", Loadout: true}, {Name: "task", Required: true}}
		one, check := w.Phases[0].Members[0], w.Phases[1].Members
		if !reflect.DeepEqual(w.Inputs, inputs) || w.Parallel != 2 || one.Prompt != "Café\n{{task}}" ||
			one.Worktree != "one" || check[0].Worktree != "one" || check[1].Worktree != "" {
			t.Errorf("%s gives %+v", file, w)
		}
	}
}

func TestAWorkflowsMistakeHasItsLineAndKey(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"parallel = 2", "parallel = 0", "line 1: parallel: must be a whole number, 1 or more"},
		{"[input.task]", "[input.Task]", "line 4: input.Task: the name"},
		{`default = "claude"`, "default = 3", "line 3: input.who.default: must be text"},
		{`name = "Check"`, "", "line 14: phase[2].name: is missing"},
		{`prompt = "Test"`, `promt = "Test"`, "line 24: phase[2].member[2].promt: unknown key"},
		{`prompt = "Test"`, "", "line 21: phase[2].member[2].prompt: is missing"},
		{`prompt = "Test"`, `prompt = "Test`, "line 24: phase.member.prompt: not valid TOML"},
		{`"Test"`, `"{{two}}"`, "line 24: phase[2].member[2].prompt: {{two}} is neither an input nor a member of an earlier phase; the slots here are: who, task, one"},
		{"{{task}}", "{{three}}", "line 11: phase[1].member[1].prompt: {{three}} is neither"},
		{`"three"`, `"task"`, "line 22: phase[2].member[2].name: an input or another member has this name"},
		{`"qwen"`, `"{{one}}"`, "line 23: phase[2].member[2].loadout: {{one}} is not an input"},
		{"worktree = true", "", "line 19: phase[2].member[1].worktree: must be true, or name"},
		{"worktree = true", "worktree = 1", "line 10: phase[1].member[1].worktree: must be true"},
		{soundWorkflow, "[phase]\nname = 'a'", "line 1: phase: must be written [[phase]]"},
		{soundWorkflow, "[[phase]]\nname = 'a'", "line 1: phase[1]: a phase needs a member"},
		{soundWorkflow, "", "a workflow needs a phase"},
	} {
		text := strings.ReplaceAll(strings.Replace(soundWorkflow, c.from, c.to, 1), "\n", "\r\n")
		if _, err := config.LoadWorkflow(withWorkflow(t, "w.toml", text), "w"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: %v, want %s", c.to, err, c.want)
		}
	}
}

func TestAFileReplacesTheBuiltInWorkflowAndABrokenOneHidesNoOther(t *testing.T) {
	all, err := config.Workflows(withWorkflow(t, "broken.toml", "?"))
	if err != nil || len(all) != 2 || all[0].Problem == nil || all[1].Problem != nil || !all[1].BuiltIn || len(all[1].Phases) != 3 {
		t.Fatalf("%+v, %v", all, err)
	}
	all, err = config.Workflows(withWorkflow(t, "implement-review-fix.toml", soundWorkflow))
	if err != nil || len(all) != 1 || all[0].BuiltIn || len(all[0].Phases) != 2 {
		t.Fatalf("%+v, %v", all, err)
	}
}
