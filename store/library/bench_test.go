package library

import (
	"slices"
	"strings"
	"testing"
)

// fullLibrary has the most templates, each with a body of that many characters.
func fullLibrary(b *testing.B, length int) *Library {
	const line = "Review {{pr}} as you would a colleague's, and say \"why\" for each point — briefly, in plain words.  \n"
	l := install(b, "variables-v4")
	body := string([]rune(strings.Repeat(line, length/90))[:length])
	must(b, second(l.SaveTemplates(slices.Repeat([]Template{{Name: "a", Body: body}}, MaxTemplates))))
	return l
}

func BenchmarkLoadSmall(b *testing.B) {
	l := install(b, "templates-v3", "variables-v4")
	for b.Loop() {
		load(b, l)
	}
}

func BenchmarkLoadManyShort(b *testing.B) {
	l := fullLibrary(b, 2000)
	for b.Loop() {
		load(b, l)
	}
}

func BenchmarkLoadFull(b *testing.B) {
	l := fullLibrary(b, MaxText)
	for b.Loop() {
		load(b, l)
	}
}

func BenchmarkSaveFull(b *testing.B) {
	l := fullLibrary(b, MaxText)
	template := found(b, l, "a")
	for b.Loop() {
		template = saved(b, l, template)
	}
}

func BenchmarkMarkSentFull(b *testing.B) {
	l := fullLibrary(b, MaxText)
	for b.Loop() {
		must(b, l.MarkSent("a"))
	}
}
