package text

import (
	"slices"
	"strings"

	"battlelab/tui/theme"
)

// Rule is a line across the width, with styled labels near its two ends. The right one gives way first.
func Rule(left, right string, width int, style theme.Style) string {
	if left != "" {
		left = " " + Cut(left, width-4) + " "
	}
	if right != "" && Width(left)+Width(right)+6 <= width {
		right = " " + right + " "
	} else {
		right = ""
	}
	between := strings.Repeat(theme.Rule, max(width-Width(left)-Width(right)-2, 0))
	return Fit(style.Render(theme.Rule)+left+style.Render(between)+right+style.Render(theme.Rule), width)
}

// BoxMargin is the width that a box takes on each side of its content.
const BoxMargin = 2

// Box draws a border of the given outer width around lines, with a title at the top and a note at the bottom.
func Box(title, note string, lines []string, width int, style theme.Style) []string {
	side := style.Render(theme.Divider)
	boxed := []string{style.Render("╭") + Rule(title, "", width-2, style) + style.Render("╮")}
	for _, line := range lines {
		boxed = append(boxed, side+" "+Fit(line, width-2*BoxMargin)+" "+side)
	}
	return append(boxed, style.Render("╰")+Rule(note, "", width-2, style)+style.Render("╯"))
}

// Hint writes a key and what it does.
func Hint(key, does string) string { return theme.Bold.Render(key) + " " + theme.Dim.Render(does) }

// Join puts a dim dot between the parts that are not empty.
func Join(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Join(parts, theme.Dim.Render(theme.Dot))
}

// Tab writes the name of a tab or page.
func Tab(title string, current bool) string {
	if current {
		return (theme.Bold + theme.Underline).Render(title)
	}
	return theme.Dim.Render(title)
}
