// Package diff draws a change to a file as a coloured unified diff.
//
// It shows no line numbers, because a harness may send only a fragment of the file,
// and leaves the file's name to the caller.
package diff

import (
	"strings"

	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown/flow"
)

// Lines draws a whole change. Long lines wrap; no changed text is left out.
func Lines(d transcript.Diff, width int) []string { return Paint(Compare(d).Text, width) }

// Stat counts the lines that a change adds and removes.
func Stat(d transcript.Diff) (added, removed int) {
	patch := Compare(d)
	return patch.Added, patch.Removed
}

// LongestLine is the most bytes in a line of a [Patch], so that a part of one is always cheap to paint.
const LongestLine = 2048

// Patch is a change that has been worked out but not yet fitted to a width.
type Patch struct {
	// Text is plain lines, each led by two cells: its sign, then a space or the mark of a continued line.
	Text           string
	Added, Removed int
}

const (
	contextLines = 3
	// lead is the cells before a line's text.
	lead = 2

	added   = "+"
	removed = "-"
	kept    = " "
	note    = `\`
)

// Compare works out a change.
func Compare(d transcript.Diff) Patch {
	before, after := split(d.Old), split(d.New)
	var patch Patch
	var out strings.Builder
	shown := 0
	for i, change := range changes(before, after) {
		if i > 0 {
			shown = writeContext(&out, before[:change.Start], shown)
		}
		from := max(shown, change.Start-contextLines)
		if i > 0 && from > shown {
			write(&out, kept, theme.Ellipsis)
		}
		write(&out, kept, before[from:change.Start]...)
		write(&out, removed, before[change.Start:change.End]...)
		write(&out, added, after[change.ReplStart:change.ReplEnd]...)
		patch.Removed += change.End - change.Start
		patch.Added += change.ReplEnd - change.ReplStart
		shown = change.End
	}
	if out.Len() > 0 {
		writeContext(&out, before, shown)
	}
	if ends := strings.HasSuffix(d.New, "\n"); d.Old != "" && d.New != "" && ends != strings.HasSuffix(d.Old, "\n") {
		write(&out, note, map[bool]string{true: "Adds", false: "Removes"}[ends]+" the newline at the end")
	}
	patch.Text = out.String()
	return patch
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func writeContext(out *strings.Builder, lines []string, from int) (end int) {
	end = min(from+contextLines, len(lines))
	write(out, kept, lines[from:end]...)
	return end
}

func write(out *strings.Builder, sign string, lines ...string) {
	for _, line := range lines {
		for joint := " "; joint == " " || line != ""; joint = theme.Ellipsis {
			end := flow.Split(line, LongestLine-len(sign+theme.Ellipsis+"\n"))
			for _, part := range [...]string{sign, joint, line[:end], "\n"} {
				out.WriteString(part)
			}
			line = line[end:]
		}
	}
}

var styles = map[string]theme.Style{added: theme.Good, removed: theme.Bad, kept: theme.Dim, note: theme.Dim}

// Paint colours and wraps any run of whole lines from a [Patch].
func Paint(text string, width int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		sign, joint, content := parse(line)
		for _, row := range flow.Cells(width-lead, flow.Span{Text: content}) {
			lines = append(lines, styles[sign].Render(sign+joint+row))
			joint = theme.Ellipsis
		}
	}
	return lines
}

func parse(line string) (sign, joint, content string) {
	if joint = " "; line[1] != ' ' {
		joint = theme.Ellipsis
	}
	return line[:1], joint, line[1+len(joint) : len(line)-1]
}
