package composer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"battlelab/tui/widget/text"

	"battlelab/tui/pane/panetest"
)

func (b *bench) wantPopup(want ...string) {
	b.t.Helper()
	var rows []string
	for _, line := range b.Popup(60, 8) {
		rows = append(rows, text.OneLine(strings.TrimPrefix(ansi.Strip(line), "▌")))
	}
	if diff := cmp.Diff(want, rows); diff != "" {
		b.t.Fatalf("popup (-want +got):\n%s", diff)
	}
}

func withCommands(t *testing.T) *bench {
	b := newBench(t)
	b.options.Commands = func() []Command {
		return []Command{
			{Name: "models", Description: "List\x1b[2J\nthem"},
			{Name: "model", Description: "Theirs"},
			{Name: "model", Description: "Ours", Ours: true},
			{Name: "memory add", Hint: "<fact>"},
		}
	}
	return b
}

func TestCommandsComplete(t *testing.T) {
	b := withCommands(t)
	b.Type("/")
	b.wantPopup("/model Ours", "/models List them", "/memory add <fact>")
	b.Press("up", "enter")
	b.wantDraft("/memory add ")
	b.wantPopup()
	b.Clear()
	b.Type("/memory a")
	b.Press("tab")
	b.say("tea")
	b.Type("/mdls")
	b.wantPopup("/models List them")
	b.Clear()
	b.Type("not /m")
	b.wantPopup()
	b.wantSent("/memory add tea")
}

func TestEnterSendsACommandTypedInFull(t *testing.T) {
	b := withCommands(t)
	b.say("/model")
	b.say("/memory add")
	b.Press("up")
	b.wantPopup()
	b.Press("down")
	b.Type("/model")
	b.Press("down", "enter")
	b.wantDraft("/models ")
	b.wantSent("/model", "/memory add")
}

func TestEscClosesThePopupForThatWord(t *testing.T) {
	b := withCommands(t)
	b.Press("/", "esc", "m")
	b.wantPopup()
	b.Press("enter", "/")
	b.wantSent("/m")
	b.wantPopup("/model Ours", "/models List them", "/memory add <fact>")
}

func TestFilesComplete(t *testing.T) {
	b := newBench(t, "cart/total.go", "total/x.go", "to do list\x1b[2J.txt", "node_modules/total.js", "tools/tally.go")
	b.Type("mail me@to")
	b.wantPopup()
	b.Type(" @Total")
	b.wantPopup("cart/total.go", "total/x.go", "tools/tally.go")
	b.Press("enter")
	b.Type("@list")
	b.Press("tab")
	b.wantDraft(`mail me@to @cart/total.go @"to do list.txt" `)
}

func TestFilesComeFromGitAndAreRefreshed(t *testing.T) {
	b := newBench(t, "tracked.go", "untracked.go", "ignored.go")
	if err := os.WriteFile(filepath.Join(b.dir, ".gitignore"), []byte("ignored.go"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"init"}, {"add", "tracked.go"}} {
		if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", b.dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	b.Type("@.g")
	b.create("new.go")
	b.options.Files.folders[b.dir].listed = time.Now().Add(-staleAfter)
	b.Type("o")
	b.wantPopup("new.go", "tracked.go", "untracked.go", ".gitignore")
}

func TestABoundedWalkKeepsShallowFiles(t *testing.T) {
	b := newBench(t, "a/b/deep", "a/middle", "top")
	if got := walkFiles(b.dir, 2, time.Now().Add(time.Hour)); !slices.Equal(got, []string{"top", "a/middle"}) {
		t.Errorf("walked %q", got)
	}
}

func BenchmarkFileSearch(b *testing.B) {
	for _, n := range []int{2000, 200_000, 2_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var listed strings.Builder
			for i := range n {
				fmt.Fprintf(&listed, "services/part%d/internal/handler%d/request_%d.go ", i%97, i%1013, i)
			}
			var files index
			panetest.Bench(b, "index", func(int) { files = newIndex(strings.Fields(listed.String())) })
			for _, typed := range []string{"r", "handler77", "request_199999", "svhndreq", "handlerservices", "zebra"} {
				panetest.Bench(b, typed, func(int) { files.search(typed) })
			}
		})
	}
}
