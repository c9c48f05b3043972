package main

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestRedactMasksEachFormAndChangesNothingElse(t *testing.T) {
	u := newUser(t).withSecret()
	const untouched = "\x1b[31mred\x1b[0m\r\n10%\r90%\x00\xff "
	in := untouched + strings.Join([]string{
		storedSecret, "example-\x1b[1mdeploy-token", "example-dep\n  loy-token", base64.StdEncoding.EncodeToString([]byte(storedSecret + "!")),
	}, ", ") + ", exam"
	out := u.pipe(strings.Repeat(in, 1000), 0, "redact").stdout
	if want := untouched + "[secret], [secret], [secret], [secret]h, exam"; out != strings.Repeat(want, 1000) {
		t.Errorf("the output begins %q, want %q", out[:min(len(out), len(want))], want)
	}
}

func TestRedactPrintsNothingWhileTheSecretStoreIsUnreadable(t *testing.T) {
	u := newUser(t).withSecret()
	u.write(u.paths.Variables, `{"variables": [`)
	out := u.pipe("text with "+storedSecret, 1, "redact")
	wantIn(t, "the error", out.stderr, "template-variables.json")
	if out.stdout != "" {
		t.Errorf("it printed %q", out.stdout)
	}
}
