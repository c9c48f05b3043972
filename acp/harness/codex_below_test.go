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
