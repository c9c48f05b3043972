package harness

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
)

// The transcripts in testdata were written by the tested versions in this directory, and trimmed.
const project = "/home/user/project"

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// recorded gives a copy of the transcripts, and an environment that points every harness at it.
func recorded(t testing.TB) (root string, env []string) {
	root = filepath.Join(t.TempDir(), "odd [name]?")
	noError(t, os.CopyFS(root, os.DirFS("testdata")))
	noError(t, os.Mkdir(filepath.Join(root, "opencode"), 0o700))
	dump, err := os.ReadFile("testdata/opencode.sql")
	noError(t, err)
	db := opencodeWriter(t, root)
	_, err = db.Exec(string(dump))
	noError(t, errors.Join(err, db.Close()))
	return root, []string{
		"HOME=/nowhere", "CLAUDE_CONFIG_DIR=" + root + "/claude", "CODEX_HOME=" + root + "/codex",
		"XDG_DATA_HOME=" + root, "GEMINI_CLI_HOME=" + root + "/gemini", "QWEN_HOME=" + root + "/qwen",
	}
}

func opencodeWriter(t testing.TB, root string) *sql.DB {
	db, err := sql.Open("sqlite", "file:"+strings.ReplaceAll(root, "?", "%3f")+"/opencode/opencode.db")
	noError(t, err)
	return db
}

func contents(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	noError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}

// original is a harness's one conversation that is no fork.
func original(t *testing.T, reader Reader) Summary {
	all, err := reader.List(t.Context(), Scope{Dirs: []string{project}})
	noError(t, err)
	all = slices.DeleteFunc(all, func(s Summary) bool { return s.Parent != "" })
	if len(all) != 1 {
		t.Fatalf("listed %+v", all)
	}
	return all[0]
}

// outline puts each turn on a line.
func outline(past Past) []string {
	var all strings.Builder
	for _, moment := range past.Moments {
		switch e := moment.Event.(type) {
		case transcript.Chunk:
			fmt.Fprintf(&all, "%s %q, ", e.Kind, e.Text)
		case transcript.ToolUpdate:
			if e.Command != "" {
				fmt.Fprintf(&all, "$ %s, ", e.Command)
			}
			for _, diff := range e.Diffs {
				fmt.Fprintf(&all, "%s > %s, ", strings.Fields(diff.Old), strings.Fields(diff.New))
			}
			if e.Status == transcript.Failed || e.ExitCode != nil && *e.ExitCode != 0 {
				all.WriteString("failed, ")
			}
		case transcript.Plan:
			fmt.Fprintf(&all, "plan %v, ", e.Steps)
		case transcript.Compaction:
			all.WriteString("compaction, ")
		case transcript.TurnEnded:
			fmt.Fprintf(&all, "%s\n", e.Reason)
		}
	}
	return strings.Split(strings.TrimSpace(all.String()), "\n")
}

func TestEachReaderTellsTheSameConversation(t *testing.T) {
	const (
		hello   = `user "say hello", thought "Thinking.", agent "Hello there.", end_turn`
		tools   = `user "use tools\nplease", agent "I will.", $ echo made; touch made.txt, %s, $ touch x; exit 3, failed, %sagent "All done.", end_turn`
		plan    = "plan [{Test it pending}], "
		edit    = "[two] > [three]"
		failed  = `user "fail now", error`
		half    = `user "go slowly", agent "Half ", cancelled`
		dropped = `user "go slowly", cancelled`
		last    = `user "last words", agent "Goodbye.", end_turn`
	)
	root, env := recorded(t)
	before := contents(t, root)
	for _, c := range []struct {
		harness     Harness
		title, mode string
		usage       transcript.Usage
		turns       []string
	}{
		{claude, "Scripted title", "default", transcript.Usage{Used: 1250}, []string{hello, fmt.Sprintf(tools, edit, ""), "compaction, " + failed, half, last}},
		{codex, "Scripted title", "read-only", transcript.Usage{Used: 1250, Size: 258400}, []string{
			hello, fmt.Sprintf(tools, "$ cat '"+project+"/a.txt', [one two] > [one three]", ""), "compaction, " + failed, dropped, last,
		}},
		{opencode, "Scripted title", "build", transcript.Usage{Used: 1200}, []string{hello, fmt.Sprintf(tools, edit, plan), "compaction, " + failed, half, last}},
		{gemini, "", "", transcript.Usage{Used: 1240}, []string{hello, fmt.Sprintf(tools, edit, plan), `user "fail now", unfinished`, dropped, last}},
		{qwen, "", "", transcript.Usage{Used: 1250}, []string{
			hello, fmt.Sprintf(tools, edit, plan), `user "/compress", compaction, end_turn`, failed, `user "go slowly", agent "Half ", end_turn`, last,
		}},
	} {
		t.Run(c.harness.ID, func(t *testing.T) {
			reader := c.harness.Reader(env)
			listed := original(t, reader)
			same(t, []string{listed.Dir, listed.Title, listed.Opening}, []string{project, c.title, "say hello"})
			past, err := Read(reader, listed.ID, project)
			noError(t, err)
			same(t, outline(past), c.turns)
			same(t, []string{past.Title, past.Mode}, []string{c.title, c.mode})
			same(t, past.Usage, c.usage)
			same(t, slices.ContainsFunc(past.Moments, func(m Moment) bool { return m.At.Year() != 2027 }), false)

			for scope, want := range map[*Scope]bool{{}: true, {Dirs: []string{"/home/user"}, Below: true}: true, {Dirs: []string{"/home/user"}}: false} {
				all, err := reader.List(t.Context(), *scope)
				noError(t, err)
				same(t, len(all) > 0, want)
			}
			for _, id := range []string{"unknown", "*", "../" + listed.ID, ""} {
				if _, err := Read(reader, id, project); !errors.Is(err, ErrNoTranscript) {
					t.Errorf("reading %q gave %v", id, err)
				}
			}
		})
	}
	same(t, contents(t, root), before)
}

func TestAForkNamesItsParentAndHasItsTurns(t *testing.T) {
	_, env := recorded(t)
	for _, h := range []Harness{codex, opencode} {
		reader := h.Reader(env)
		all, err := reader.List(t.Context(), Scope{})
		noError(t, err)
		fork := all[slices.IndexFunc(all, func(s Summary) bool { return s.Parent != "" })]
		past, err := Read(reader, fork.ID, project)
		noError(t, err)
		parent := original(t, reader).ID
		same(t, []string{fork.Parent, past.Parent, past.Opening()}, []string{parent, parent, "say hello"})
	}
}

func claudeLogOf(t testing.TB, id string, lines ...string) (path string, reader Reader) {
	home := t.TempDir()
	path = filepath.Join(home, ".claude", "projects", slug(project), id+".jsonl")
	noError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	noError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path, claude.Reader([]string{"HOME=" + home})
}

func claudeSays(content, more string) string {
	return fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"content":%q}%s}`, project, content, more)
}

const human = `,"origin":{"kind":"human"}`

func TestOnlyWhatThePersonTypedIsTheirs(t *testing.T) {
	_, reader := claudeLogOf(t, "c", "not JSON", `{"type":"api-request","body":"`+strings.Repeat("x", 1<<20)+`"}`,
		claudeSays("[Image #1] <pasted_content id=\"a1\">\npasted\n</pasted_content>", human),
		claudeSays("a task ended", `,"origin":{"kind":"task-notification"}`),
		claudeSays("a reminder", `,"isMeta":true`),
		claudeSays("a subagent's task", human+`,"isSidechain":true`),
		claudeSays("<bash-input>ls</bash-input>", ""),
		`{"attachment":{"type":"queued_command","prompt":"meanwhile","origin":{"kind":"human"}},"type":"attachment"}`,
		claudeSays("<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>all</command-args>", ""),
		claudeSays("<local-command-stdout>ok</local-command-stdout>", `,"permissionMode":"bypassPermissions"`),
		`{"type":"custom-title","customTitle":"Mine"}`, `{"type":"ai-title","aiTitle":"Theirs"}`)
	past, err := Read(reader, "c", project)
	noError(t, err)
	same(t, outline(past), []string{`user "pasted", user "meanwhile", unfinished`, `user "/review all", end_turn`})
	same(t, []string{past.Title, original(t, reader).Title, past.Mode}, []string{"Mine", "Mine", "default"})
}

func TestReadingAgainTakesUpWhereItLeftOff(t *testing.T) {
	path, reader := claudeLogOf(t, "c", claudeSays("one", human))
	log, err := reader.Open("c", project)
	noError(t, err)
	reads := func(want ...string) {
		t.Helper()
		past, err := log.Read()
		noError(t, err)
		same(t, outline(past), want)
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	noError(t, err)
	defer file.Close()
	fmt.Fprint(file, `{"type":"assistant","message":{"content":`)
	reads(`user "one", unfinished`)
	fmt.Fprintln(file, `"Done."}}`)
	reads(`user "one", agent "Done.", end_turn`)
	reads(`user "one", agent "Done.", end_turn`)
	noError(t, os.WriteFile(path, []byte(claudeSays("new", human)+"\n"), 0o600))
	reads(`user "new", unfinished`)
}

func TestOpenCodesJournalIsReadAndLeftAsItIs(t *testing.T) {
	root, env := recorded(t)
	db := opencodeWriter(t, root)
	_, err := db.Exec("UPDATE session SET title = 'Only in the journal'")
	noError(t, err)
	// As a killed OpenCode leaves it.
	killed := t.TempDir()
	noError(t, errors.Join(os.CopyFS(killed, os.DirFS(root)), db.Close()))
	before := contents(t, killed)
	same(t, original(t, opencode.Reader(append(env, "XDG_DATA_HOME="+killed))).Title, "Only in the journal")
	same(t, contents(t, killed), before)
}

func TestCodexsModeIsNeverWidened(t *testing.T) {
	for settings, want := range map[[3]string]string{
		{"read-only", "on-request", "auto_review"}:       "read-only",
		{"workspace-write", "untrusted", "user"}:         "read-only",
		{"something new", "never", ""}:                   "read-only",
		{"workspace-write", "on-request", "user"}:        "workspace-write",
		{"danger-full-access", "on-request", "user"}:     "workspace-write",
		{"workspace-write", "on-request", "auto_review"}: "agent",
		{"danger-full-access", "never", "user"}:          "agent-full-access",
	} {
		given := codexSettings{Approval: settings[1], Reviewer: settings[2]}
		given.Sandbox.Type = settings[0]
		same(t, given.mode(), want)
	}
}

func TestOnlyALiveProcessOrAHeldLockCountsAsUse(t *testing.T) {
	root, env := recorded(t)
	for path, text := range map[string]string{
		"claude/sessions/1.json":               fmt.Sprintf(`{"pid":%d,"sessionId":"live"}`, os.Getpid()),
		"claude/sessions/2.json":               `{"pid":99999999,"sessionId":"gone"}`,
		"claude/sessions/3.json":               `{`,
		"codex/thread-writer-locks/live.lock":  "",
		"codex/thread-writer-locks/stale.lock": "",
	} {
		noError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o700))
		noError(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o600))
	}
	lock := flock.New(filepath.Join(root, "codex/thread-writer-locks/live.lock"))
	noError(t, lock.Lock())
	defer lock.Close()
	same(t, claude.Reader(env).InUse(), []string{"live"})
	same(t, codex.Reader(env).InUse(), []string{"live"})
}

// largeLogs gives a project with many conversations of about 10 MB each.
func largeLogs(b *testing.B, count int) (Reader, int) {
	recorded, err := os.ReadFile(glob("testdata/claude", "projects/*/*.jsonl")[0])
	noError(b, err)
	text := strings.Repeat(string(recorded), 460)
	path, reader := claudeLogOf(b, "c", text)
	for i := range count - 1 {
		noError(b, os.Link(path, fmt.Sprint(filepath.Dir(path), "/", i, ".jsonl")))
	}
	return reader, len(text)
}

func BenchmarkList2000LargeLogs(b *testing.B) {
	reader, _ := largeLogs(b, 2000)
	for b.Loop() {
		if all, _ := reader.List(b.Context(), Scope{Dirs: []string{project}}); len(all) != 2000 {
			b.Fatal(len(all))
		}
	}
}

func BenchmarkReadALargeLog(b *testing.B) {
	reader, size := largeLogs(b, 1)
	b.Run("first", func(b *testing.B) {
		b.SetBytes(int64(size))
		for b.Loop() {
			_, err := Read(reader, "c", project)
			noError(b, err)
		}
	})
	b.Run("again", func(b *testing.B) {
		log, err := reader.Open("c", project)
		noError(b, err)
		for b.Loop() {
			_, err := log.Read()
			noError(b, err)
		}
	})
}
