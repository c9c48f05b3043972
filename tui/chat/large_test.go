package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/store/transcript"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

// BenchmarkOneLargeEntry takes each kind of entry at a hundredth of a large size, at that size, and at ten times it.
func BenchmarkOneLargeEntry(b *testing.B) {
	for _, kind := range []struct {
		name  string
		large int
		make  func(n int) entry
	}{
		{"code", 60_000, func(n int) entry { return streaming("```go\n" + numbered("\ttotal += price(%d) // as quoted\n", n)) }},
		{"minified", 60_000, func(n int) entry { return streaming("```js\n" + numbered(`function f%d(a){return a["k"]+1};`, n)) }},
		{"table", 5000, func(n int) entry {
			return streaming("|id|name|note|state|\n|-|-|-|-|\n" + numbered("| %d | a **name** | 日本語 `code` | ✅ |\n", n))
		}},
		{"wide", 50_000, func(n int) entry { return streaming(strings.Repeat("日本語の文章👩‍👩‍👧", n)) }},
		{"diff", 20_000, func(n int) entry {
			change := transcript.Diff{Path: "a.go", Old: numbered("\ttotal += price(%d)\n", n/2), New: numbered("\tsum += cost(%d)\n", n/2)}
			return entry{Kind: transcript.KindTool, Tool: &transcript.Tool{Title: "Edit", Status: transcript.Completed, Diffs: []transcript.Diff{change}}}
		}},
	} {
		for _, n := range []int{kind.large / 100, kind.large, kind.large * 10} {
			b.Run(fmt.Sprint(kind.name, "/", n), func(b *testing.B) { benchEntry(b, kind.make(n)) })
		}
	}
}

func benchEntry(b *testing.B, e entry) {
	panetest.Bench(b, "first frame", func(int) { show(b, e).View(width, height) })

	s := focused(b, e)
	press := func(key string) {
		pane.Dispatch(s.Driver, s.Chat, panetest.Key(key))
		s.View(width, height)
	}
	s.View(width, height)
	if e.Tool != nil {
		press("enter")
	}
	press("end")
	panetest.Bench(b, "scroll", func(i int) { press([]string{"pgup", "pgdown"}[i/20%2]) })
	press("end")
	panetest.Bench(b, "resize", func(i int) { s.View(width-1-i%2, height) })
	if e.Text == "" {
		return
	}
	s, from := show(b), len(e.Text)/2
	s.add(streaming(e.Text[:from]))
	s.View(width, height)
	panetest.Bench(b, "stream", func(i int) {
		s.change(0, streaming(e.Text[:from+i*36%from]))
		s.View(width, height)
	})
}
