package overview

import (
	"fmt"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// The actions that the Overview tells the user about. /review is left to the harnesses, several of which have one.
var (
	AskRecap   = keys.Declare("session.recap", "Recap the session, by the model").Slash("recap")
	AskReview  = keys.Declare("session.review", "Review whether the session needs you, by the model").Slash("triage")
	FollowLink = keys.Declare("session.linked", "Go to the parent, or to the other end of a handoff").Slash("linked")
)

// Extras is what the Overview shows beside a session's status. Its text is safe to show.
type Extras struct {
	Recap, Review Note
	Links         []Link
}

// Note is a recap or a review, or the lack of one.
type Note struct {
	digest.Note
	Outdated bool
}

// Link is a parent, or the other session of a handoff.
type Link struct {
	ID, Title string
	// Source is set where this session took over from that one.
	Source bool
	// Parent is set where this session was opened for that one.
	Parent bool
}

// Label says how the two are linked.
func (l Link) Label() string {
	if l.Parent {
		return "Parent"
	}
	if l.Source {
		return "Taken from"
	}
	return "Handed to"
}

func (n Note) current() bool { return n.Lines != nil && !n.Outdated }

// age also gives how long its words stay true.
func (n Note) age(now time.Time) (words string, lasts time.Duration) {
	age, unit, letter := max(now.Sub(n.At), 0), time.Minute, "m"
	switch {
	case age < time.Minute:
		return "just now", time.Minute - age
	case age >= 24*time.Hour:
		unit, letter = 24*time.Hour, "d"
	case age >= time.Hour:
		unit, letter = time.Hour, "h"
	}
	return fmt.Sprintf("%d%s ago", age/unit, letter), unit - age%unit
}

// NextChange is the time until the note's age reads differently, or 0 if it shows none.
func (n Note) NextChange() time.Duration {
	if !n.current() {
		return 0
	}
	_, lasts := n.age(time.Now())
	return lasts
}

func (c *card) links(links []Link) {
	for _, link := range links {
		c.row(link.Label(), link.Title)
	}
	if len(links) > 0 {
		c.row("", text.Hint("/"+FollowLink.Command, "goes there"))
		c.add("")
	}
}

// notes draws either those that are current, which lead the Overview, or the others, which follow the plan.
func (c *card) notes(extras Extras, current bool) {
	if extras.Review.current() == current {
		c.note("Review", extras.Review, AskReview)
	}
	if extras.Recap.current() == current {
		c.note("Recap", extras.Recap, AskRecap)
	}
}

func (c *card) note(name string, note Note, ask *keys.Action) {
	if note.Lines == nil {
		c.row(name, text.Hint("/"+ask.Command, "asks for it"))
		return
	}
	age, _ := note.age(c.now)
	if age = theme.Dim.Render(age); note.Outdated {
		age = text.Join(theme.Warn.Render("out of date"), theme.Accent.Render("/"+ask.Command))
	}
	c.add(theme.Bold.Render(name) + "  " + age)
	switch {
	case ask == AskRecap:
		for _, line := range note.Lines {
			c.item(theme.Dim.Render("-"), line, theme.Plain)
		}
	case note.NeedsYou:
		c.item(theme.Warn.Render(theme.NeedsYou), "Needs you. "+note.Reason, theme.Warn)
		c.item(" ", note.Lines[0], theme.Plain)
	default:
		c.item(theme.Good.Render(theme.Done), "Does not need you.", theme.Plain)
		c.item(" ", note.Lines[0], theme.Plain)
	}
	c.add("")
}

// item wraps a text beside a mark of one cell.
func (c *card) item(mark, words string, style theme.Style) {
	for _, line := range text.Wrap(words, c.width-2, style) {
		c.add(mark + " " + line)
		mark = " "
	}
}
