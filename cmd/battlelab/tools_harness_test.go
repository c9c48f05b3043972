//go:build harness

package main

import (
	"os"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/control"
)

func TestHarnessClaudeDelegatesToCodex(t *testing.T) {
	t.Parallel()
	const secret = "vault-51c0ffee77"
	r := rig.New(t, "claude", rig.Asking)
	codex, u := r.Add("codex", rig.Asking), userOf(t, r)
	u.pipe(secret, 0, "var", "set", "door", "--secret")
	u.configure("[loadout.lead]", `harness = "claude"`, "delegation = true")
	r.Model.On("Get a second opinion",
		model.Step{Calls: model.Raw("mcp__battlelab__delegate", args{Loadout: "codex", Task: "Find the door code"})},
		model.Step{Text: "Codex has answered."})
	codex.On("Find the door code", model.Step{Text: "The code is " + secret + "."})

	w := u.open("--loadout", "lead")
	w.WaitFor("idle")
	w.send("Get a second opinion")
	w.answer("delegate") // Claude's own question about the tool
	w.WaitFor("an agent asks")
	w.menu("v")
	w.WaitFor("delegate this task?", "Codex", "~/project", "Find the door code")
	want(t, "the requests to Codex's model before the approval", len(codex.Requests()), 0)
	wantTokenOffCommandLines(u)
	w.Press("down", "enter")
	w.WaitFor("Codex has answered.")

	last := r.Model.WaitFor(t, "Get a second opinion")
	wantIn(t, "the tool's result", strings.Join(last.ToolResults(), "\n"), "The code is [secret].")
	wantNotIn(t, "what Claude's model got", string(last.Body), secret)
	w.send("Anything else")
	want(t, "the copies of the answer", strings.Count(string(r.Model.WaitFor(t, "Anything else").Body), "The code is"), 1)
}

func TestHarnessIsOfferedTheTools(t *testing.T) {
	names := map[string]string{
		"claude": "mcp__battlelab__", "codex": "mcp__battlelab.", "opencode": "battlelab_", "gemini": "mcp_battlelab_", "qwen": "mcp__battlelab__",
	}
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		l.configure("[loadout.lead]", `harness = "`+l.harness+`"`, "delegation = true")
		l.model.On("Who is there", model.Step{Calls: model.Raw(names[l.harness]+"list_loadouts", args{})}, model.Step{Text: "Now I know."})
		w := l.open("--loadout", "lead")
		w.WaitFor("idle")
		w.send("Who is there")
		if l.harness != "codex" && l.harness != "opencode" {
			w.answer()
		}
		w.WaitFor("Now I know.")
		last := l.model.WaitFor(t, "Who is there")
		wantIn(t, "the tool's result", strings.Join(last.ToolResults(), "\n"), "lead: "+facts[l.harness].name)
		wantTokenOffCommandLines(l.user)
		w.WaitGone("working")
		w.quit()
		l.wantNoProcess()
	})
}

func wantTokenOffCommandLines(u *user) {
	u.t.Helper()
	var token string
	running := u.processes()
	for dir, command := range running {
		if strings.HasSuffix(command, `\x00tools\x00"`) {
			environ, err := os.ReadFile(dir + "/environ")
			must(u.t, err)
			_, token, _ = strings.Cut(string(environ), control.TokenVariable+"=")
			token, _, _ = strings.Cut(token, "\x00")
		}
	}
	if token == "" {
		u.t.Fatalf("no process of the user's serves the tools: %v", running)
	}
	for _, command := range running {
		wantNotIn(u.t, "a command line", command, token)
	}
}
