package picker

import (
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// progress is how far a template has got towards one session.
type progress int

const (
	unsent progress = iota
	sending
	failed
	sent
)

// result is what became of the last send to one session.
type result struct {
	progress
	reason string
}

func (r result) String() string {
	switch r.progress {
	case sending:
		return theme.Accent.Render(theme.Running + " Sending" + theme.Ellipsis)
	case failed:
		return theme.Bad.Render(theme.Failed + " Not sent: " + r.reason)
	case sent:
		return theme.Good.Render(theme.Done + " Sent")
	}
	return ""
}

// owed lists the marked sessions that do not have the message yet.
func (f *filling) owed() []Target {
	return slices.DeleteFunc(slices.Clone(f.picker.marked), func(t Target) bool { return f.results[t.ID].progress == sent })
}

// send starts one delivery for each session that is owed the message, so that a slow one delays no other.
func (f *filling) send() tea.Cmd {
	message := f.message
	var cmds []tea.Cmd
	for _, target := range f.owed() {
		f.underway++
		f.results[target.ID] = result{progress: sending}
		deliver := func() (Target, error) { return target, f.picker.Send(target.ID, message) }
		cmds = append(cmds, pane.Async(deliver, f.delivered))
	}
	return tea.Batch(cmds...)
}

func (f *filling) delivered(to Target, err error) tea.Cmd {
	p := f.picker
	f.underway--
	f.results[to.ID] = result{progress: sent}
	if err != nil {
		f.results[to.ID] = result{failed, p.line(err.Error())}
	}
	if f.underway > 0 {
		return nil
	}
	switch owed := f.owed(); {
	case len(owed) == 0:
		p.close()
		if len(p.marked) > 1 || to.ID != p.Session {
			p.host.Notify(theme.Done + " Sent to " + p.titles(p.marked) + ".")
		}
	case p.closed:
		p.host.Fail(errors.New("not sent to " + p.titles(owed) + ": " + f.results[owed[0].ID].reason))
	default:
		f.guard() // An Enter meant for the first try must not start a second.
	}
	return nil
}

func (p *picker) titles(targets []Target) string {
	titles := make([]string, len(targets))
	for i, target := range targets {
		titles[i] = p.line(target.Title)
	}
	return strings.Join(titles, ", ")
}

// drawResults has a line for each marked session that was tried, those still without the message first.
func (f *filling) drawResults(width, most int) (lines []string) {
	tried := slices.DeleteFunc(slices.Clone(f.picker.marked), func(t Target) bool { return f.results[t.ID].progress == unsent })
	slices.SortStableFunc(tried, func(a, b Target) int { return int(f.results[a.ID].progress - f.results[b.ID].progress) })
	for i, target := range tried {
		r := f.results[target.ID]
		switch {
		case len(lines) == most-1 && i < len(tried)-1:
			return append(lines, theme.Dim.Render("and "+text.Count(len(tried)-i, "more session")+"; "+chooseTargets.Key()+" lists them"))
		case len(f.picker.marked) > 1:
			lines = append(lines, text.Fit(f.picker.line(target.Title), width/4)+"  "+r.String())
		case r.progress == failed:
			lines = text.Wrap(theme.Failed+" Not sent: "+r.reason, width, theme.Bad)
		}
	}
	return lines[:min(len(lines), most)]
}

// status says where the message will go, or why it will not.
func (f *filling) status(width int) []string {
	const mostRows = 3
	if f.picker.Only != nil {
		return f.actionStatus(width)
	}
	targets, to := f.owed(), ""
	if f.underway > 0 || len(targets) == 0 {
		targets = f.picker.marked
	}
	if len(targets) > 0 {
		to = " to " + text.Cut(f.picker.titles(targets[:min(len(targets), width)]), width/2)
	}
	if len(targets) > 1 {
		to = " to " + text.Count(len(targets), "session") + ":" + strings.TrimPrefix(to, " to")
	}
	status, style := theme.Prompt+" Send"+to, theme.Bold+theme.Accent
	switch reason := f.whyNotSend(); {
	case f.underway > 0:
		status, style = theme.Running+" Sending"+theme.Ellipsis+to, theme.Accent
	case reason != "":
		status, style = theme.Waiting+" Send"+to+theme.Dot+reason, theme.Dim
	case len(f.message.Images) > 0:
		status += ", with " + text.Count(len(f.message.Images), "image")
	}
	lines := text.Wrap(status, width, style)
	return lines[:min(len(lines), mostRows)]
}
