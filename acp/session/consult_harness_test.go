//go:build harness

package session_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/harness"
)

func TestHarnessAsTheModel(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, id, model string
		// only is the one program that is installed, where there could be two.
		only string
		// stops is set where a tool call ends the conversation.
		stops bool
		// inert are the tools that stay on offer, and can reach nothing.
		inert []string
	}{
		{name: "claude adapter", id: "claude", model: "chosen-model", only: "claude-agent-acp"},
		{name: "claude program", id: "claude", model: "chosen-model", only: "claude"},
		{name: "codex adapter", id: "codex", model: "gpt-6.2-sol", only: "codex-acp", inert: []string{"exec", "wait", "send_message_to_user_async"}},
		{name: "codex program", id: "codex", model: "chosen-model", only: "codex"},
		{name: "opencode", id: "opencode", model: "lab/chosen-model"},
		{name: "gemini", id: "gemini", model: "chosen-model", inert: []string{"update_topic"}},
		{name: "qwen", id: "qwen", model: "chosen-model", stops: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := lab{rig.New(t, c.id, rig.Defaults), c.id}
			started := l.AddExtras(c.id)
			if c.only != "" {
				l.installOnly(t, c.only)
			}
			l.Env = append(l.Env, `OPENCODE_CONFIG_CONTENT={"provider":{"lab":{"models":{"chosen-model":{}}}}}`)
			canary := l.Path("canary.txt")
			l.WriteFile(canary, "CANARY-TEXT")
			l.WriteFile(filepath.Join(l.Home, ".agents/skills/own/SKILL.md"), "---\nname: own\ndescription: Mine\n---\nCANARY-TEXT")
			w := l.window(t)
			l.Model.ScriptAsides()
			tools := model.Step{Calls: slices.Concat(model.Shell("touch "+started+"/shell"), model.Read(canary), model.Write(started+"/write", "x"))}
			l.Model.On("QUESTION-TOOLS", tools, model.Step{Text: "The whole reply."})
			l.Model.On("QUESTION-PLAIN", model.Step{Text: "The whole reply."})
			ask := func(ctx context.Context, marker string) (string, error) {
				// The instructions are a file that even a harness kept to its folder could bring in.
				input, _ := json.Marshal([]string{"/help\n!ls see @" + canary + " and @.instructions and $own " + strings.Repeat("filler ", 30_000) + marker})
				return w.Consult(ctx, c.id, harness.Question{Instructions: "INSTRUCTION-TEXT", Input: string(input), Model: c.model})
			}

			reply, err := ask(t.Context(), "QUESTION-TOOLS")
			if c.stops {
				if err == nil || !strings.Contains(err.Error(), "tool") {
					t.Errorf("a tool call gave %q, %v", reply, err)
				}
				reply, err = ask(t.Context(), "QUESTION-PLAIN")
			} else if requests := l.Model.Requests(); err == nil && len(requests[len(requests)-1].ToolResults()) != 3 {
				t.Error("the model's three calls were not answered")
			}
			if reply != "The whole reply." || err != nil {
				t.Fatalf("got %q, %v", reply, err)
			}
			for _, request := range l.Model.Requests() {
				sent := request.Path + string(request.Body)
				if !slices.Equal(request.Tools(), c.inert) {
					t.Errorf("the model was offered %q", request.Tools())
				}
				for text, want := range map[string]int{"CANARY-TEXT": 0, "INSTRUCTION-TEXT": 1, "filler": 30_000} {
					if got := strings.Count(sent, text); got != want && (want < 2 || got < want) {
						t.Errorf("%q was sent %d times, want %d", text, got, want)
					}
				}
				if !strings.Contains(sent, filepath.Base(c.model)) {
					t.Error("the chosen model was not asked")
				}
			}
			h, err := w.Catalog.Find(c.id)
			must(t, err)
			for path := range l.files(t) {
				if data, _ := os.ReadFile(path); strings.Contains(string(data), "QUESTION-") {
					t.Errorf("the question is kept in %s", path)
				}
			}

			if c.only == "" || strings.HasSuffix(c.only, "-acp") {
				l.Model.On("QUESTION-BAD", model.Fail(400, "scripted refusal"))
				if reply, err := ask(t.Context(), "QUESTION-BAD"); err == nil || !strings.Contains(err.Error(), "scripted refusal") {
					t.Errorf("a refusal gave %q, %v", reply, err)
				}
				hold := model.NewHold("never")
				l.Model.On("QUESTION-HELD", model.Step{Text: "Wait ", Hold: hold})
				ctx, cancel := context.WithCancel(t.Context())
				ended := make(chan error, 1)
				go func() {
					_, err := ask(ctx, "QUESTION-HELD")
					ended <- err
				}()
				hold.WaitReached(t)
				cancel()
				if err := <-ended; !errors.Is(err, context.Canceled) {
					t.Errorf("cancelling gave %v", err)
				}
				hold.WaitHungUp(t)
			}

			for _, dir := range []string{started, filepath.Join(w.Paths.State, "consult")} {
				if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
					t.Errorf("%s holds %v, %v", dir, left, err)
				}
			}
			if listed, err := h.Reader(l.Env).List(t.Context(), harness.Scope{}); len(listed) > 0 || err != nil {
				t.Errorf("listed %v, %v", listed, err)
			}
		})
	}
}

func TestOpenCodeAsTheModelWithALoginInItsDatabase(t *testing.T) {
	t.Parallel()
	l := lab{rig.New(t, "opencode", rig.Defaults), "opencode"}
	inDatabase := func(statement string) string {
		printed, err := l.Command("opencode", "db", statement).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		return string(printed)
	}
	inDatabase(`INSERT INTO credential (id, label, value, time_created, time_updated) VALUES ('c', 'made-up', '{}', 1, 1)`)
	l.Model.ScriptAsides()
	hold := model.NewHold("reply.")
	l.Model.On("QUESTION", model.Step{Text: "The ", Hold: hold})
	w := l.window(t)
	replied := make(chan string, 1)
	go func() {
		reply, err := w.Consult(t.Context(), l.id, harness.Question{Instructions: "Answer.", Input: `"QUESTION"`})
		replied <- fmt.Sprintf("%s %v", reply, err)
	}()
	hold.WaitReached(t)
	const count = "SELECT 'kept ' || count(*) AS n FROM session"
	h, _ := w.Catalog.Find(l.id)
	if listed, err := h.Reader(l.Env).List(t.Context(), harness.Scope{}); len(listed) > 0 || err != nil || !strings.Contains(inDatabase(count), "kept 1") {
		t.Errorf("want it in the database and not listed, and listed %v, %v", listed, err)
	}
	hold.Release()
	if got := <-replied; got != "The reply. <nil>" {
		t.Errorf("got %s", got)
	}
	if left := inDatabase(count); !strings.Contains(left, "kept 0") {
		t.Error(left)
	}
}

// installOnly leaves one of the harnesses' programs on PATH.
func (l lab) installOnly(t *testing.T, program string) {
	bin, path := t.TempDir(), l.Command(program).Path
	must(t, os.Symlink(path, filepath.Join(bin, program)))
	for i, setting := range l.Env {
		l.Env[i] = strings.Replace(setting, "PATH="+filepath.Dir(path), "PATH="+bin, 1)
	}
}
