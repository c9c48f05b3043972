//go:build linux

package speed

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/store"
)

// A home is a throw-away account with one project, and the load agent as its only harness.
type home struct {
	b       *testing.B
	paths   store.Paths
	project string
	agent   *agent
}

func newHome(b *testing.B) *home {
	paths, err := store.Under(b.TempDir())
	must(b, err)
	h := &home{b: b, paths: paths, project: filepath.Join(paths.Home, "project"), agent: newAgent()}
	must(b, os.Mkdir(h.project, 0o700))
	program := mock.New(b)
	program.Serve(h.agent.serve)
	command, err := json.Marshal(program.Command())
	must(b, err)
	h.write(paths.Settings, "[harness.load]\nacp = "+string(command)+"\n")
	return h
}

func (h *home) write(path, text string) {
	must(h.b, os.MkdirAll(filepath.Dir(path), 0o700))
	must(h.b, os.WriteFile(path, []byte(text), 0o600))
}

func (h *home) command(args ...string) *exec.Cmd {
	cmd := exec.Command(*binary, args...)
	cmd.Dir = h.project
	cmd.Env = []string{"HOME=" + h.paths.Home, "PATH=" + h.project, "TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8"}
	return cmd
}

func (h *home) call(args ...string) string {
	h.b.Helper()
	output, err := h.command(args...).CombinedOutput()
	if err != nil {
		h.b.Fatalf("battlelab %q: %v\n%s", args, err, output)
	}
	return string(output)
}

// addSecrets stores 100 secrets, and returns them.
func (h *home) addSecrets() (values []string) {
	random, file := rand.New(rand.NewPCG(3, 4)), filepath.Join(h.paths.Home, "secrets.env")
	var lines strings.Builder
	for i := range 100 {
		values = append(values, fmt.Sprintf("%016x/%016X", random.Uint64(), random.Uint64()))
		fmt.Fprintf(&lines, "SERVICE%d_PASSWORD=%s\n", i, values[i])
	}
	h.write(file, lines.String())
	h.call("var", "import", file)
	return values
}

// addTemplates stores 200 templates of 2 kB, from review0 on, each with the field "file".
func (h *home) addTemplates() {
	folder := filepath.Join(h.paths.Home, "prompts")
	for i := range 200 {
		h.write(filepath.Join(folder, fmt.Sprintf("review%d.md", i)), "Review {{file}}\n\n"+markdown(uint64(i), 2000))
	}
	h.call("template", "import", folder)
}
