package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	edited := func(id int) bool { return slices.ContainsFunc(pass.Edits, func(e Edit) bool { return e.Lesson == id }) }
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
		lesson.Text = strings.TrimPrefix(strings.Join(strings.Fields(redact.Clean(lesson.Text)), " "), "- ")
		if why := fault(lesson.Text); why != "" {
			refuse(why)
		} else if lesson.Text != "" {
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
		case edited(id):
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
		switch {
		case holds(list, lesson.Text), edited(lesson.ID):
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

func fault(text string) Refusal {
	switch {
	case strings.Contains(text, redact.Placeholder), strings.Contains(text, "[secret:"), redact.HoldsCredential(text):
		return HoldsSecret
	case utf8.RuneCountInString(text) > Longest:
		return TooLong
	}
	return ""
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
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	count(added, "added")
	count(changed, "changed")
	count(removed, "removed")
	count(len(p.Refused), "refused")
	return cmp.Or(strings.Join(parts, ", "), "no change")
}
