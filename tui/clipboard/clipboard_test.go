package clipboard

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

// install makes shell scripts the only programs on PATH.
func install(t *testing.T, scripts map[string]string) (dir string) {
	dir = t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	return dir
}

func TestCopyReachesTheTerminalAndTheFirstProgramThatWorks(t *testing.T) {
	const copied = "é\n$x"
	for name, want := range map[string]string{
		"pbcopy": copied, "wl-copy": copied, "xclip": copied, "xsel": copied,
		"clip.exe": "\xff\xfe\xe9\x00\n\x00$\x00x\x00",
	} {
		scripts := map[string]string{"wl-copy": "exit 1"}
		scripts[name] = `cat > "$0.got"`
		dir := install(t, scripts)
		batch := Copy(copied)().(tea.BatchMsg)
		if got := batch[0](); got != tea.SetClipboard(copied)() {
			t.Errorf("the terminal got %#v", got)
		}
		batch[1]()
		if got, err := os.ReadFile(filepath.Join(dir, name+".got")); string(got) != want {
			t.Errorf("%s got %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestRead(t *testing.T) {
	const png, printPNG = "\x89PNG\r\n\x1a\ndata", `printf '\211PNG\r\n\032\ndata'`
	encoded := func(data string) string {
		return `printf '` + base64.StdEncoding.EncodeToString([]byte(data)) + `\r\n'`
	}
	for _, test := range []struct{ program, script, png, text, failure string }{
		{program: "wl-paste", script: printPNG, png: png},
		{program: "wl-paste", script: `case "$*" in *png*) exit 1;; esac; printf words`, text: "words"},
		{program: "xclip", script: printPNG, png: png},
		{program: "xclip", script: "printf words", text: "words"},
		{program: "osascript", script: fmt.Sprintf("echo '«data PNGf%X»'", png), png: png},
		{program: "pbpaste", script: "printf words", text: "words"},
		{program: "powershell.exe", script: encoded(png), png: png},
		{program: "powershell.exe", script: encoded("né"), text: "né"},
		{program: "xsel", script: "exit 1", failure: "empty or out of reach"},
		{program: "unrelated", failure: "install wl-clipboard or xclip"},
	} {
		install(t, map[string]string{test.program: test.script})
		got, err := Read()
		if string(got.PNG) != test.png || got.Text != test.text || (err != nil) != (test.failure != "") ||
			!strings.Contains(fmt.Sprint(err), test.failure) {
			t.Errorf("%s running %q gave %q, %v", test.program, test.script, got, err)
		}
	}
}
