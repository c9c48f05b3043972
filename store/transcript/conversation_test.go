package transcript_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"battlelab/store/transcript"
)

func TestAReaderThatLooksAtAnyPaceEndsUpWithTheWholeConversation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var (
		c       transcript.Conversation
		want    []string
		replica []transcript.Entry
		seen    transcript.Revision
	)
	look := func() {
		var changed []transcript.Entry
		changed, seen = c.Since(seen)
		for _, entry := range changed {
			if entry.Seq == len(replica) {
				replica = append(replica, entry)
			}
			if old := replica[entry.Seq]; old.Rewrites == entry.Rewrites && !strings.HasPrefix(entry.Text, old.Text) {
				t.Fatalf("entry %d went from %q to %q without a rewrite", entry.Seq, old.Text, entry.Text)
			}
			replica[entry.Seq] = entry
		}
	}
	for range 20_000 {
		word := string(rune('a' + random.IntN(26)))
		switch step, seq := random.IntN(100), random.IntN(max(len(want), 1)); {
		case step < 2 || len(want) == 0:
			c.Add(transcript.Entry{Text: word})
			want = append(want, word)
		case step < 7:
			c.Rewrite(seq, word)
			want[seq] = word
		case step < 10:
			look()
		default:
			c.Append(seq, word)
			want[seq] += word
		}
	}
	look()
	for seq, text := range want {
		if replica[seq].Text != text {
			t.Fatalf("entry %d is %q, want %q", seq, replica[seq].Text, text)
		}
	}
	if changed, _ := c.Since(seen); len(changed) != 0 {
		t.Errorf("%d entries changed while nothing happened", len(changed))
	}
}
