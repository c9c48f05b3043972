package missions

import (
	"fmt"
	"slices"

	"battlelab/acp/crew/mission"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// sheet is lines of one width.
type sheet struct {
	pane.Frame
	width int
}

// say wraps text after a lead, unless there is none.
func (s *sheet) say(lead, plain string, style theme.Style) {
	if indent := text.Width(lead); plain != "" {
		s.Stack(pane.Frame{Lines: text.Wrap(plain, max(s.width-indent, 1), style)}, lead, indent)
	}
}

func (s *sheet) section(title, note string) {
	s.Add("", theme.Bold.Render(title)+"  "+theme.Dim.Render(note))
}

func (p *Page) describe(m mission.Mission, width int) []string {
	s := sheet{width: width}
	sign, style := mark(m)
	s.Add(theme.Bold.Render(m.Name()), text.Join(style.Render(sign+" "+m.Status()), theme.Dim.Render(p.place(m.Dir)), theme.Dim.Render(m.ID)))
	s.say("", m.Reason, theme.Plain)
	s.say("", nextStep(m), theme.Accent)
	if len(m.Objectives) > 0 {
		s.section("Objectives", fmt.Sprintf("%d of %d", m.Held(), len(m.Objectives)))
		for i, o := range m.Objectives {
			s.objective(i, o)
		}
	}
	if len(m.Sessions) > 0 {
		s.section("Sessions", open.Key()+" opens")
		for _, opened := range slices.Backward(m.Sessions) {
			s.say(theme.Dim.Render(when(opened.At))+"  ", opened.Loadout+theme.Dot+opened.ID, theme.Plain)
		}
	}
	// Before a dispatch the plan is what there is to read, and after it the timeline.
	if m.State == mission.Draft || m.State == mission.Planned {
		s.texts(m)
		s.timeline(m)
	} else {
		s.timeline(m)
		s.texts(m)
	}
	for i, line := range s.Lines {
		s.Lines[i] = text.Cut(line, width)
	}
	return s.Lines
}

func nextStep(m mission.Mission) string {
	switch {
	case m.State == mission.Draft:
		return "Press " + propose.Key() + " to have the model plan it, or " + editPlan.Key() + " to plan by hand."
	case m.State == mission.Planned:
		return "Press " + editPlan.Key() + " to edit the plan, or " + dispatch.Key() + " to dispatch it."
	case m.State == mission.Review:
		return "Review the work, then press " + closeIt.Key() + " to close it, or " + reopen.Key() + " to reopen it."
	case m.State == mission.Failed:
		return "Press " + resume.Key() + " to resume it, with new limits if it has reached one."
	case m.Paused:
		return "Press " + resume.Key() + " to resume it."
	case m.State == mission.Running && m.ToAccept() >= 0:
		return "Press " + accept.Key() + " to read the command that is not accepted."
	}
	return ""
}

func (s *sheet) objective(i int, o mission.Objective) {
	const indent = "     "
	sign, style := theme.Waiting, theme.Dim
	switch {
	case o.Waived:
		sign = theme.Stopped
	case o.Holds():
		sign, style = theme.Done, theme.Good
	case o.Finding.Result == mission.Unmet:
		sign, style = theme.Failed, theme.Bad
	case o.Finding.Result != "" || o.Unaccepted():
		sign, style = theme.NeedsYou, theme.Warn
	}
	s.say(style.Render(sign)+fmt.Sprint(" ", i+1, ". "), o.Text, theme.Plain)
	if o.Command != "" {
		s.Stack(pane.Frame{Lines: text.Break("$ "+o.Command, max(s.width-len(indent), 1), theme.Literal)}, indent, len(indent))
	}
	status := o.Status()
	if o.Finding.Reason != "" {
		status += theme.Dot + o.Finding.Reason
	}
	s.say(indent, status, style)
	s.say(indent+theme.Dim.Render("> "), o.Finding.Quote, theme.Italic)
	s.say(indent+theme.Dim.Render("from "), o.Finding.Source, theme.Dim)
}

func (s *sheet) timeline(m mission.Mission) {
	s.section("Timeline", "newest first")
	for _, event := range slices.Backward(m.Timeline) {
		s.say(theme.Dim.Render(when(event.At))+"  ", event.Text, theme.Plain)
	}
}

func (s *sheet) texts(m mission.Mission) {
	if m.Loadout != "" {
		s.Add("", theme.Bold.Render("Loadout")+"  "+text.OneLine(m.Loadout))
		s.say("", m.Why, theme.Dim)
		s.section("Opening message", "")
		s.say("", m.Message, theme.Plain)
	}
	s.section("Brief", "")
	s.say("", m.Brief, theme.Plain)
}
