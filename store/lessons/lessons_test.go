package lessons_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"battlelab/store/lessons"
	"battlelab/store/registry"
)

type (
	proposal = lessons.Proposal
	reworded = []lessons.Lesson
)

func texts(list []lessons.Lesson) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(lessons.Markdown(list)), "\n- ", "|"), "- ")
}

func bookOf(proposals ...proposal) *lessons.Book {
	var book lessons.Book
	for _, p := range proposals {
		book.Record(lessons.Pass{}, p)
	}
	return &book
}

func adding(texts ...string) proposal { return proposal{Add: texts} }

func filling(n int) (p proposal) {
	for i := range n {
		p.Add = append(p.Add, fmt.Sprint("filler ", i))
	}
	return p
}

func TestWhatAPassMakesOfAProposal(t *testing.T) {
	for name, c := range map[string]struct {
		proposal      proposal
		list, summary string
	}{
		"nothing":           {proposal{}, "a|b", "no change"},
		"a merge":           {proposal{Replace: reworded{{ID: 1, Text: "a and b"}}, Remove: []int{2}}, "a and b", "1 changed, 1 removed"},
		"repeats":           {adding("A.", "c", "- c", " "), "a|b|c", "1 added"},
		"a change of case":  {proposal{Replace: reworded{{ID: 1, Text: "A"}}}, "A|b", "1 changed"},
		"out and in again":  {proposal{Add: []string{"a"}, Remove: []int{1}}, "a|b", "no change"},
		"two edits of one":  {proposal{Replace: reworded{{ID: 1, Text: "x"}, {ID: 1, Text: "y"}}, Remove: []int{1, 2, 2}}, "x", "1 changed, 1 removed"},
		"unknown ids":       {proposal{Replace: reworded{{ID: 9, Text: "x"}, {ID: 0, Text: "y"}}, Remove: []int{7}}, "a|b", "3 refused"},
		"hidden characters": {adding("c\x1b[8m\u200b\U000e0041\n# d"), "a|b|c # d", "1 added"},
		"credentials":       {adding("Run mysql -phunter2hunter2", "Use [secret]", "Use [secret: key]", "c"), "a|b|c", "1 added, 3 refused"},
		"half of a merge":   {proposal{Add: []string{strings.Repeat("x", lessons.Longest+1)}, Remove: []int{1}}, "a|b", "2 refused"},
	} {
		book := bookOf(adding("a", "b"), c.proposal)
		if list, summary := texts(book.Lessons()), book.Passes[1].Summary(); list != c.list || summary != c.summary {
			t.Errorf("%s gave %q (%s); want %q (%s)", name, list, summary, c.list, c.summary)
		}
	}
}

func TestARevertKeepsLaterPassesOrSaysWhatConflicts(t *testing.T) {
	first, remove := adding("a", "b"), proposal{Remove: []int{1}}
	for _, c := range []struct {
		book   *lessons.Book
		number int
		want   string
	}{
		{bookOf(first, adding("c")), 1, "c"},
		{bookOf(first, remove, adding("c")), 2, "a|b|c"},
		{bookOf(first, proposal{Replace: reworded{{ID: 2, Text: "x"}}}, remove), 1, "Pass 2 has since changed “b” to “x”\nPass 3 has since removed “a”"},
		{bookOf(first, remove, adding("a")), 2, "Pass 3 has put “a” in the list too."},
		{bookOf(first, remove, filling(lessons.Most)), 2, "Later passes have used the room that it made: there would be 31 lessons, and the most is 30."},
		{bookOf(first, proposal{}), 2, "this pass changed nothing"},
		{bookOf(first), 2, `the kit "" has no pass 2 in this project`},
	} {
		err := c.book.Revert(c.number)
		got := texts(c.book.Lessons())
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("got %q; want %q", got, c.want)
		}
	}
}

func TestALaunchCarriesOnlyItsOwnSeenLessons(t *testing.T) {
	reg := registry.Open(t.TempDir())
	t.Cleanup(func() { reg.Close() })
	after := func(change func(*lessons.Book) error, kit, project, want string) {
		t.Helper()
		_, changeErr := lessons.Change(reg, "go", "/shop", change)
		got, err := lessons.Carried(reg, kit, project)
		if err = errors.Join(err, changeErr); err != nil || !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Fatalf("carried %q, %v; want %q", got, err, want)
		}
	}
	see := func(b *lessons.Book) error { return b.See(1) }
	after(func(b *lessons.Book) error { b.Record(lessons.Pass{}, adding("a")); return nil }, "go", "/shop", "")
	after(see, "go", "/shop", "\n- a\n")
	after(see, "go", "/blog", "")
	after(see, "rust", "/shop", "")
	after(func(b *lessons.Book) error { return b.Revert(1) }, "go", "/shop", "")
}

// The list is followed here as a map, which each edit and each revert changes in place, where the book replays its passes.
func TestAnyOrderOfPassesViewsAndReverts(t *testing.T) {
	var reverts, conflicts, full int
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		word := func() string { return fmt.Sprint("lesson ", random.IntN(90)) }
		book, list := &lessons.Book{}, map[int]string{}
		change := func(id int, from, to string) {
			if list[id] != from {
				t.Fatalf("seed %d: lesson %d was %q, and the diff says %q", seed, id, list[id], from)
			}
			if list[id] = to; to == "" {
				delete(list, id)
			}
		}
		for range 80 {
			now, number := book.Lessons(), 1+random.IntN(len(book.Passes)+1)
			switch step := random.IntN(4); {
			case step < 2 || number > len(book.Passes):
				var p proposal
				for range random.IntN(6) {
					if kind := random.IntN(5); kind < 3 || len(now) == 0 {
						p.Add = append(p.Add, word())
					} else if id := now[random.IntN(len(now))].ID; kind == 3 {
						p.Replace = append(p.Replace, lessons.Lesson{ID: id, Text: word()})
					} else {
						p.Remove = append(p.Remove, id)
					}
				}
				carried := book.Carried()
				for _, edit := range book.Record(lessons.Pass{}, p).Edits {
					change(edit.Lesson, edit.Old, edit.New)
				}
				if !slices.Equal(carried, book.Carried()) {
					t.Fatalf("seed %d: an unseen pass changed what is carried", seed)
				}
			case step == 2:
				_ = book.See(number)
			default:
				if err := book.Revert(number); err == nil {
					reverts++
					for _, edit := range book.Passes[number-1].Edits {
						change(edit.Lesson, edit.New, edit.Old)
					}
				} else if _, is := errors.AsType[*lessons.Conflict](err); is {
					conflicts++
				}
			}
			if len(list) == lessons.Most {
				full++
			}
			if fault := audit(book, list); fault != "" {
				t.Fatalf("seed %d: %s", seed, fault)
			}
		}
	}
	if min(reverts, conflicts, full) < 200 {
		t.Errorf("only %d reverts, %d conflicts and %d full lists were tried", reverts, conflicts, full)
	}
}

func audit(book *lessons.Book, want map[int]string) string {
	list, carried := map[int]string{}, book.Carried()
	for _, lesson := range book.Lessons() {
		list[lesson.ID] = lesson.Text
	}
	switch {
	case !maps.Equal(list, want):
		return fmt.Sprintf("the list is %v; want %v", list, want)
	case max(len(list), len(carried)) > lessons.Most:
		return "the cap is broken"
	case len(slices.Compact(slices.Sorted(maps.Values(list)))) < len(list):
		return "a lesson is there twice"
	case !slices.ContainsFunc(book.Passes, lessons.Pass.New) && !slices.Equal(carried, book.Lessons()):
		return "all is seen, and not all is carried"
	}
	for _, lesson := range carried {
		shown := func(p lessons.Pass) bool {
			return p.Seen && !p.Reverted && slices.ContainsFunc(p.Edits, func(e lessons.Edit) bool { return e.New == lesson.Text })
		}
		if !slices.ContainsFunc(book.Passes, shown) {
			return fmt.Sprintf("%q is carried unseen", lesson.Text)
		}
	}
	return ""
}
