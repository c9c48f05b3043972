package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

const minute = "2006-01-02 15:04"

// Markdown writes a document with a heading for each speaker. Messages go in as they were written.
func Markdown(w io.Writer, status session.Status, entries []transcript.Entry) error {
	p := page{bufio.NewWriter(w)}
	fmt.Fprintf(p, "# %s\n", status.Name())
	p.block(fmt.Sprintf("%s in %s, %s. Session %s.", status.Harness.Name, status.Dir, status.Created.Local().Format(minute), status.ID))
	agentSpeaks := false
	for _, e := range entries {
		switch {
		case e.Kind == transcript.KindUser:
			p.block("## " + speaker(e))
			agentSpeaks = false
		case !agentSpeaks:
			p.block("## " + status.Harness.Name)
			agentSpeaks = true
		}
		p.entry(e)
	}
	return p.Flush()
}

func speaker(e transcript.Entry) string {
	name := "You"
	if e.Author != "" && e.Author != transcript.ByUser {
		name += " (" + string(e.Author) + ")"
	}
	if !e.At.IsZero() {
		name += ", " + e.At.Local().Format(minute)
	}
	return name
}

// page keeps its first error for Flush.
type page struct{ *bufio.Writer }

func (p page) entry(e transcript.Entry) {
	switch {
	case e.Tool != nil:
		p.tool(e.Tool, e.Text)
	case e.End != nil:
		if e.End.Reason != transcript.StopDone {
			p.quote("The turn ended: "+strings.ReplaceAll(string(e.End.Reason), "_", " "), e.Text)
		}
	case e.Kind == transcript.KindThought:
		p.quote("Thinking", e.Text)
	case e.Kind == transcript.KindNotice:
		p.quote("Notice", e.Text)
	case e.Kind == transcript.KindCompaction:
		p.quote("Context compacted", e.Text)
	default:
		p.block(e.Text)
	}
	p.steps(e.Steps)
	for _, image := range e.Images {
		p.block(fmt.Sprintf("![%s](<%s>)", image.Name, image.Path))
	}
}

func (p page) tool(tool *transcript.Tool, output string) {
	state := string(tool.Status)
	if tool.ExitCode != nil {
		state += fmt.Sprint(", exit ", *tool.ExitCode)
	}
	p.block(fmt.Sprintf("**Tool:** %s (%s)", strings.Join(strings.Fields(cmp.Or(tool.Title, tool.Kind)), " "), state))
	p.code("sh", tool.Command)
	p.code("", tool.Input)
	for _, d := range tool.Diffs {
		p.code("diff", udiff.Unified(d.Path, d.Path, d.Old, d.New))
	}
	p.code("", output)
}

func (p page) steps(steps []transcript.Step) {
	lines := make([]string, len(steps))
	for i, step := range steps {
		if lines[i] = "- [ ] " + step.Text; step.Status == transcript.Completed {
			lines[i] = "- [x] " + step.Text
		}
	}
	p.block(strings.Join(lines, "\n"))
}

func (p page) block(text string) {
	if text = strings.TrimRight(text, "\n"); text != "" {
		fmt.Fprintf(p, "\n%s\n", text)
	}
}

func (p page) quote(label, text string) {
	p.block("> " + strings.ReplaceAll(strings.TrimSpace("**"+label+"**\n\n"+text), "\n", "\n> "))
}

// code uses a fence that nothing in the text can close.
func (p page) code(language, text string) {
	if text == "" {
		return
	}
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fmt.Fprintf(p, "\n%s%s\n%s\n%[1]s\n", strings.Repeat("`", longest+1), language, strings.TrimSuffix(text, "\n"))
}
