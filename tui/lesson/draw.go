package lesson

import (
	"fmt"
	"slices"

	"battlelab/store/lessons"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

func (v *view) draw(width int) []string {
	var frame pane.Frame
	say := func(plain string, style theme.Style) { frame.Add(text.Wrap(plain, width, style)...) }
	// Lessons are prose, so they wrap at words, unlike the lines of a file's diff.
	list := func(sign, lesson string, style theme.Style) {
		if lesson != "" {
			frame.Stack(pane.Frame{Lines: text.Wrap(lesson, width-2, style)}, style.Render(sign)+" ", 2)
		}
	}
	say(v.pass.At.Local().Format("2 Jan 2006 15:04")+theme.Dot+"read "+text.Count(v.pass.Sessions, "session")+theme.Dot+v.pass.Summary(), theme.Dim)
	say(v.standing(), theme.Plain)
	for _, edit := range v.pass.Edits {
		frame.Add("")
		list("-", edit.Old, theme.Bad)
		list("+", edit.New, theme.Good)
	}
	now := v.book.Lessons()
	v.end = text.Rule(fmt.Sprintf("The list now: %d of %d", len(now), lessons.Most), "", width, theme.Dim)
	if len(v.pass.Refused) > 0 {
		frame.Add("")
	}
	for _, why := range v.pass.Refused {
		list(theme.Caution, "An edit was refused: "+string(why)+".", theme.Warn)
	}
	frame.Add("", v.end)
	carried := v.carried()
	for _, lesson := range now {
		if !slices.Contains(carried, lesson) {
			lesson.Text += " (not carried yet)"
		}
		list("·", lesson.Text, theme.Dim)
	}
	return frame.Lines
}

// carried is what a launch gets once this pass has been seen.
func (v *view) carried() []lessons.Lesson {
	book := v.book
	book.Passes = slices.Clone(book.Passes)
	book.Passes[v.pass.Number-1].Seen = true
	return book.Carried()
}

func (v *view) standing() string {
	switch {
	case v.pass.Reverted:
		return "Reverted: no launch carries these changes."
	case len(v.pass.Edits) == 0:
		return "The lessons stayed as they were."
	case v.pass.New():
		return "New. Once you have seen them all, launches with this kit in this project carry these changes. Revert any pass that is wrong."
	}
	return "Launches with this kit in this project carry these changes, unless a later pass has altered them."
}
