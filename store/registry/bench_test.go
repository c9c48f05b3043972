package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"battlelab/store/registry/prose"
	"battlelab/store/transcript"
)

// fill stores what Save would, with one statement for a session's entries where Save has one for each.
func fill(tx *sql.Tx, p *prose.Writer, session int64, count int) error {
	entries, texts := make([]transcript.Entry, count), make([]string, count)
	start := session * 100_000
	for seq := range entries {
		texts[seq] = p.Message()
		entries[seq] = transcript.Entry{Seq: seq, At: time.Unix(start+int64(seq), 0), Text: texts[seq]}
	}
	list, err := json.Marshal(texts)
	if err == nil {
		_, err = tx.Exec(`INSERT INTO entries SELECT ?1, key, strftime('{"kind":"agent","at":"%FT%TZ"}', ?3 + key, 'unixepoch') FROM json_each(?2);
			INSERT INTO pieces SELECT ?1, key, 0, value FROM json_each(?2)`, session, string(list), start)
	}
	if err != nil {
		return err
	}
	return reindex(tx, session, entries)
}

func BenchmarkSearchAMillionMessages(b *testing.B) {
	const sessions, messages = 2000, 500
	r, p := Open(b.TempDir()), prose.New()
	defer r.Close()
	for key := range int64(sessions) {
		s := record(fmt.Sprint("s", key))
		s.Title, s.Active = p.Message(), time.Unix((key+1)*100_000+messages, 0)
		if err := r.Save(s, nil); err != nil {
			b.Fatal(err)
		}
		if err := r.use(func(db *sql.DB) error {
			return transact(db, func(tx *sql.Tx) error { return fill(tx, p, key+1, messages) })
		}); err != nil {
			b.Fatal(err)
		}
	}
	for _, c := range [][2]string{
		{"letter", "e"}, {"common", "the"}, {"common words", "the test error"}, {"uncommon", p.Words[2000]}, {"rare", p.Words[40_000]},
		{"two uncommon", p.Words[1000] + " " + p.Words[2000]}, {"identifier part", "_4f3a"}, {"one CJK", "\u4e05"}, {"two CJK", "\u4e20\u4e31"},
		{"absent", "kubernetes"}, {"absent of common parts", "reconteringal"}, {"absent pair", "jj"}, {"absent CJK", "龘"},
		{"common and absent", "the kubernetes"},
	} {
		b.Run(c[0], func(b *testing.B) {
			var hits []Hit
			var err error
			for b.Loop() {
				if hits, err = r.Search(b.Context(), Query{Text: c[1], Limit: 100}, hiding()); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(hits)), "hits")
		})
	}
	for name, work := range map[string]func(context.Context, Masks) error{"then count": r.Inspect, "then erase": r.Erase} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := work(b.Context(), hiding(p.Words[40_000])); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
