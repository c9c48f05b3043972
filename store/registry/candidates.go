package registry

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"slices"

	"modernc.org/sqlite"

	"battlelab/store/registry/grams"
)

// The filters are probed where they lie: copying them out would take longer than all the rest of a search.
func init() {
	sqlite.MustRegisterFunction("lacking", &sqlite.FunctionImpl{
		NArgs: 2, Deterministic: true, VolatileArgs: true,
		Scalar: func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			filter, _ := args[0].([]byte)
			probe, _ := args[1].([]byte)
			return int64(grams.Probe(probe).Lacking(filter)), nil
		},
	})
}

// candidate is some entries that may hold a hit, none of them later than latest.
type candidate struct {
	session int64
	span
	latest int64
}

type block struct {
	candidate
	// lacking has a bit for each word that is not in the block.
	lacking uint32
}

// candidates lists, latest first, where the index allows every word to be.
func (s *search) candidates() ([]candidate, error) {
	words := s.terms.words()
	blocks, err := s.blocks(words)
	if err != nil {
		return nil, err
	}
	// An entry may lie across blocks, with some of the words in each.
	var found []candidate
	var covers map[cover][]span
	for _, b := range blocks {
		if b.lacking&1 != 0 {
			continue
		}
		if b.lacking != 0 && covers == nil {
			covers = coversOf(blocks, len(words))
		}
		spans := []span{b.span}
		for word := range words {
			if b.lacking>>word&1 != 0 {
				spans = intersect(spans, covers[cover{b.session, word}])
			}
		}
		for _, part := range spans {
			found = append(found, candidate{b.session, part, b.latest})
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.latest, a.latest), cmp.Compare(b.session, a.session), b.last-a.last, b.first-a.first)
	})
	return slices.Compact(found), nil
}

// blocks lists those within the filter that may hold any of the words.
func (s *search) blocks(words []string) ([]block, error) {
	var last int64
	if err := s.tx.QueryRow("SELECT coalesce(max(key), 0) FROM blocks").Scan(&last); err != nil {
		return nil, err
	}
	parts, size := make([][]block, len(s.readers)), last/int64(len(s.readers))+1
	err := s.readers.share(func(part int, tx *sql.Tx) (err error) {
		parts[part], err = s.blocksAmong(tx, int64(part)*size, size, words)
		return err
	})
	return slices.Concat(parts...), err
}

// blocksAmong looks at a number of keys, from one on.
func (s *search) blocksAmong(tx *sql.Tx, from, keys int64, words []string) (blocks []block, err error) {
	where := "key >= :from AND key < :from + :keys AND latest >= :since AND earliest < :until"
	if s.Project != "" || s.Harness != "" {
		where += " AND session IN (SELECT key FROM sessions WHERE " + inWorkspaces + ")"
	}
	rows, err := tx.Query(`SELECT session, first, last, latest, lacking(grams, :probe) AS words FROM blocks WHERE `+where+` AND words != :all`,
		append(s.arguments(), sql.Named("from", from), sql.Named("keys", keys),
			sql.Named("probe", []byte(grams.NewProbe(words))), sql.Named("all", int64(1)<<len(words)-1))...)
	var session, first, last, latest, lacking int64
	err = each(rows, err, func() error {
		err := rows.Scan(&session, &first, &last, &latest, &lacking)
		blocks = append(blocks, block{candidate{session, span{int(first), int(last)}, latest}, uint32(lacking)})
		return err
	})
	return blocks, err
}

type cover struct {
	session int64
	word    int
}

// coversOf gives the entries in which each word may be, as spans in order that do not touch.
func coversOf(blocks []block, words int) map[cover][]span {
	covers := map[cover][]span{}
	for _, b := range slices.SortedFunc(slices.Values(blocks), func(a, b block) int { return a.first - b.first }) {
		for word := 1; word < words; word++ {
			if b.lacking>>word&1 != 0 {
				continue
			}
			key := cover{b.session, word}
			if spans := covers[key]; len(spans) > 0 && b.first <= spans[len(spans)-1].last+1 {
				spans[len(spans)-1].last = max(spans[len(spans)-1].last, b.last)
			} else {
				covers[key] = append(spans, b.span)
			}
		}
	}
	return covers
}

func intersect(some, others []span) (both []span) {
	for _, a := range some {
		for _, b := range others {
			if a.first <= b.last && b.first <= a.last {
				both = append(both, span{max(a.first, b.first), min(a.last, b.last)})
			}
		}
	}
	return both
}
