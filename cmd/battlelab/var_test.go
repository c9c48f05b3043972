package main

import (
	endian "encoding/binary"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"battlelab/acp/acptest/terminal"
	"battlelab/store/library"
)

func (u *user) secret(name string) string {
	u.t.Helper()
	secret, err := library.Open(u.paths).OpenSecret(name)
	must(u.t, err)
	return secret.Reveal()
}

func TestVarSetKeepsTheDefinition(t *testing.T) {
	u := newUser(t)
	u.call(0, "var", "set", "port", "80", "--type", "integer", "--label", "Port", "--default", "8080")
	wantIn(t, "the error", u.call(1, "var", "set", "port", "eighty").stderr, "whole number")
	u.pipe("443\r\n", 0, "var", "set", "port")
	u.call(0, "var", "set", "port", "--help-text", "Where to listen")
	want(t, "the value", u.call(0, "var", "get", "port").stdout, "443\n")

	u.addTemplate("Serve", "Listen on {{port}}")
	wantIn(t, "the error", u.call(1, "var", "rm", "port").stderr, "Serve")
	u.call(0, "var", "set", "port", "--unset")
	wantIn(t, "the error", u.call(1, "var", "get", "port").stderr, "unset")
	wantIn(t, "the list", u.call(0, "var", "list", "--json").stdout, `"unset"`, `"Port"`, `"default": 8080`, "Where to listen", `"serve"`)

	u.call(0, "template", "rm", "Serve")
	u.call(0, "var", "rm", "port")
	want(t, "the list", u.call(0, "var", "list", "--json").stdout, "[]\n")
}

func TestSecretIsNeverInArgumentsOrOutput(t *testing.T) {
	const value = "a-brand-new-secret"
	u := newUser(t)
	u.pipe(value+"\n", 0, "var", "set", "token", "--secret")
	for call, code := range map[string]int{
		"var set other " + value + " --secret": 2, "var set token " + value: 2, "var set token --secret=x" + value: 2,
		"var set token --secret": 1, "var set copy " + value: 1,
		"var get token": 1, "var get token --json": 0, "var list": 0,
	} {
		out := u.call(code, strings.Fields(call)...)
		wantNotIn(t, call, out.stdout+out.stderr, value)
	}
	wantIn(t, "the error", u.pipe("short", 1, "var", "set", "token", "--secret").stderr, "8")
	want(t, "the secret", u.secret("token"), value)

	must(t, os.Remove(u.paths.Key))
	wantIn(t, "the list", u.call(0, "var", "list").stdout, "needs re-entry")
}

func TestHiddenPrompt(t *testing.T) {
	const pasted = "first-line\nsecond-line"
	u := newUser(t)
	for _, step := range []struct {
		paste, key string
		code       int
	}{{pasted, "enter", 0}, {"", "enter", 0}, {"abandoned-line", "ctrl+c", 1}} {
		screen := terminal.Start(t, u.command("var", "set", "token", "--secret"), 80, 24)
		screen.WaitFor("token (hidden")
		screen.Paste(step.paste)
		screen.Press(step.key)
		want(t, "the exit status", screen.WaitExit().ExitCode(), step.code)
		want(t, "the terminal is restored", screen.TermiosRestored() && len(screen.Modes()) == 0, true)
		wantNotIn(t, "the terminal", screen.Raw(), "-line")
		want(t, "the secret", u.secret("token"), pasted)
	}
}

func TestVarImport(t *testing.T) {
	const clean = "# shop\nexport HOST=café.test # main\nAPI_KEY='pa$$ w${ord}'\nDB=postgres://app:pw@db/shop\nPIN=4711\nEMPTY=\n" +
		"NOTE=old\nNOTE=\"one\ntwo\"\nCOPY=\"x pa$$ w${ord}\"\n"
	windows := "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")
	wide, err := endian.Append(nil, endian.LittleEndian, utf16.Encode([]rune(windows)))
	must(t, err)
	for name, text := range map[string]string{"clean": clean, "BOM and CRLF": windows, "UTF-16": string(wide), "CR": strings.ReplaceAll(clean, "\n", "\r")} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			out := u.call(0, "var", "import", "--json", u.file(".env", text))
			want(t, "the result", outcomes(t, out), "host added, api_key added, db added, pin skipped, empty skipped, note skipped, note added, copy added")
			want(t, "the host", u.call(0, "var", "get", "host").stdout, "café.test\n")
			want(t, "the note", u.call(0, "var", "get", "note").stdout, "one\ntwo\n")
			want(t, "the secrets", u.secret("api_key")+u.secret("db")+u.secret("copy"), "pa$$ w${ord}postgres://app:pw@db/shopx pa$$ w${ord}")
			wantNotIn(t, "the output", out.stdout+out.stderr, "4711")

			const changed = "HOST=other\nAPI_KEY=another-secret"
			want(t, "unasked", outcomes(t, u.pipe(changed, 0, "var", "import", "--json", "-")), "host kept, api_key kept")
			want(t, "asked", outcomes(t, u.pipe(changed, 0, "var", "import", "--json", "--overwrite", "-")), "host replaced, api_key replaced")
			want(t, "the new secret", u.secret("api_key"), "another-secret")
		})
	}
}

func TestUpgradeIsAnnouncedOnce(t *testing.T) {
	for _, call := range []string{"var migrate", "var set new value", "var rm deploy_token", "var import -"} {
		t.Run(call, func(t *testing.T) {
			u := newUser(t).withSecret()
			want(t, "what reading says", u.call(0, "var", "list").stderr, "")
			wantIn(t, "the warning", u.pipe("A=1", 0, strings.Fields(call)...).stderr, "older BattleLab web app")
			want(t, "the second time", u.call(0, "var", "migrate"), printed{stdout: "The variable store needs no upgrade.\n"})
		})
	}
}
