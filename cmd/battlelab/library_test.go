package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/terminal"
	"battlelab/store/library"
)

const passphrase = "correct horse\n"

// exported makes a library of every kind of record, and returns the path of its export.
func (u *user) exported(flags ...string) string {
	u.addTemplate("Pasted", "Oops: later-a-secret")
	u.pipe("later-a-secret", 0, "var", "set", "token", "--secret")
	u.call(0, "var", "set", "region", "eu", "--choice", "eu", "--choice", "us")
	u.addTemplate("Ship", "Ship to {{region}} with {{token}}", "--image", u.file("map.png", "\x89PNG\r\n\x1a\nmap"))
	snapshot, err := library.Open(u.paths).Load()
	must(u.t, err)
	region, _ := snapshot.Variable("region")
	_, err = library.Open(u.paths).SaveCollection(library.Collection{Name: "Cloud", VariableIDs: []string{region.ID}})
	must(u.t, err)

	path := filepath.Join(u.project, "library.zip")
	u.pipe(passphrase, 0, append([]string{"library", "export", path}, flags...)...)
	return path
}

func (u *user) elsewhere() *user {
	home := u.t.TempDir()
	other := userAt(u.t, home, home, []string{"HOME=" + home})
	other.pipe("under-another-key", 0, "var", "set", "own", "--secret")
	return other
}

func TestLibraryMovesToAnotherHome(t *testing.T) {
	u := newUser(t)
	path, other := u.exported("--with-secrets"), u.elsewhere()
	info, err := os.Stat(path)
	must(t, err)
	want(t, "the mode", info.Mode(), 0o600)
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	manifest, err := fs.ReadFile(archive, "library.json")
	must(t, err)
	wantNotIn(t, "the export", string(manifest), "later-a-secret")
	wantNotIn(t, "the export", string(manifest), u.paths.Home)
	wantIn(t, "the error", u.call(1, "library", "export", path).stderr, "--overwrite")

	wantIn(t, "the error", other.pipe("wrong horse", 1, "library", "import", path, "--yes").stderr, "passphrase is wrong")
	wantIn(t, "the preview", other.pipe(passphrase, 1, "library", "import", path).stdout, "would add", "sends the stored secret")
	bring := func(flags ...string) string {
		return outcomes(t, other.pipe(passphrase, 0, append([]string{"library", "import", path, "--yes", "--json"}, flags...)...))
	}
	want(t, "without secrets", bring("--without-secrets"), "region added, token added, Cloud added, Pasted added, Ship added")
	want(t, "with them", bring(), "region unchanged, token added, Cloud unchanged, Pasted unchanged, Ship unchanged")
	want(t, "the secret", other.secret("token"), "later-a-secret")
	wantIn(t, "the variable", other.call(0, "var", "get", "region", "--json").stdout, `"us"`, "Cloud")
	image, found := strings.CutPrefix(other.call(0, "template", "render", "Ship").stdout, "Ship to eu with [secret: token] "+other.paths.Uploads)
	content, err := os.ReadFile(other.paths.Uploads + strings.TrimSpace(image))
	want(t, "the image is in the new home", found && err == nil && strings.HasSuffix(string(content), "map"), true)

	other.call(0, "var", "set", "region", "us")
	other.addTemplate("Ship", "Mine", "--overwrite")
	want(t, "unasked", bring(), "region kept, token kept, Cloud unchanged, Pasted unchanged, Ship kept")
	want(t, "asked", bring("--overwrite", "--without-secrets"), "region replaced, token unchanged, Cloud unchanged, Pasted unchanged, Ship replaced")
	want(t, "the secret that the import lacked", other.secret("token"), "later-a-secret")
}

func TestLibraryImportAsks(t *testing.T) {
	u := newUser(t)
	path, other := u.exported(), u.elsewhere()
	for code, answer := range []string{"y", "n"} {
		screen := terminal.Start(t, other.command("library", "import", path), 100, 30)
		screen.WaitFor("would add", "Import these?")
		screen.Type(answer)
		screen.Press("enter")
		want(t, "the exit status", screen.WaitExit().ExitCode(), code)
		other.call(code, "template", "rm", "Ship")
	}
}
