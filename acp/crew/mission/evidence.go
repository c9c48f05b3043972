package mission

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"battlelab/acp/assist/digest"
	"battlelab/acp/crew/worktree"
	"battlelab/store/transcript"
)

// The most bytes of one exhibit, and of all the tools' and all the files'.
const (
	exhibitRoom = 12_000
	toolsRoom   = 30_000
	filesRoom   = 90_000
	largestFile = 1 << 20
)

// exhibit is a piece of evidence: masked, and without what looks like a credential. It is never something that the agent said.
type exhibit struct {
	Number int    `json:"number"`
	Source string `json:"source"`
	Text   string `json:"text"`
	// dictated is what the agent gave the tool. Printed back, that is only its claim.
	dictated string
}

func (j judge) evidence(ctx context.Context, source digest.Source, before worktree.Mark) []exhibit {
	all := slices.Concat(j.files(ctx, source, before), outputs(source))
	for i := range all {
		all[i].Number, all[i].Source = i+1, digest.Line(source.Safe(all[i].Source), 300)
	}
	return all
}

// outputs is what tools printed in the last turn, after its last edit. Anything earlier may no longer be so.
// A subagent's report is a claim too, so only the kinds of tool that look at something count.
func outputs(source digest.Source) (found []exhibit) {
	room := toolsRoom
	for _, entry := range slices.Backward(source.Entries) {
		tool := entry.Tool
		if room <= 0 || entry.Kind == transcript.KindUser || tool != nil && slices.Contains([]string{"edit", "delete", "move"}, tool.Kind) {
			break
		}
		if tool == nil || strings.TrimSpace(entry.Text) == "" || !slices.Contains([]string{"execute", "read", "search", "fetch"}, tool.Kind) {
			continue
		}
		e := exhibit{Source: "the output of " + cmp.Or(tool.Command, tool.Title), Text: digest.End(source.Safe(entry.Text), exhibitRoom)}
		if tool.Status == transcript.Failed {
			e.Source = "as it failed, " + e.Source
		}
		if tool.Kind == "execute" {
			e.dictated = source.Mask(tool.Command + "\n" + tool.Title + "\n" + tool.Input)
		}
		found, room = append(found, e), room-len(e.Text)
	}
	slices.Reverse(found)
	return found
}

// files is the diff, and then what the agent has edited that the diff lacks, as it does outside a repository.
func (j judge) files(ctx context.Context, source digest.Source, before worktree.Mark) (found []exhibit) {
	dir, room := source.Status.Dir, filesRoom
	var shown []string
	add := func(what, path string, read func() string) {
		if room <= 0 || slices.Contains(shown, path) || strings.HasPrefix(filepath.Base(path), ".env") {
			return
		}
		if text := digest.Start(source.Safe(read()), exhibitRoom); strings.TrimSpace(text) != "" {
			found, shown, room = append(found, exhibit{Source: what + path, Text: text}), append(shown, path), room-len(text)
		}
	}
	changes, _ := worktree.ChangesSince(ctx, j.sessions, dir, before) // what cannot be read is no evidence
	for _, file := range changes {
		add("the diff of ", file.Path, func() string {
			patch, _ := worktree.Patch(ctx, j.sessions, dir, file)
			return udiff.Unified("before", "after", source.Safe(patch.Old), source.Safe(patch.New))
		})
	}
	for _, entry := range slices.Backward(source.Entries) {
		if entry.Tool == nil {
			continue
		}
		for _, diff := range entry.Tool.Diffs {
			path := strings.TrimPrefix(diff.Path, dir+string(filepath.Separator))
			add("the file ", path, func() string { return content(dir, path) })
		}
	}
	return found
}

// content is the whole of a text file that is inside a directory, or "".
func content(dir, path string) string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return ""
	}
	defer root.Close()
	if info, err := root.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return ""
	}
	data, err := root.ReadFile(path)
	if err != nil || !utf8.Valid(data) {
		return ""
	}
	return string(data)
}
