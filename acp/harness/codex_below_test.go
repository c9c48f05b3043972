package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"battlelab/store/transcript"
)

// codexRollout writes a rollout that is made of events.
func codexRollout(t testing.TB, home, thread string, events ...string) {
	t.Helper()
	day, text := filepath.Join(home, ".codex/sessions/2027/01/02"), ""
	for _, event := range events {
		text += `{"timestamp":"2027-01-02T10:00:00Z","type":"event_msg","payload":{` + event + "}}\n"
	}
	noError(t, os.MkdirAll(day, 0o700))
	noError(t, os.WriteFile(filepath.Join(day, "rollout-2027-01-02T10-00-00-"+thread+".jsonl"), []byte(text), 0o600))
}

func codexSpawn(parent, child string) string {
	return fmt.Sprintf(`"type":"item_completed","thread_id":%q,"item":{"type":"SubAgentActivity","kind":"started","agent_thread_id":%q,"agent_path":"/root/%[2]s"}`, parent, child)
}

func TestACodexSubagentThatCopiesItsParentsHistoryAdoptsNoSiblings(t *testing.T) {
	home := t.TempDir()
	codexRollout(t, home, "top", codexSpawn("top", "one"))
	codexRollout(t, home, "one", codexSpawn("top", "two"), `"type":"task_started"`, `"type":"task_complete","error":{"message":"no"}`)
	children, err := codex.Below([]string{"HOME=" + home}, "top", project).Children()
	noError(t, err)
	same(t, len(children), 1)
	same(t, children[0].Status, transcript.Failed)
}

func BenchmarkCodexBelowAmongThousandsOfRollouts(b *testing.B) {
	home := b.TempDir()
	var spawns []string
	for i := range 5000 {
		if codexRollout(b, home, fmt.Sprint("t", i), `"type":"task_started"`); i < 20 {
			spawns = append(spawns, codexSpawn("top", fmt.Sprint("t", i)))
		}
	}
	codexRollout(b, home, "top", spawns...)
	open := func() Below { return codex.Below([]string{"HOME=" + home}, "top", project) }
	known := open()
	for name, below := range map[string]func() Below{"first": open, "again": func() Below { return known }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if children, _ := below().Children(); len(children) != len(spawns) {
					b.Fatal(children)
				}
			}
		})
	}
}

func TestCodexShellsAreReadFromTheRollout(t *testing.T) {
	const (
		typed   = `"event_msg","payload":{"type":"task_started","turn_id":"t","turn_attribution":{"turn_trigger":"user"}`
		wired   = `"event_msg","payload":{"type":"task_started","turn_id":"t"`
		script  = `"response_item","payload":{"type":"custom_tool_call","input":"await tools.exec_command({cmd: 'serve'})"`
		plain   = `"response_item","payload":{"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"serve\"}"`
		yields  = `"response_item","payload":{"type":"function_call_output","output":"Chunk ID: a\nProcess running with session ID 7\nOutput:\nup"`
		running = `"response_item","payload":{"type":"message","role":"developer","content":[{"text":"<command_sessions>running 7</command_sessions>"}]`
		over    = `"event_msg","payload":{"type":"task_complete"`
		fails   = `"event_msg","payload":{"type":"item_completed","turn_id":"t","started_at_ms":1,` +
			`"item":{"type":"CommandExecution","id":"e","process_id":"7","command":["serve"],"status":"failed","exit_code":1,"aggregated_output":"down"}`
	)
	for name, c := range map[string]struct {
		records []string
		want    string
	}{
		"a script that prints nothing":  {[]string{typed, script, running, over}, "shell:t:7 serve in_progress ;"},
		"a plain call":                  {[]string{typed, plain, yields, running, over}, "shell:t:7 serve in_progress up;"},
		"it keeps its id at its end":    {[]string{typed, plain, yields, running, over, fails}, "shell:t:7 serve failed down;"},
		"it ends within its turn":       {[]string{typed, plain, yields, running, fails, running, over}, ""},
		"output that only looks so":     {[]string{typed, plain, yields, over}, ""},
		"the wire has it while it runs": {[]string{wired, plain, yields, running, over}, ""},
		"its end has the wire's id":     {[]string{wired, plain, yields, running, over, fails}, "shell:e serve failed down;"},
	} {
		t.Run(name, func(t *testing.T) {
			var shells codexShells
			for _, record := range c.records {
				shells.note([]byte(`{"type":` + record + "}}"))
			}
			got := ""
			for _, s := range shells.listed {
				got += fmt.Sprintf("%s %s %s %s;", s.ID, s.Title, s.Status, s.output)
			}
			same(t, got, c.want)
		})
	}
}
