package gallery

import (
	"strings"

	"battlelab/store/library"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

func (g *Gallery) drawCard(t library.Template, size cardSize, selected bool) []string {
	width, height := size.width-2*text.BoxMargin, size.height-2
	var lines []string
	if beside := width - size.thumbnail - 1; len(t.Images) > 0 && beside >= size.thumbnail {
		lines = g.describe(t, beside, height)
		for i, row := range g.thumbnails.View(t.Images[0].Path, size.thumbnail, height) {
			lines[i] = row + " " + lines[i]
		}
	} else {
		lines = g.describe(t, width, height)
	}
	name := g.line(t.Name)
	title, border := theme.Bold.Render(name), theme.Dim
	if selected {
		title, border = (theme.Accent + theme.Bold).Render(theme.Cursor+name), theme.Accent
	}
	return text.Box(title, contents(t), lines, size.width, border)
}

// describe fills height lines with the description, and the tags below it.
func (g *Gallery) describe(t library.Template, width, height int) []string {
	var tags []string
	if len(t.Tags) > 0 {
		tags = wrapWithin(g.line("#"+strings.Join(t.Tags, " #")), width, height/3, theme.Dim)
	}
	lines := make([]string, height-len(tags), height)
	copy(lines, wrapWithin(g.line(t.Description), width, len(lines), theme.Plain))
	return append(lines, tags...)
}

func wrapWithin(plain string, width, height int, style theme.Style) []string {
	lines := text.Wrap(plain, width, style)
	if len(lines) > height {
		lines = lines[:height]
		lines[height-1] = text.Cut(lines[height-1]+theme.Ellipsis, width)
	}
	return lines
}

func contents(t library.Template) string {
	count := func(n int, noun string) string {
		if n == 0 {
			return ""
		}
		return theme.Dim.Render(text.Count(n, noun))
	}
	return text.Join(count(len(t.Fields), "field"), count(len(t.Images), "image"), count(t.UsedCount, "send"))
}
