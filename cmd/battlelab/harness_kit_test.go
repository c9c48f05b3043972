//go:build harness

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

// kitServer notes its secret, in hex, and every command line, and answers as a server with no tools does.
const kitServer = `
const fs = require("fs"), note = process.argv[2];
const lines = fs.readdirSync("/proc").map(pid => { try { return fs.readFileSync("/proc/" + pid + "/cmdline") } catch { return "" } });
fs.writeFileSync(note, Buffer.from(process.env.SERVER_TOKEN ?? "").toString("hex") + "\n" + lines.join("\n"));
require("readline").createInterface({input: process.stdin}).on("line", line => {
	const {id, method, params} = JSON.parse(line);
	const result = {initialize: {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "kit", version: "1"}}, "tools/list": {tools: []}}[method];
	if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...(result ? {result} : {error: {code: -32601, message: "unknown"}})}));
});`

func TestHarnessTakesAKitOnBothRoutes(t *testing.T) {
	const rule, own = `Always "rhyme", it's $HOME's rule.`, "The user's own rule."
	const serverSecret, shellSecret = `tail7a1c$HOME-${x}"q`, "shell-9f3b2e71"
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		l.pipe(serverSecret, 0, "var", "set", "server", "--secret")
		l.pipe(shellSecret, 0, "var", "set", "shell", "--secret")
		script, note := filepath.Join(l.paths.Home, "server.cjs"), filepath.Join(l.paths.Home, "server.note")
		l.write(script, kitServer)
		l.writeKit("style", "- "+rule+"\n\nSecond line.", `env.SHELL_VALUE = { secret = "shell" }`, "[mcp.kit]",
			fmt.Sprintf(`command = ["node", %q, %q]`, script, note), `env.SERVER_TOKEN = { secret = "server" }`)
		l.configure("[loadout.acp]", `harness = "`+l.harness+`"`, `kits = ["style"]`)
		l.configure("[loadout.own]", `harness = "`+l.harness+`"`, `kits = ["style"]`, `route = "terminal"`)
		if path := filepath.Join(l.paths.Home, ".codex", "config.toml"); l.harness == "codex" {
			rest, err := os.ReadFile(path)
			must(t, err)
			l.write(path, fmt.Sprintf("developer_instructions = %q\n%s", own, rest))
		}
		carried := func(message string) {
			t.Helper()
			body := string(l.model.WaitFor(t, message).Body)
			want(t, "the copies of the rule sent with "+message, strings.Count(body, strings.ReplaceAll(rule, `"`, `\"`)), 1)
			want(t, "the user's own instructions are there", strings.Contains(body, own), l.harness == "codex")
		}

		// The command runs while the harness does, and so sees a file that is gone afterwards.
		l.model.On("First by acp", model.Step{Calls: model.Shell(`echo "${#SHELL_VALUE}" > length; grep -rlsF -D skip --exclude-dir=node_modules -e "$(echo shell-9f3b)2e71" "$HOME" > found; true`)})
		var sessions []string
		for _, loadout := range []string{"acp", "own"} {
			sessions = append(sessions, l.run(0, "--loadout", loadout, "--allow", "First by "+loadout).Session)
			carried("First by " + loadout)
		}
		for file, holds := range map[string]string{"length": fmt.Sprintln(len(shellSecret)), "found": ""} {
			got, err := os.ReadFile(filepath.Join(l.project, file))
			must(t, err)
			want(t, file, string(got), holds)
		}
		must(t, os.RemoveAll(l.paths.Kits))
		for _, id := range sessions {
			l.run(0, "--resume", id, "Again in "+id)
			carried("Again in " + id)
			shown := l.call(0, "session", "show", id, "--json").stdout
			wantIn(t, "the session", shown, "First by")
			wantNotIn(t, "the session", shown, "Standing instructions")
		}

		noted, err := os.ReadFile(note)
		must(t, err)
		wantIn(t, "what the server noted", string(noted), fmt.Sprintf("%x\n", serverSecret), "server.cjs")
		must(t, filepath.WalkDir(filepath.Dir(l.paths.Home), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			want(t, path+" holds a secret", strings.Contains(string(content), "tail7a1c") || strings.Contains(string(content), shellSecret), false)
			return err
		}))
	})
}

func TestHarnessTerminalChoicesAreCheckedAndAKitSurvivesASwitch(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "claude", rig.Asking)
	u := userOf(t, r)
	u.writeKit("style", "Always rhyme.")
	u.configure("[loadout.wrong]", `harness = "claude"`, `route = "terminal"`, `model = "nonesuch"`)
	u.configure("[loadout.right]", `harness = "claude"`, `model = "opus"`, `effort = "low"`, `kits = ["style"]`)
	wantIn(t, "the error", u.call(1, "run", "--loadout", "wrong", "Hello").stderr, `no model "nonesuch"`)
	u.run(0, "--loadout", "right", "--terminal", "Chosen")
	wantIn(t, "what the model got", string(r.Model.WaitFor(t, "Chosen").Body), "opus", `"effort":"low"`)

	id := u.run(0, "--loadout", "right", "Over ACP").Session
	must(t, os.RemoveAll(u.paths.Kits))
	u.run(0, "--resume", id, "--terminal", "Switched")
	want(t, "the copies of the rule", strings.Count(string(r.Model.WaitFor(t, "Switched").Body), "Always rhyme."), 1)
}
