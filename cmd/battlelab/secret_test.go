package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"battlelab/acp/acptest/mock"
)

const storedSecret = "example-deploy-token"

func (u *user) withSecret() *user {
	must(u.t, os.CopyFS(filepath.Dir(u.paths.Variables), os.DirFS("../../store/library/testdata/variables-v2")))
	must(u.t, os.Chmod(u.paths.Key, 0o600))
	return u
}

func leakSecret(agent *mock.Agent) {
	agent.Stderr("logged " + storedSecret + " too\n")
	agent.Update("session_info_update", `"title":"About `+storedSecret+`"`)
	agent.Update("tool_call", `"toolCallId":"t1","status":"failed","title":"curl `+storedSecret+`"`, mock.Output(storedSecret))
	for piece := range slices.Chunk([]byte("The token is "+storedSecret+", as stored."), 3) {
		agent.Say(string(piece))
	}
	agent.EndTurn("end_turn")
}

// wantSecretsNotStored looks in every file of ours. Finding the text around them shows that the search would have found them.
func (u *user) wantSecretsNotStored(around ...string) {
	u.t.Helper()
	var all []byte
	for _, ours := range []string{filepath.Dir(u.paths.State), filepath.Dir(u.paths.Variables)} {
		must(u.t, filepath.WalkDir(ours, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			wantNotIn(u.t, path, string(content), storedSecret, typedSecret)
			all = append(all, content...)
			return err
		}))
	}
	wantIn(u.t, "our files", string(all), around...)
}

func TestEchoedSecretIsNotShownOrStored(t *testing.T) {
	u := newUser(t).withSecret()
	w, agent := u.openWorking()
	leakSecret(agent)
	wantNotIn(t, "the screen", w.WaitFor("The token is", "as stored.", "idle"), storedSecret)
	w.quit()
	wantNotIn(t, "all that was drawn", w.Raw(), storedSecret)
	u.wantSecretsNotStored("as stored.", "logged ")
}

func TestEchoedSecretIsNotPrintedByRun(t *testing.T) {
	u := newUser(t).withSecret()
	u.addMock().Serve(func(agent *mock.Agent) {
		agent.Open()
		agent.Prompt()
		leakSecret(agent)
	})
	out := u.call(0, "run", "--harness", "mock", "What is the token?")
	wantIn(t, "the reply", out.stdout, "The token is", "as stored.")
	wantNotIn(t, "the output", out.stdout+out.stderr, storedSecret)
	u.wantSecretsNotStored("as stored.", "logged ")
}
