package logbook

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/registry"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	listY = 3
	// snippetRows is the room below the list for the selected hit.
	snippetRows = 2
	// fewestLinks is the room that a long answer leaves for its links.
	fewestLinks = 3
)

// View implements [pane.Pane].
func (l *Logbook) View(width, height int) pane.Frame {
	l.zones.Reset()
	if l.reader != nil {
		return l.viewReader(width, height)
	}
	var frame pane.Frame
	frame.Stack(l.query.View(width-4, 1), " "+theme.Accent.Render(theme.Prompt)+" ", 3)
	l.zones.Add(3, 0, width-4, 1, l.edit)
	frame.Add(l.filterBar(width-1), "")
	var details pane.Frame
	if len(l.rows) > 0 {
		details = l.details(l.rows[l.list.Selected()], width-2)
	}
	if l.answer != nil {
		frame.Stack(l.answer.view(width-2, height-listY-len(details.Lines)-max(min(len(l.rows), fewestLinks), 1)), " ", 1)
	}
	top := len(frame.Lines)
	if len(l.rows) == 0 {
		frame.Stack(pane.Centred(width, max(height-top, 1), l.whyEmpty(width-4)...), "", 0)
		return frame.Sized(height)
	}
	l.listHeight = max(height-top-len(details.Lines), 1)
	frame.Stack(pane.Frame{Lines: l.list.View(width-2, l.listHeight, l.row)}.Sized(l.listHeight), " ", 1)
	l.zones.Add(0, top, width, l.listHeight, l.mouse)
	frame.Stack(details, " ", 1)
	return frame.Sized(height)
}

// mouse selects a row at the first click, and reads it at the next.
func (l *Logbook) mouse(msg tea.Msg) tea.Cmd {
	if before := l.list.Selected(); l.list.Mouse(msg, 0) && l.list.Selected() == before {
		return l.read(l.rows[before])
	}
	return nil
}

func (l *Logbook) filterBar(width int) string {
	bar := " "
	for _, f := range l.facets() {
		name := theme.Dim.Render(f.every + " " + theme.Unfolded)
		if f.chosen != "" {
			name = theme.Accent.Render(text.Cut(f.chosen, width/4) + " " + theme.Unfolded)
		}
		bar += "  "
		l.zones.Add(text.Width(bar), 1, text.Width(name), 1, pane.OnClick(func() tea.Cmd {
			l.pickFilter(f)
			return nil
		}))
		bar += name
	}
	count := text.Count(len(l.rows), "session")
	switch {
	case l.answer != nil:
		count = text.Count(len(l.rows), "link")
	case l.pending != nil:
		count = "searching" + theme.Ellipsis
	case l.searching() && len(l.rows) == mostHits:
		count = fmt.Sprintf("the latest %d hits", mostHits)
	case l.searching():
		count = text.Count(len(l.rows), "hit")
	}
	return text.Spread(bar, theme.Dim.Render(count), width)
}

func (l *Logbook) whyEmpty(width int) []string {
	switch {
	case l.failure != nil:
		return text.Wrap(theme.Failed+" "+l.Sessions.Redactor.Text(l.failure.Error()), width, theme.Bad)
	case l.answer != nil:
		return []string{text.Join(text.Hint(ask.Key(), "asks what is typed"), text.Hint(back.Key(), "goes back to searching"))}
	case l.pending != nil || l.byID == nil:
		return nil
	case len(l.sessions) == 0:
		return []string{"Every conversation is kept here, once there is one.", "", text.Hint(keys.NewSession.Key(), "starts a session")}
	case l.searching():
		return []string{"Nothing matches.", "", text.Hint(ask.Key(), "asks it as a question"), text.Hint(back.Key(), "clears the search"), text.Hint(filter.Key(), "changes the filters")}
	}
	return []string{"No session is within the filters.", "", text.Hint(filter.Key(), "changes them")}
}

func (l *Logbook) row(i, width int, _ bool) string {
	r := l.rows[i]
	if r.hit == nil {
		about := l.projectName(r.Project)
		if r.Archived {
			about = "archived" + theme.Dot + about
		}
		return text.Spread(lead(r, r.Active)+r.Name(), theme.Dim.Render(text.Cut(about, width/3)), width)
	}
	if r.why != "" {
		return lead(r, r.hit.At) + text.Fit(r.Name(), min(width/3, 40)) + "  " + theme.Dim.Render(r.why)
	}
	if r.hit.Seq == registry.InTitle {
		return lead(r, r.hit.At) + snippet(r.hit.Snippet, width)
	}
	start := lead(r, r.hit.At) + theme.Dim.Render(text.Fit(r.Name(), min(width/5, 32))) + "  "
	return start + snippet(r.hit.Snippet, (width-text.Width(start))/3)
}

func lead(r row, at time.Time) string {
	layout := "Jan _2 15:04"
	if at = at.Local(); at.Year() != time.Now().Year() {
		layout = "Jan _2  2006"
	}
	return theme.Dim.Render(at.Format(layout)+"  "+text.Fit(r.Harness.Mark, 2)) + " "
}

// snippet keeps at most some cells before the match, so that a cut at the end leaves the match in view.
func snippet(s registry.Snippet, before int) string {
	return text.CutStart(s.Before, before) + (theme.Accent + theme.Bold).Render(s.Match) + s.After
}

func (l *Logbook) details(r row, width int) pane.Frame {
	note := ""
	if l.unlogged[r.Project] {
		note = theme.Warn.Render("keeps no transcripts") + theme.Dot
	}
	where := text.CutStart(l.showPath(r.Dir), width/3)
	frame := pane.Frame{Lines: []string{
		text.Rule(text.Cut(r.Name(), width-8), "", width, theme.Dim),
		text.Cut(note+theme.Dim.Render(r.Harness.Name+theme.Dot+where+theme.Dot+r.ID), width),
	}}
	if r.hit != nil {
		s := r.hit.Snippet
		frame.Stack(pane.Frame{Lines: text.Wrap(text.CutStart(s.Before, width*2/3)+s.Match+s.After, width, theme.Plain)}.Sized(snippetRows), "", 0)
	}
	return frame
}
