package registry

import (
	"context"
	"database/sql"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"battlelab/store/transcript"
)

func TestWhatJSONEscapesIsFoundInACall(t *testing.T) {
	r := open(t, t.TempDir())
	changes := said(0, "Its OUTPUT", "other")
	changes[0].Tool = &transcript.Tool{Command: "echo \"A\" >C:\\Out && x\u2028y\tz \u212Aelvin ÉCOLE"}
	must(t, r.Save(record("s"), changes))
	for _, text := range []string{`echo "a`, `>c:\out`, "&& output", "\"x\u2028y\tz\"", "kelvin", "école output"} {
		finds(t, r, Query{Text: text}, "s0")
	}
}

func TestReadersSeeOneStateWhileAnotherWrites(t *testing.T) {
	dir := t.TempDir()
	r, writer := open(t, dir), open(t, dir)
	must(t, writer.Save(record("s"), nil))
	stamps := func(all readers) {
		seen := make([]int64, len(all))
		must(t, all.share(func(part int, tx *sql.Tx) error { return tx.QueryRow("SELECT stamp FROM sessions").Scan(&seen[part]) }))
		for _, stamp := range seen {
			if stamp != seen[0] {
				t.Errorf("the readers see the stamps %v", seen)
			}
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var writing errgroup.Group
	writing.Go(func() (err error) {
		for err == nil && ctx.Err() == nil {
			err = writer.LetRest("s")
		}
		return err
	})
	for range 100 {
		must(t, r.surveyTogether(ctx, func(all readers) error { stamps(all); return nil }))
	}
	stop()
	must(t, writing.Wait())
}

func TestALongTranscriptIsReadWhole(t *testing.T) {
	r := open(t, t.TempDir())
	texts := make([]string, longTranscript+batchSize/2)
	for i := 1; i < len(texts); i += 1 + i%3 {
		texts[i] = strconv.Itoa(i)
	}
	must(t, r.Save(record("s"), said(0, texts...)))
	entries, err := r.Transcript("s")
	must(t, err)
	if len(entries) != len(texts) {
		t.Fatalf("%d entries were read, want %d", len(entries), len(texts))
	}
	for i, entry := range entries {
		if entry.Seq != i || entry.Text != texts[i] || entry.At.Unix() != int64(i) {
			t.Fatalf("entry %d is %+v", i, entry)
		}
	}
}
