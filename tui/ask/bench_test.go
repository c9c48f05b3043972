package ask_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/store/transcript"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

func edit(before, after string) transcript.Request {
	request := permission("", transcript.AllowOnce)
	request.Call.Diffs = []transcript.Diff{{Path: "/src/a.go", Old: before, New: after}}
	return request
}

func numbered(format string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, format, i)
	}
	return lines.String()
}

func BenchmarkLargeRequest(b *testing.B) {
	for _, n := range []int{200, 20_000, 200_000} {
		for name, request := range map[string]transcript.Request{
			"diff":      edit(numbered("\ttotal += price(%d) // as it was quoted\n", n/2), numbered("\tsum += cost(%d) // as it was billed\n", n/2)),
			"wide diff": edit("", numbered("%d 日本語の文章と絵文字👩‍👩‍👧\n", n)),
			"command":   permission(numbered("echo the line numbered %d >> notes.txt\n", n), transcript.AllowOnce),
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				panetest.Bench(b, "first frame", func(int) {
					_, card, _ := show(b, request)
					card.View(160, 30)
				})
				d, card, _ := show(b, request)
				card.View(160, 30)
				panetest.Bench(b, "scroll", func(i int) {
					pane.Dispatch(d, card, panetest.Key([]string{"pgdown", "pgup"}[i/20%2]))
					card.View(160, 30)
				})
				panetest.Bench(b, "resize", func(i int) { card.View(159-i%2, 30) })
			})
		}
	}
}
