//go:build linux

package speed

import (
	"regexp"
	"testing"

	"battlelab/store/registry/prose"
)

func BenchmarkOpen(b *testing.B) {
	h := newHome(b)
	h.install("conversation", longConversation)
	for b.Loop() {
		for i := range 7 {
			w := h.open()
			w.WaitFor("A long conversation")
			w.settle()
			openTime.took(w.timed(w.pressing("enter"), showing(lastWord("long"))))
			if i == 0 {
				w.typeFast(keyLong)
				w.Press("ctrl+u")
				w.WaitGone(key)
			}
			w.Press(`ctrl+\`, "w") // or the next window would open with it
			w.WaitGone(lastWord("long"))
			w.close()
		}
	}
}

// The query is pasted into the Logbook page, so that it is one search.
func BenchmarkSearch(b *testing.B) {
	h, words := newHome(b), prose.New().Words
	h.install("messages", millionMessages)
	found := regexp.MustCompile(`[1-9]\d* hits?`).MatchString
	for b.Loop() {
		w := h.open()
		w.Press(`ctrl+\`, "3")
		w.WaitFor("Type to search", "Stored session")
		w.settle()
		for _, c := range []struct {
			line  *line
			query string
			done  func(string) bool
		}{
			{searchCommon, "error", found},
			{searchRare, words[1002], found},
			{searchTwo, words[1000] + " " + words[2000], func(screen string) bool { return found(screen) || showing("Nothing matches")(screen) }},
			{searchAbsent, "kubernetes", showing("Nothing matches")},
		} {
			for range 7 {
				c.line.took(w.timed(func() { w.Paste(c.query) }, c.done))
				w.Press("esc")
				w.WaitUntil("the list of sessions", func(screen string) bool { return showing("Type to search")(screen) && !c.done(screen) })
			}
		}
		w.close()
	}
}
