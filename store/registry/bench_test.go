package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"battlelab/store/transcript"
)

// prose makes messages of 5 to 35 words from 50,000, a few of them common, with identifiers and some Chinese.
type prose struct {
	*rand.Rand
	words        []string
	word, symbol *rand.Zipf
}

func newProse() *prose {
	random := rand.New(rand.NewPCG(1, 2))
	p := &prose{random, strings.Fields("the a to of and in is it that for test error file"), rand.NewZipf(random, 1.1, 2, 49_999), rand.NewZipf(random, 1.1, 2, 2999)}
	syllables := strings.Fields("re con ter ing al er in en at or is an ed st ch ar ou le tion pro de ma ri co ne ul ve bi gu pha wor ky zo sh ex qu mo ta li fu")
	for len(p.words) < 50_000 {
		word := ""
		for range 2 + p.IntN(3) {
			word += syllables[p.IntN(len(syllables))]
		}
		p.words = append(p.words, word)
	}
	return p
}

func (p *prose) message() string {
	var text strings.Builder
	chinese := p.IntN(20) == 0
	for range 5 + p.IntN(31) {
		switch {
		case chinese:
			text.WriteRune(rune(0x4e00 + p.symbol.Uint64()))
		case p.IntN(50) == 0:
			fmt.Fprintf(&text, "%s_%x() ", p.words[p.word.Uint64()], p.Uint32())
		default:
			text.WriteString(p.words[p.word.Uint64()] + " ")
		}
	}
	return text.String()
}

// fill stores what Save would, with one statement for a session's entries where Save has one for each.
func (p *prose) fill(tx *sql.Tx, session int64, count int) error {
	entries, texts := make([]transcript.Entry, count), make([]string, count)
	start := session * 100_000
	for seq := range entries {
		texts[seq] = p.message()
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
	r, p := Open(b.TempDir()), newProse()
	defer r.Close()
	for key := range int64(sessions) {
		s := record(fmt.Sprint("s", key))
		s.Title, s.Active = p.message(), time.Unix((key+1)*100_000+messages, 0)
		if err := r.Save(s, nil); err != nil {
			b.Fatal(err)
		}
		if err := r.use(func(db *sql.DB) error {
			return transact(db, func(tx *sql.Tx) error { return p.fill(tx, key+1, messages) })
		}); err != nil {
			b.Fatal(err)
		}
	}
	for _, c := range [][2]string{
		{"letter", "e"}, {"common", "the"}, {"common words", "the test error"}, {"uncommon", p.words[2000]}, {"rare", p.words[40_000]},
		{"two uncommon", p.words[1000] + " " + p.words[2000]}, {"identifier part", "_4f3a"}, {"one CJK", "\u4e05"}, {"two CJK", "\u4e20\u4e31"},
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
				if err := work(b.Context(), hiding(p.words[40_000])); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
