package chat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/theme"
	"battlelab/tui/widget/diff"
)

var outputLook = look{mark: indent, style: theme.Dim, form: verbatim}

var verbs = map[string]string{"read": "Read ", "edit": "Edit ", "delete": "Delete "}

// withVerb completes a title that starts with a file's name, as several harnesses give it.
func withVerb(kind, title string) string {
	if first, _, _ := strings.Cut(title, " "); strings.ContainsAny(first, "./") {
		return verbs[kind] + title
	}
	return title
}

func toolCall(l *layout) {
	tool := cmp.Or(l.entry.Tool, &transcript.Tool{})
	if l.children.standsFor(tool) {
		l.addHeadline(headline{mark: badge.ChildMark(l.children[0]), words: tool.Title, note: childNote(l.children[0])})
		return
	}
	l.foldable = true
	l.changes.update(tool.Diffs)
	title := cmp.Or(tool.Title, tool.Command, tool.Kind, "Tool call")
	// A command may change directory, so its paths mean something else when shortened.
	if tool.Command == "" {
		title = withVerb(tool.Kind, l.paths.shorten(title))
	}
	l.addHeadline(headline{
		mark: badge.Progress(tool.Status), words: title, note: outcome(tool, l.changes.patches),
		wrap: l.open && title != tool.Command,
	})
	if l.open {
		toolDetails(l, tool)
	} else if !tool.Status.Finished() {
		const enough = 1024
		if output := ending(l.entry.Text, enough); output != "" {
			l.sections = append(l.sections, single{only: lastLines(output)})
		}
	}
	if len(l.children) > 0 {
		l.sections = append(l.sections, l.children)
	}
}

func toolDetails(l *layout, tool *transcript.Tool) {
	l.addText(tool.Command, look{mark: indent + theme.Dim.Render("$") + " ", form: verbatim})
	l.addText(tool.Input, look{mark: indent, form: verbatim})
	for i, change := range tool.Diffs {
		name := l.paths.shorten(change.Path)
		if change.Created {
			name += " (new file)"
		}
		l.addText(name, look{mark: indent, style: theme.Bold})
		l.addText(l.changes.patches[i].Text, look{mark: indent, form: patch})
	}
	l.addText(strings.TrimRight(l.entry.Text, "\n"), outputLook)
	images(l)
	if len(l.sections) == 1 {
		l.sections = append(l.sections, single{only: chunk{outputLook, "No output"}})
	}
}

func outcome(tool *transcript.Tool, patches []diff.Patch) string {
	var parts []string
	if len(patches) > 0 {
		added, removed := 0, 0
		for _, p := range patches {
			added, removed = added+p.Added, removed+p.Removed
		}
		parts = append(parts, theme.Good.Render(fmt.Sprint("+", added)), theme.Bad.Render(fmt.Sprint("−", removed)))
	}
	if tool.ExitCode != nil && *tool.ExitCode != 0 {
		parts = append(parts, theme.Bad.Render(fmt.Sprint("exit ", *tool.ExitCode)))
	}
	return strings.Join(parts, " ")
}

// changes keeps a call's patches while its status and output change.
type changes struct {
	diffs   []transcript.Diff
	patches []diff.Patch
}

func (c *changes) update(diffs []transcript.Diff) {
	if slices.Equal(c.diffs, diffs) {
		return
	}
	*c = changes{diffs: diffs}
	for _, d := range diffs {
		c.patches = append(c.patches, diff.Compare(d))
	}
}

// lastLines is the end of a running call's output.
type lastLines string

func (l lastLines) Lines(width int) []string {
	const shown = 4
	lines := chunk{outputLook, string(l)}.Lines(width)
	return lines[max(len(lines)-shown, 0):]
}
