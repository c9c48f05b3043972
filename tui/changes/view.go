package changes

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"battlelab/acp/crew/worktree"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// View implements [pane.Pane].
func (p *Pane) View(width, height int) (frame pane.Frame) {
	files, again := p.survey.files, text.Hint(reload.Key(), "looks again")
	if own := p.survey.own; own != nil {
		frame.Add(text.Cut(theme.Bold.Render(own.Branch), width))
		frame.Add(text.Cut(theme.Dim.Render("since it left "+cmp.Or(own.Target, "its commit")), width), "")
	}
	switch {
	case !p.looked:
		frame.Add(theme.Dim.Render("Looking" + theme.Ellipsis))
	case errors.Is(p.failure, worktree.ErrNoRepository):
		frame.Add(text.Wrap("This directory is not in a git repository, so there is nothing to compare it with.", width, theme.Dim)...)
		frame.Add("", text.Cut(again, width))
	case p.failure != nil:
		frame.Add(text.Wrap(theme.Failed+" "+p.failure.Error(), width, theme.Bad)...)
		frame.Add("", text.Cut(again, width))
	case len(files) == 0:
		frame.Add(text.Cut(theme.Dim.Render("No file has changed."), width), "", text.Cut(again, width))
	default:
		var sum worktree.File
		for i := range files {
			sum.Added, sum.Removed = sum.Added+files[i].Added, sum.Removed+files[i].Removed
		}
		frame.Add(text.Spread(text.Count(len(files), "file"), size(sum), width), "")
		p.listY = len(frame.Lines)
		frame.Add(p.list.View(width, height-p.listY, func(i, width int, _ bool) string { return row(files[i], width) })...)
	}
	return frame.Sized(height)
}

var letters = map[worktree.Kind]string{
	worktree.Added: theme.Good.Render("A"), worktree.Modified: theme.Dim.Render("M"),
	worktree.Deleted: theme.Bad.Render("D"), worktree.Renamed: theme.Accent.Render("R"),
}

func row(file worktree.File, width int) string {
	right := size(file)
	return text.Spread(letters[file.Kind]+" "+text.CutStart(text.OneLine(file.Path), width-text.Width(right)-3), right, width)
}

func size(file worktree.File) string {
	if file.Binary {
		return theme.Dim.Render(file.Note)
	}
	var parts []string
	if file.Added > 0 {
		parts = append(parts, theme.Good.Render(fmt.Sprint("+", file.Added)))
	}
	if file.Removed > 0 {
		parts = append(parts, theme.Bad.Render(fmt.Sprint("−", file.Removed)))
	}
	return strings.Join(parts, " ")
}
