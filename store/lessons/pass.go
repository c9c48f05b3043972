package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"battlelab/redact"
)

// Refusal is why an edit was left out. It never quotes the edit.
type Refusal string

// The refusals.
const (
	HoldsSecret Refusal = "it seemed to hold a secret or a credential"
	TooLong     Refusal = "it was too long"
	NoRoom      Refusal = "the list was full"
	NoLesson    Refusal = "it named no lesson in the list"
	PartOfMerge Refusal = "it removed a lesson that a refused edit may have been meant to replace"
)

// Proposal is what a model wants done. Its text has been masked.
type Proposal struct {
	Add     []string `json:"add"`
	Replace []Lesson `json:"replace"`
	Remove  []int    `json:"remove"`
}

// Record appends a pass, with as much of a proposal as is sound and fits, and returns it numbered.
func (b *Book) Record(pass Pass, proposal Proposal) Pass {
	list := b.Lessons()
	edit := func(id int, text string) {
		i, found := find(list, id)
		change := Edit{Lesson: id, New: text}
		if found {
			change.Old = list[i].Text
		}
		pass.Edits, list = append(pass.Edits, change), apply(list, change)
	}
	refuse := func(why Refusal) { pass.Refused = append(pass.Refused, why) }

	// A removal may be half of a merge, so none is made if the other half might be among what is unsound.
	var texts []Lesson
	for _, lesson := range proposal.Replace {
		if _, found := find(list, lesson.ID); found {
			texts = append(texts, lesson)
		} else {
			refuse(NoLesson)
		}
	}
	for _, text := range proposal.Add {
		texts = append(texts, Lesson{Text: text})
	}
	var sound []Lesson
	for _, lesson := range texts {
		lesson.Text = legible(lesson.Text)
		switch why := fault(lesson.Text); {
		case why != "":
			refuse(why)
		case lesson.Text != "":
			sound = append(sound, lesson)
		}
	}
	whole := len(pass.Refused) == 0
	for _, id := range proposal.Remove {
		kept := func(l Lesson) bool {
			i, _ := find(list, id)
			return l.ID == id || l.ID == 0 && same(l.Text, list[i].Text)
		}
		switch _, found := find(list, id); {
		case pass.edited(id):
		case !found:
			refuse(NoLesson)
		case !whole:
			refuse(PartOfMerge)
		case !slices.ContainsFunc(sound, kept):
			edit(id, "")
		}
	}

	next := b.lastID() + 1
	for _, lesson := range sound {
		repeats := func(l Lesson) bool { return l.Text == lesson.Text || l.ID != lesson.ID && same(l.Text, lesson.Text) }
		switch {
		case slices.ContainsFunc(list, repeats), pass.edited(lesson.ID):
		case lesson.ID != 0:
			edit(lesson.ID, lesson.Text)
		case len(list) >= Most:
			refuse(NoRoom)
		default:
			edit(next, lesson.Text)
			next++
		}
	}
	slices.SortFunc(pass.Edits, func(a, b Edit) int { return cmp.Compare(a.Lesson, b.Lesson) })
	pass.Number = len(b.Passes) + 1
	b.Passes = append(b.Passes, pass)
	return pass
}

// legible is a text on one line, without the characters that a model reads and a diff does not show.
func legible(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, redact.Clean(text))
	return strings.TrimPrefix(strings.Join(strings.Fields(text), " "), "- ")
}

func fault(text string) Refusal {
	switch {
	case strings.Contains(text, redact.Placeholder), strings.Contains(text, "[secret:"), redact.HoldsCredential(text):
		return HoldsSecret
	case utf8.RuneCountInString(text) > Longest:
		return TooLong
	}
	return ""
}

func (p Pass) edited(id int) bool {
	return slices.ContainsFunc(p.Edits, func(e Edit) bool { return e.Lesson == id })
}

func (b Book) lastID() (id int) {
	for _, pass := range b.Passes {
		for _, edit := range pass.Edits {
			id = max(id, edit.Lesson)
		}
	}
	return id
}

// Summary says in a few words what a pass changed.
func (p Pass) Summary() string {
	return p.count(", ", "%d added", "%d changed", "%d removed", "%d refused")
}

// Tally is [Pass.Summary] in signs, for a narrow place.
func (p Pass) Tally() string { return p.count(" ", "+%d", "~%d", "−%d", "!%d") }

func (p Pass) count(between string, formats ...string) string {
	var added, changed, removed int
	for _, edit := range p.Edits {
		switch {
		case edit.Old == "":
			added++
		case edit.New == "":
			removed++
		default:
			changed++
		}
	}
	var parts []string
	for i, n := range []int{added, changed, removed, len(p.Refused)} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(formats[i], n))
		}
	}
	return cmp.Or(strings.Join(parts, between), "no change")
}
