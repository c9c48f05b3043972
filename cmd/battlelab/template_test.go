package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/terminal"
)

// file writes a file in the project, and returns its path.
func (u *user) file(name, text string) string {
	path := filepath.Join(u.project, name)
	u.write(path, text)
	return path
}

func (u *user) addTemplate(name, text string, flags ...string) {
	u.t.Helper()
	u.pipe(text, 0, append([]string{"template", "add", "--name", name, "-"}, flags...)...)
}

// imported is a row of an import's --json.
type imported struct{ ID, Name, Kind, Outcome string }

// outcomes lists "name outcome" for each item of an import.
func outcomes(t *testing.T, out printed) string {
	var list []string
	for _, item := range decode[[]imported](t, out.stdout) {
		list = append(list, item.Name+" "+item.Outcome)
	}
	return strings.Join(list, ", ")
}

// editWith makes the editor a shell script, to which $1 is the file.
func (u *user) editWith(script string) {
	u.env = append(u.env, "EDITOR=/bin/sh "+u.file("editor.sh", "PATH=/usr/bin:/bin\n"+script))
}

func replacing(expression string) string {
	return `sed '` + expression + `' "$1" >"$1.new" && mv "$1.new" "$1"`
}

func TestTemplateFromAddToRemove(t *testing.T) {
	u := newUser(t).withSecret()
	want(t, "the empty list", u.call(0, "template", "list", "--json").stdout, "[]\n")
	u.call(0, "var", "set", "host", "example.test")
	u.addTemplate("Ship", "\ufeffShip {{pr}} to {{host}}\r\nwith {{deploy_token}} for $1\r\n", "--tag", "ops")

	want(t, "the message", u.call(0, "template", "render", "ship", "--set", "pr=42").stdout, "Ship 42 to example.test\nwith [secret: deploy_token] for $1\n")
	wantIn(t, "a pasted secret", u.call(0, "template", "render", "Ship", "--json", "--set", "pr="+storedSecret).stdout, "Ship [secret] to")
	wantIn(t, "the error", u.call(1, "template", "render", "Ship").stderr, `"pr" is required`)
	wantIn(t, "the error", u.call(2, "template", "render", "Ship", "--set", "deploy_token=x").stderr, "stored secret")
	wantIn(t, "the list", u.call(0, "template", "list").stdout, "ship", "Ship", "ops")
	wantIn(t, "the template", u.call(0, "template", "show", "Ship").stdout, "name: Ship", "source: library", "Ship {{pr}}")

	wantIn(t, "the error", u.pipe("Other", 1, "template", "add", "--name", "ship", "-").stderr, "--overwrite")
	wantIn(t, "the error", u.pipe("a\x1b[0m", 1, "template", "add", "--name", "Colour", "-").stderr, "U+001B")
	u.call(2, "template", "add", "-")
	u.call(2, "template", "lst")
	u.call(0, "template", "rm", "Ship")
	u.call(1, "template", "show", "Ship")
}

func TestCommandsMaskASecretStoredAfterTheText(t *testing.T) {
	const value = "it's-a-later-secret"
	u := newUser(t)
	u.addTemplate("Old", "Use "+value, "--description", "Note: "+value)
	u.call(0, "var", "set", "note", strings.Repeat("x", 50)+value)
	u.pipe(value, 0, "var", "set", "token", "--secret")
	for _, call := range []string{"template list", "template show Old", "template render Old", "var list", "var get note"} {
		for _, flag := range []string{"--json=false", "--json"} {
			out := u.call(0, append(strings.Fields(call), flag)...).stdout
			wantIn(t, call, out, "[secret]")
			wantNotIn(t, call, out, "s-a-")
		}
	}
	u.write(u.paths.Variables, "{")
	want(t, "what is shown while the secrets cannot be read", u.call(1, "template", "show", "Old").stdout, "")
}

func TestTemplateImport(t *testing.T) {
	u := newUser(t)
	review := u.file(".claude/commands/git/review.md", "---\nargument-hint: [pr] [focus]\nmodel: opus\n---\nReview $1 for $2.")
	u.file(".claude/commands/empty.md", "\n")
	u.file(".claude/commands/logo.png", "")
	u.file(".codex/prompts/fix.md", "Fix $TICKET.")
	call := func(code int, flags ...string) string {
		return outcomes(t, u.call(code, append([]string{"template", "import", "--json", ".claude/commands", ".codex/prompts"}, flags...)...))
	}
	const first = "empty failed, git/review added, logo skipped, fix added"
	want(t, "the dry run", call(1, "--dry-run"), first)
	want(t, "the import", call(1), first)
	render := []string{"template", "render", "git/review", "--set", "pr=7", "--set", "focus=speed"}

	u.write(review, "---\nargument-hint: [pr] [focus]\n---\nCheck $1 for $2.")
	u.file(".claude/commands/empty.md", "---\nname: fix\n---\nFix it.")
	want(t, "the second import", call(0), "fix kept, git/review kept, logo skipped, fix skipped")
	want(t, "the kept message", u.call(0, render...).stdout, "Review 7 for speed.\n")
	must(t, os.Remove(filepath.Join(u.project, ".claude/commands/empty.md")))
	want(t, "the third import", call(0, "--overwrite"), "git/review replaced, logo skipped, fix unchanged")
	want(t, "the new message", u.call(0, render...).stdout, "Check 7 for speed.\n")
}

func TestTemplateEditLosesNothing(t *testing.T) {
	u := newUser(t)
	u.addTemplate("Note", "first")
	resume := func(out printed) []string {
		_, command, _ := strings.Cut(out.stderr, "To go on: battlelab ")
		return strings.Fields(command)
	}
	u.editWith("true")
	wantIn(t, "the result", u.call(0, "template", "edit", "Note").stdout, "unchanged")

	u.editWith(replacing("s/first/second/; s/^tags:/tagz:/"))
	refused := u.call(1, "template", "edit", "Note")
	wantIn(t, "the error", refused.stderr, "line 4", "tagz")
	u.editWith(replacing("s/^tagz:/tags:/"))
	u.call(0, resume(refused)...)
	want(t, "the message", u.call(0, "template", "render", "Note").stdout, "second\n")

	u.editWith(replacing("s/second/mine/") + "\necho theirs | " + binary + " template add --name Note --overwrite -")
	conflict := u.call(1, "template", "edit", "Note")
	u.editWith("true")
	wantIn(t, "the error", u.call(1, resume(conflict)...).stderr, "changed elsewhere")
	want(t, "their message", u.call(0, "template", "render", "Note").stdout, "theirs\n")
	u.call(0, append(resume(conflict), "--overwrite")...)
	want(t, "my message", u.call(0, "template", "render", "Note").stdout, "mine\n")

	drafts, err := os.ReadDir(draftsFolder(u.paths))
	must(t, err)
	want(t, "the drafts left", len(drafts), 0)
}

func TestTypedOnceField(t *testing.T) {
	const typed = "typed-just-once"
	u := newUser(t).withScripted()
	u.addTemplate("Login", "---\nfields: [{name: otp, kind: secret}]\n---\nSay {{otp}} back")
	want(t, "the message", u.call(0, "template", "render", "Login").stdout, "Say [secret: otp] back\n")
	run := []string{"run", "--harness", "watched", "--template", "Login"}
	u.addHarness("watched", "/bin/sh", "-c", `echo "otp=$OTP" >seen; exec "$0" demo agent --pace 0`, binary)

	wantNotIn(t, "the error", u.call(2, append(run, "--set", "otp="+typed)...).stderr, typed)
	wantNotIn(t, "the error", u.call(1, append(run, "--set-env", "otp="+typed)...).stderr, typed)
	wantIn(t, "the error", u.call(1, run...).stderr, "--set-env otp=")

	screen := terminal.Start(t, u.command(run...), 100, 24)
	screen.WaitFor("otp (hidden):")
	screen.Type(typed)
	screen.Press("enter")
	screen.WaitFor("Say [secret] back")
	wantNotIn(t, "the terminal", screen.Raw(), typed)
	screen.WaitExit()

	u.env = append(u.env, "OTP="+typed)
	wantIn(t, "the reply", u.call(0, append(run, "--set-env", "otp=OTP")...).stdout, "Say [secret] back")
	seen, err := os.ReadFile(filepath.Join(u.project, "seen"))
	must(t, err)
	want(t, "the harness's environment", string(seen), "otp=\n")
}
