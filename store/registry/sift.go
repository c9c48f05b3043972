package registry

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"battlelab/store/transcript"
)

// widestWave is how many candidates are read before the hits so far are looked at again.
const widestWave = 64

// searchEntries begins with a narrow wave, since the first candidate may hold all the hits that are wanted.
func (s *search) searchEntries() error {
	candidates, err := s.candidates()
	if err != nil {
		return err
	}
	batches := make([]*sql.Stmt, len(s.readers))
	for i, tx := range s.readers {
		if batches[i], err = tx.Prepare(selectBatch); err != nil {
			return err
		}
	}
	for width := 1; err == nil && len(candidates) > 0 && s.reaches(candidates[0]); width = min(2*width, widestWave) {
		wave := candidates[:min(width, len(candidates))]
		candidates, err = candidates[len(wave):], s.searchWave(batches, wave)
	}
	return err
}

func (s *search) reaches(c candidate) bool { return c.latest >= s.oldest().UnixMilli() }

// searchWave has the readers sift the candidates, and then considers what they kept, in order.
func (s *search) searchWave(batches []*sql.Stmt, wave []candidate) error {
	kept, sieve := make([][]transcript.Entry, len(wave)), newSieve(s.terms)
	var taken atomic.Int64
	err := s.readers.share(func(reader int, _ *sql.Tx) (err error) {
		for i := int(taken.Add(1)) - 1; i < len(wave) && err == nil; i = int(taken.Add(1)) - 1 {
			if c := wave[i]; !s.closed[c.session] && s.reaches(c) {
				kept[i], err = sieve.sift(batches[reader], c)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, entries := range kept {
		for _, entry := range slices.Backward(entries) {
			s.consider(wave[i].session, entry, s.masks.Text)
		}
	}
	return nil
}

// A sieve is the terms that read the same in JSON, and so can be looked for in an entry without decoding it.
type sieve []string

func newSieve(all terms) sieve {
	return slices.DeleteFunc(slices.Clone(sieve(all)), func(term string) bool {
		quoted, _ := json.Marshal(term) // a string always encodes
		return len(quoted) != len(term)+2 || strings.ContainsRune(term, utf8.RuneError)
	})
}

// sift decodes the entries of a candidate that hold all of the sieve's terms.
func (v sieve) sift(batches *sql.Stmt, c candidate) (entries []transcript.Entry, err error) {
	var lower []byte
	keep := func(s stored) error {
		lower = appendLower(appendLower(lower[:0], s.text), s.body)
		for _, term := range v {
			if !bytes.Contains(lower, []byte(term)) {
				return nil
			}
		}
		entries = append(entries, transcript.Entry{})
		return s.decode(&entries[len(entries)-1])
	}
	for part := range c.parts {
		b, err := readBatch(batches, c.session, part)
		if err == nil {
			err = b.each(keep)
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// appendLower allocates only for text outside ASCII.
func appendLower[T string | []byte](to []byte, text T) []byte {
	start := len(to)
	to = append(to, text...)
	added := to[start:]
	for i, c := range added {
		if c >= utf8.RuneSelf {
			return append(to[:start+i], bytes.ToLower(added[i:])...)
		}
		if c-'A' <= 'Z'-'A' {
			added[i] = c + 'a' - 'A'
		}
	}
	return to
}
