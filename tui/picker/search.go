package picker

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/preview"
	"battlelab/tui/widget/text"
)

var choose = keys.Declare("picker.select", "Fill in the selected template", "enter").Hint("select")

// search is the stage that finds a template, and shows the selected one's text beside the list.
type search struct {
	picker *picker
	query  *editor.Editor
	// searched is the version of the query that matches is for.
	searched int
	matches  []library.Template
	list     list.List
	faults   []string

	split split
	// previewed is the id of the template in the preview.
	previewed string
	// listAt is the row that the list was last drawn on.
	listAt int
}

func newSearch(p *picker) *search {
	query := editor.New(editor.Options{SingleLine: true, Placeholder: "Search names, descriptions, tags and text"})
	return &search{picker: p, query: query, split: split{preview: preview.Preview{Heading: "Template"}}}
}

// start is called once the library has been read, or could not be.
func (s *search) start(failure error) {
	if failure != nil {
		s.faults = append(s.faults, s.picker.line(failure.Error()))
	}
	for _, notice := range s.picker.snapshot.Notices {
		s.faults = append(s.faults, s.picker.line(notice.Error()))
	}
	s.refresh()
}

func (s *search) refresh() {
	s.searched = s.query.Version()
	s.matches = s.picker.snapshot.Search(s.query.Text())
	s.list.Reset(len(s.matches))
}

func (s *search) Bindings() []keys.Binding {
	return append(s.list.Bindings(),
		choose.Call(func() { s.open().guard() }).Unless(s.whyNotOpen),
		dialog.Dismiss.Call(s.picker.close),
	)
}

func (s *search) whyNotOpen() string {
	if len(s.matches) == 0 {
		return "There is no template to select"
	}
	return s.picker.refusal(s.matches[s.list.Selected()])
}

func (s *search) open() *filling { return s.picker.fillIn(s.matches[s.list.Selected()]) }

func (s *search) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		if !s.split.takes(mouse, s.listAt) && s.list.Mouse(msg, s.listAt) {
			if reason := s.whyNotOpen(); reason != "" {
				s.picker.host.Notify(reason)
				return nil
			}
			s.open()
		}
		return nil
	}
	cmd := s.query.Update(msg)
	if s.picker.snapshot != nil && s.query.Version() != s.searched {
		s.refresh()
	}
	return cmd
}

func (s *search) View(width, height int) pane.Frame {
	var frame pane.Frame
	frame.Stack(s.query.View(width-2, 1), theme.Accent.Render(theme.Prompt)+" ", 2)
	frame.Add("")
	for _, fault := range s.faults {
		frame.Add(text.Wrap(theme.Caution+" "+fault, width, theme.Warn)...)
		frame.Add("")
	}
	s.listAt = len(frame.Lines)
	switch {
	case s.picker.snapshot == nil:
		frame.Add(theme.Dim.Render("Reading the library" + theme.Ellipsis))
	case len(s.picker.snapshot.Templates) > 0:
		s.previewSelected()
		frame.Stack(s.split.view(s.rowsWanted, s.drawRows, width, height-s.listAt), "", 0)
	case len(s.faults) > 0:
		frame.Add(theme.Dim.Render("There are no templates to show."))
	default:
		frame.Add(s.drawEmpty(width)...)
	}
	return frame
}

func (s *search) drawEmpty(width int) []string {
	advice := fmt.Sprintf("A template is a saved message with {{fields}} to fill in. To add one, press %s for the Library page, "+
		"or run: battlelab template import PATH\n\nTemplates are kept in %s", keys.Library.Key(), s.picker.line(s.picker.Library.TemplatesPath()))
	return append([]string{theme.Bold.Render("No templates yet"), ""}, text.Wrap(advice, width, theme.Plain)...)
}

func (s *search) previewSelected() {
	var selected library.Template
	if len(s.matches) > 0 {
		selected = s.matches[s.list.Selected()]
	}
	if selected.ID != s.previewed {
		s.previewed = selected.ID
		s.split.preview.Top = 0
		s.split.preview.Set(strings.TrimSpace(s.picker.Show(selected.Body)))
	}
}

// rowsWanted ignores the query, so that the layout holds still while it is typed.
func (s *search) rowsWanted(_, most int) int { return min(len(s.picker.snapshot.Templates), most) }

func (s *search) drawRows(width, height int) pane.Frame {
	if len(s.matches) == 0 {
		return pane.Frame{Lines: []string{theme.Dim.Render("  No template matches. Try fewer words.")}}
	}
	return pane.Frame{Lines: s.list.View(width, height, s.drawRow)}
}

func (s *search) drawRow(i, width int, selected bool) string {
	t := s.matches[i]
	style := theme.Plain
	if selected {
		style = theme.Bold
	}
	row := style.Render(s.picker.line(t.Name)) + "  " + theme.Dim.Render(s.picker.line(t.Description))
	var tags string
	if len(t.Tags) > 0 {
		tags = text.Cut(s.picker.line("#"+strings.Join(t.Tags, " #")), width/3)
	}
	return text.Spread(strings.TrimSpace(row), theme.Dim.Render(tags), width)
}
