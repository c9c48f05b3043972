package arena

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/battle"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/diff"
	"battlelab/tui/widget/markdown"
	"battlelab/tui/widget/text"
)

const (
	// A column that is at least patchesFrom wide shows the patches of the first few files, unless they are long.
	patchesFrom, mostPatches, longestPatch = 40, 8, 200
	mostFiles                              = 30
)

// column is the text below one contender's figures.
type column struct {
	// patches are by path, and were read for the diff that read describes.
	patches map[string]string
	read    Cell
	drawn   drawing
	lines   []string
}

// drawing is all that a column's lines depend on, apart from the patches.
type drawing struct {
	answer, problem, output string
	changed                 Cell
	width                   int
}

func (col *column) readPatches(ctx context.Context, sessions *session.Manager, c battle.Contender) tea.Cmd {
	wanted := changed(c)
	if c.Dir == "" || c.Diff == nil || wanted == col.read {
		return nil
	}
	col.read = wanted
	return pane.Async(func() (map[string]string, error) {
		files, err := worktree.Changes(ctx, sessions, c.Dir)
		patches := map[string]string{}
		for _, file := range files[:min(len(files), mostPatches)] {
			if file.Added+file.Removed > longestPatch {
				continue
			}
			if sides, err := worktree.Patch(ctx, sessions, c.Dir, file); err == nil {
				patches[file.Path] = diff.Compare(sides).Text
			}
		}
		return patches, err
	}, func(patches map[string]string, _ error) tea.Cmd { // the files are still named, and the whole diff reports a failure
		if col.read == wanted {
			col.patches, col.drawn = patches, drawing{}
		}
		return nil
	})
}

func (col *column) draw(o Options, c battle.Contender, width int) []string {
	now := drawing{answer: c.Answer, problem: c.Problem, changed: changed(c), width: width}
	if c.Check != nil && !c.Check.Passed {
		now.output = c.Check.Output
	}
	if now == col.drawn {
		return col.lines
	}
	col.drawn, col.lines = now, nil
	if now.problem != "" {
		col.add(text.Wrap(o.show(now.problem), width, theme.Bad)...)
	}
	var answer markdown.Document
	answer.Set(o.show(now.answer), false)
	var said []string
	for i := range answer.Len() {
		said = append(said, answer.Block(i).Lines(width)...)
	}
	col.add(said...)
	if now.output != "" {
		col.add(append([]string{theme.Bold.Render("The check said")}, text.Wrap(o.show(now.output), width, theme.Dim)...)...)
	}
	if c.Diff != nil {
		col.addFiles(o, c.Diff.Files, width)
	}
	return col.lines
}

func (col *column) addFiles(o Options, paths []string, width int) {
	var lines []string
	for i, path := range paths {
		if i == mostFiles {
			lines = append(lines, theme.Dim.Render("and "+text.Count(len(paths)-i, "more file")))
			break
		}
		lines = append(lines, theme.Bold.Render(text.CutStart(o.line(path), width)))
		if patch := col.patches[path]; patch != "" && width >= patchesFrom {
			lines = append(lines, diff.Paint(patch, width)...)
		}
	}
	col.add(lines...)
}

// add appends a paragraph.
func (col *column) add(lines ...string) {
	if len(col.lines) > 0 && len(lines) > 0 {
		col.lines = append(col.lines, "")
	}
	col.lines = append(col.lines, lines...)
}
