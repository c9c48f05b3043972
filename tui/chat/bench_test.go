package chat_test

import (
	"strings"
	"testing"

	"battlelab/store/transcript"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

const width, height = 160, 45

var reply = numbered("Worker %[1]d reads the **stale** buffer and `retry()` drops each pending frame when the socket closes, "+
	"so the parser holds a lock on the shared queue while it merges the nested config of that module.\n\n"+
	"- The handler checks the *missing* token first.\n- The cache returns an empty index.\n- The stream wraps it.\n\n"+
	"```go\nfunc load%[1]d(ctx context.Context) error {\n    if err := cache.Load(ctx, 7); err != nil {\n        return err\n    }\n}\n```\n\n", 1150)

func long(b *testing.B) *scene {
	s := show(b)
	for s.next < 50_000 {
		s.add(everyKind()...)
	}
	return s
}

func BenchmarkStreamingFrame(b *testing.B) {
	for name, message := range map[string]string{
		"reply":     reply,
		"code":      "```go\n" + numbered("\ttotal += price(%d) // as quoted\n", 60_000),
		"table":     "|id|name|\n|-|-|\n" + numbered("| %d | a **name** |\n", 5000),
		"paragraph": numbered("word%d and *more* ", 100_000),
		"wide":      strings.Repeat("日本語の文章👩‍👩‍👧", 50_000),
	} {
		b.Run(name, func(b *testing.B) {
			s, n := long(b), len(message)/2
			s.add(streaming(""))
			for b.Loop() {
				if n += 36; n > len(message) {
					n = len(message) / 2
					s.add(streaming(""))
				}
				s.change(s.next-1, streaming(message[:n]))
				s.View(width, height)
			}
		})
	}
}

func BenchmarkFlood(b *testing.B) {
	for b.Loop() {
		s := show(b, streaming(""))
		for part := range 4 {
			s.change(0, streaming(reply[:len(reply)*(part+1)/4]))
			s.View(width, height)
		}
	}
}

func BenchmarkResize(b *testing.B) {
	s, n := long(b), 0
	s.add(agent(reply))
	for b.Loop() {
		n++
		s.View(width-n%2, height)
	}
}

func BenchmarkOpen50000Entries(b *testing.B) {
	var entries []entry
	for len(entries) < 50_000 {
		entries = append(entries, everyKind()...)
	}
	for b.Loop() {
		show(b, entries...).View(width, height)
	}
}

func BenchmarkOpenAndPage30MB(b *testing.B) {
	for name, output := range map[string]string{
		"lines":    strings.Repeat("a line of thirty bytes, or so\n", 1<<20),
		"one line": strings.Repeat("x", 30<<20),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := focused(b, tool(transcript.Completed, "make", output))
				for _, key := range []string{"home", "enter", "pgdown", "end", "pgup"} {
					pane.Dispatch(s.Driver, s.Chat, panetest.Key(key))
					s.View(width, height)
				}
			}
		})
	}
}

func BenchmarkSearch50000Entries(b *testing.B) {
	s := long(b)
	for b.Loop() {
		s.Type("/z")
		s.Press("esc")
	}
}
