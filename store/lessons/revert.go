package lessons

import (
	"errors"
	"fmt"
	"strings"
)

// Conflict is why a pass cannot be reverted while the later ones stand.
type Conflict struct {
	// Reasons has a line for each thing in the way.
	Reasons []string
}

func (c *Conflict) Error() string { return strings.Join(c.Reasons, "\n") }

// Pass finds a pass by its number.
func (b *Book) Pass(number int) (*Pass, error) {
	if number < 1 || number > len(b.Passes) {
		return nil, fmt.Errorf("the kit %q has no pass %d in this project", b.Kit, number)
	}
	return &b.Passes[number-1], nil
}

// See records that the user has had a pass's diff on screen.
func (b *Book) See(number int) error {
	pass, err := b.Pass(number)
	if err == nil {
		pass.Seen = true
	}
	return err
}

// Revert takes back a pass and keeps the later ones, or fails with a [*Conflict] and changes nothing.
func (b *Book) Revert(number int) error {
	pass, err := b.Pass(number)
	if err == nil {
		err = b.CanRevert(*pass)
	}
	if err == nil {
		pass.Reverted = true
	}
	return err
}

// CanRevert is the error that [Book.Revert] would give.
func (b Book) CanRevert(pass Pass) error {
	switch {
	case pass.Reverted:
		return errors.New("this pass has been reverted already")
	case len(pass.Edits) == 0:
		return errors.New("this pass changed nothing")
	}
	var conflict Conflict
	object := func(format string, number int, texts ...string) {
		conflict.Reasons = append(conflict.Reasons, fmt.Sprintf(format, number, strings.Join(texts, "” to “")))
	}
	after := b.replay(func(p Pass) bool { return !p.Reverted && p.Number != pass.Number })
	for _, later := range b.Passes[pass.Number:] {
		for _, theirs := range later.Edits {
			switch touched := pass.edited(theirs.Lesson); {
			case later.Reverted:
			case touched && theirs.New == "":
				object("Pass %d has since removed “%s”", later.Number, theirs.Old)
			case touched:
				object("Pass %d has since changed “%s”", later.Number, theirs.Old, theirs.New)
			}
		}
	}
	for _, ours := range pass.Edits {
		for _, other := range after {
			if other.ID != ours.Lesson && ours.Old != "" && same(other.Text, ours.Old) {
				object("Pass %d has put “%s” in the list too.", b.writerOf(other.ID), other.Text)
			}
		}
	}
	if conflict.Reasons == nil && len(after) > Most {
		conflict.Reasons = []string{fmt.Sprintf("Later passes have used the room that it made: there would be %d lessons, and the most is %d.", len(after), Most)}
	}
	if conflict.Reasons != nil {
		return &conflict
	}
	return nil
}

// writerOf is the last pass that stands and has edited a lesson.
func (b Book) writerOf(id int) (number int) {
	for _, pass := range b.Passes {
		if !pass.Reverted && pass.edited(id) {
			number = pass.Number
		}
	}
	return number
}

// Rejected lists the latest wordings that the user has reverted and that have not come back.
func (b Book) Rejected() (texts []string) {
	list := b.Lessons()
	for _, pass := range b.Passes {
		for _, edit := range pass.Edits {
			if pass.Reverted && edit.New != "" && !holds(list, edit.New) {
				texts = append(texts, edit.New)
			}
		}
	}
	return texts[max(len(texts)-Most, 0):]
}
