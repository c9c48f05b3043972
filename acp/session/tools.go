package session

import (
	"cmp"
	"strings"

	"battlelab/store/transcript"
)

// call is a tool call's output so far.
type call struct {
	*stream
	// whole is the last raw text that claimed to be all the output. The next one usually extends it.
	whole string
}

// defined is a status that the protocol defines, or "".
func defined(status transcript.Status) transcript.Status {
	if status == transcript.Pending || status == transcript.InProgress || status.Finished() {
		return status
	}
	return ""
}

// tool merges an update into its call, which it creates if need be, and returns the call.
func (r *recorder) tool(update transcript.ToolUpdate) *call {
	c := r.tools[update.ID]
	if c == nil || r.reuses(c, update) {
		blank := &transcript.Tool{ID: r.text(update.ID), Status: transcript.Pending}
		c = &call{stream: r.open(transcript.Entry{Kind: transcript.KindTool, Tool: blank})}
		r.tools[update.ID] = c
	}
	if update.Output != nil {
		more, extends := strings.CutPrefix(*update.Output, c.whole)
		if !extends || c.whole == "" {
			r.restart(c.stream)
		}
		r.write(c.stream, more)
		c.whole = *update.Output
	}
	if update.More != "" {
		r.write(c.stream, update.More)
		c.whole = ""
	}
	r.editTool(c.seq, func(tool *transcript.Tool) { r.merge(tool, update.Tool) })
	// Output that goes on after the end may still split a secret, so only a piece that says it is the last releases what is held.
	if r.At(c.seq).Tool.Status.Finished() && (update.More == "" || update.Status.Finished() || update.ExitCode != nil) {
		r.closeTool(c)
	}
	return c
}

// reuses reports whether an update starts a new call under the id of one from an earlier turn.
func (r *recorder) reuses(c *call, update transcript.ToolUpdate) bool {
	starts := update.Status == transcript.Pending || update.Status == transcript.InProgress
	return starts && c.seq < r.turnStart && r.At(c.seq).Tool.Status.Finished()
}

func (r *recorder) closeTool(c *call) {
	r.close(c.stream)
	c.whole = ""
}

func (r *recorder) merge(tool *transcript.Tool, update transcript.Tool) {
	tool.Title = cmp.Or(r.revealed(update.Title), tool.Title)
	tool.Kind = cmp.Or(r.text(update.Kind), tool.Kind)
	tool.Command = cmp.Or(r.revealed(update.Command), tool.Command)
	tool.Input = cmp.Or(r.revealed(update.Input), tool.Input)
	tool.ExitCode = cmp.Or(update.ExitCode, tool.ExitCode)
	if update.Diffs != nil {
		tool.Diffs = make([]transcript.Diff, len(update.Diffs))
		for i, d := range update.Diffs {
			tool.Diffs[i] = transcript.Diff{Path: r.revealed(d.Path), Old: r.revealed(d.Old), New: r.revealed(d.New), Created: d.Created}
		}
	}
	// Several harnesses report a command that a cancel killed as completed, though with no exit code.
	if killed := tool.Status == transcript.Cancelled && tool.Kind == "execute" && tool.ExitCode == nil; !killed {
		tool.Status = cmp.Or(defined(update.Status), tool.Status)
	}
}

// editTool changes a copy of a call, since readers may hold the one before.
func (r *recorder) editTool(seq int, edit func(*transcript.Tool)) {
	tool := *r.At(seq).Tool
	edit(&tool)
	r.Edit(seq, func(e *transcript.Entry) { e.Tool = &tool })
}

// mark gives a call a status that the harness will not report, unless the call has finished.
func (r *recorder) mark(seq int, status transcript.Status) {
	if tool := r.At(seq).Tool; tool != nil && !tool.Status.Finished() {
		r.editTool(seq, func(tool *transcript.Tool) { tool.Status = status })
	}
}

func (r *recorder) cancelTool(c *call) {
	if !r.At(c.seq).Tool.Status.Finished() {
		r.mark(c.seq, transcript.Cancelled)
		r.closeTool(c)
	}
}

// cancelStale closes the stored calls that a crash left open.
func (r *recorder) cancelStale() {
	for seq := range r.Len() {
		r.mark(seq, transcript.Cancelled)
	}
}

// cancelTools closes the open calls, apart from running commands if those run on. It reports whether any does.
func (r *recorder) cancelTools(commandsRunOn bool) (runsOn bool) {
	for _, c := range r.tools {
		if tool := r.At(c.seq).Tool; commandsRunOn && tool.Kind == "execute" && tool.Status == transcript.InProgress {
			runsOn = true
		} else {
			r.cancelTool(c)
		}
	}
	return runsOn
}
