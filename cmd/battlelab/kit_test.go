package main

import (
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

func (u *user) writeKit(name, instructions string, settings ...string) {
	u.write(filepath.Join(u.paths.Kits, name, "rules.md"), instructions)
	u.write(filepath.Join(u.paths.Kits, name, "kit.toml"), strings.Join(settings, "\n"))
}

func TestLoadoutThatCannotBeAppliedStartsNothing(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	u.writeKit("locked", "", `env.TOKEN = { secret = "absent" }`)
	u.writeKit("broken", "", "self_learning = true", "[mcp.docs]", `comand = ["x"]`)
	problems := map[string]string{
		`harness = "mock", kits = ["missing"]`:                    `no kit is named "missing"`,
		`harness = "mock", kits = ["../up"]`:                      "cannot name a kit",
		`harness = "mock", kits = ["locked"]`:                     `TOKEN needs a stored secret: "absent"`,
		`harness = "mock", kits = ["broken"]`:                     "kit.toml, line 3: mcp.docs.comand",
		`harness = "qwen", route = "terminal", effort = "high"`:   "takes no effort",
		`harness = "claude", route = "terminal", effort = "vast"`: `no effort "vast"`,
		`harness = "gemini", route = "terminal", mode = "yolo"`:   "does not trust",
		`harness = "shell", model = "big"`:                        "cannot give",
		`harness = "codex", env = { CODEX_HOME = "/elsewhere" }`:  "[harness.codex]",
	}
	u.configure("[loadout]")
	name := ""
	for loadout, problem := range problems {
		name += "x"
		u.configure(name + " = { " + loadout + " }")
		wantIn(t, "the error", u.call(1, "run", "--loadout", name, "Hello").stderr, problem)
	}
	want(t, "the harness was started", program.Launched(), false)
	program.Serve(func(agent *mock.Agent) { agent.Hello() })
	report := u.call(0, "doctor").stdout
	for _, problem := range problems {
		wantIn(t, "the report", report, problem)
	}
}

func TestInstructionsGoAheadOfTheFirstMessageThatIsNoCommand(t *testing.T) {
	u := newUser(t).withScripted()
	u.writeKit("style", "Always rhyme.")
	u.configure("[loadout.poet]", `harness = "scripted"`, `kits = ["style"]`)
	id := u.run(0, "--loadout", "poet", "/help").Session
	briefings := func() int { return strings.Count(u.call(0, "session", "show", id).stdout, "ahead of your message") }
	want(t, "the briefings after a command", briefings(), 0)
	u.writeKit("style", "Never rhyme.")
	for range 2 {
		u.run(0, "--resume", id, "Hello")
		want(t, "the briefings", briefings(), 1)
	}
	shown := u.call(0, "session", "show", id).stdout
	wantIn(t, "the session", shown, "Always rhyme.")
	wantNotIn(t, "the session", shown, "Never rhyme.")
}

func TestServersThatWillNotStartAreNamed(t *testing.T) {
	u := newUser(t)
	u.writeKit("tools", "", "[mcp.docs]", `command = ["docs-server"]`)
	u.configure("[loadout.untrusted]", `harness = "gemini"`, `kits = ["tools"]`)
	u.configure("[loadout.own]", `harness = "claude"`, `kits = ["tools"]`, `route = "terminal"`)
	wantIn(t, "the report", u.call(0, "doctor").stdout, "(docs): Gemini CLI starts none", "(docs): they are only for the ACP route")
}
