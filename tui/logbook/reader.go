package logbook

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/registry"
	"battlelab/tui/chat"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// reader is a conversation as it was when it was opened. No process is behind it.
type reader struct {
	*chat.Chat
	row row
}

func (l *Logbook) read(r row) tea.Cmd {
	open := func() (*reader, error) {
		status, entries, err := l.Sessions.Read(r.ID)
		opened := &reader{chat.New(l.host, status.Dir), row{Status: &status, hit: r.hit}}
		opened.Apply(entries)
		return opened, err
	}
	return pane.Fetch(l.host, open, func(opened *reader) tea.Cmd {
		l.reader = opened
		opened.SetFocused(true)
		if r.hit == nil || r.hit.Seq == registry.InTitle {
			return nil
		}
		// A link may lead to a message that holds none of the question's words.
		start, _, _ := strings.Cut(r.hit.Snippet.After, " ")
		return opened.Reveal(r.hit.Seq, cmp.Or(r.hit.Snippet.Match, start))
	})
}

func (l *Logbook) viewReader(width, height int) pane.Frame {
	r := l.reader.row
	about := text.Join(theme.Dim.Render(r.Harness.Name), theme.Dim.Render(l.projectName(r.Project)), theme.Dim.Render("read only"))
	frame := pane.Frame{Lines: []string{" " + text.Spread(theme.Bold.Render(r.Name()), about, width-2), ""}}
	if l.reader.Empty() {
		frame.Stack(pane.Centred(width, height-2, "No transcript of this session is stored.", "", text.Hint(resume.Key(), "resumes it")), "", 0)
		return frame
	}
	frame.Stack(l.reader.View(width-2, height-2), " ", 1)
	l.zones.Add(1, 2, width-2, height-2, l.reader.Update)
	return frame.Sized(height)
}
