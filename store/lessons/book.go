// Package lessons keeps what a kit has learnt in a project.
//
// Only the passes are stored, each a set of edits. The lessons are what the passes that stand add up to,
// and a launch carries what those that the user has also seen add up to.
package lessons

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The size cap: how many lessons a book holds, and how many characters one has.
const (
	Most    = 30
	Longest = 300
)

// Lesson is one line. It keeps its id when it is reworded, and no other lesson ever gets that id.
type Lesson struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

// Edit changes one lesson. With no Old it adds it, and with no New it removes it.
type Edit struct {
	Lesson int    `json:"lesson"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
}

// Pass is one answer of the model. It edits a lesson at most once.
type Pass struct {
	// Number counts a book's passes from 1.
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	// Sessions counts those that it read.
	Sessions int    `json:"sessions"`
	Edits    []Edit `json:"edits,omitempty"`
	// Refused says why each of the model's other edits was left out.
	Refused  []Refusal `json:"refused,omitempty"`
	Seen     bool      `json:"seen,omitempty"`
	Reverted bool      `json:"reverted,omitempty"`
}

// New reports whether a pass has a change that waits for the user to see it.
func (p Pass) New() bool { return len(p.Edits) > 0 && !p.Seen && !p.Reverted }

// Place is how far a conversation has been read: so many entries, and so many bytes of the next one's text.
type Place struct {
	Entries int `json:"entries"`
	Bytes   int `json:"bytes,omitempty"`
	// Saves is the session's own count when it was last read to its end. While that stands still, nothing is new.
	Saves int `json:"saves,omitempty"`
}

// Book is the history of one kit's lessons for one project.
type Book struct {
	Kit     string `json:"kit"`
	Project string `json:"project"`
	Passes  []Pass `json:"passes"`
	// Read is by session. It is stored with the passes, so that nothing counts as read unless its pass was kept.
	Read map[string]Place `json:"read,omitempty"`
}

// Lessons is the list as the next pass finds it, seen or not.
func (b Book) Lessons() []Lesson { return b.replay(func(p Pass) bool { return !p.Reverted }) }

// Carried is the list that a launch gets. Where an unseen pass made the room for a seen one, the newest lessons wait.
func (b Book) Carried() []Lesson {
	var carried []Lesson
	for _, lesson := range b.replay(func(p Pass) bool { return !p.Reverted && p.Seen }) {
		if len(carried) < Most && !holds(carried, lesson.Text) {
			carried = append(carried, lesson)
		}
	}
	return carried
}

func (b Book) replay(counts func(Pass) bool) (list []Lesson) {
	for _, pass := range b.Passes {
		if counts(pass) {
			list = apply(list, pass.Edits...)
		}
	}
	return list
}

// apply keeps the list in the order of its ids.
func apply(list []Lesson, edits ...Edit) []Lesson {
	for _, edit := range edits {
		i, found := find(list, edit.Lesson)
		if found {
			list = slices.Delete(list, i, i+1)
		}
		if edit.New != "" {
			list = slices.Insert(list, i, Lesson{edit.Lesson, edit.New})
		}
	}
	return list
}

func find(list []Lesson, id int) (int, bool) {
	return slices.BinarySearchFunc(list, id, func(l Lesson, id int) int { return cmp.Compare(l.ID, id) })
}

func same(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
}

func holds(list []Lesson, text string) bool {
	return slices.ContainsFunc(list, func(l Lesson) bool { return same(l.Text, text) })
}

// Markdown is a list of lessons, one to a line.
func Markdown(list []Lesson) string {
	var text strings.Builder
	for _, lesson := range list {
		text.WriteString("- " + lesson.Text + "\n")
	}
	return text.String()
}
