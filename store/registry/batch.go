package registry

import (
	"bytes"
	"database/sql"
	"errors"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"battlelab/store/transcript"
)

// batchSize is how many entries one query reads.
const batchSize = 2048

var errMissing = errors.New("entries are missing")

// batch is some entries as one row, since the driver's cost for a row is several times SQLite's own.
type batch struct {
	span
	count int
	// bodies has a line for each entry. texts is the pieces end to end, and seqs and sizes list them.
	bodies             []byte
	seqs, sizes, texts string
}

const selectBatch = `SELECT * FROM
	(SELECT count(*), CAST(group_concat(body, x'0a') AS BLOB)
		FROM (SELECT body FROM entries WHERE session = ?1 AND seq BETWEEN ?2 AND ?3 ORDER BY seq)),
	(SELECT coalesce(group_concat(seq), ''), coalesce(group_concat(octet_length(text)), ''), coalesce(group_concat(text, ''), '')
		FROM (SELECT seq, text FROM pieces WHERE session = ?1 AND seq BETWEEN ?2 AND ?3 ORDER BY seq, start))`

// parts cuts a span into batches.
func (s span) parts(yield func(span) bool) {
	for first := s.first; first <= s.last && yield(span{first, min(first+batchSize-1, s.last)}); {
		first += batchSize
	}
}

// readBatch takes [selectBatch], prepared.
func readBatch(batches *sql.Stmt, session int64, part span) (*batch, error) {
	b := &batch{span: part}
	return b, batches.QueryRow(session, b.first, b.last).Scan(&b.count, &b.bodies, &b.seqs, &b.sizes, &b.texts)
}

// stored is an entry that is not decoded yet.
type stored struct {
	seq  int
	body []byte
	text string
}

var asWritten = jsonv1.FormatDurationAsNano(true)

func (s stored) decode(entry *transcript.Entry) error {
	entry.Seq, entry.Text = s.seq, s.text
	return jsonv2.Unmarshal(s.body, entry, asWritten)
}

// each uses up the batch, and visits its entries in order.
func (b *batch) each(visit func(stored) error) error {
	if b.count != b.last-b.first+1 {
		return errMissing
	}
	next := takeNumber(&b.seqs)
	for seq := b.first; seq <= b.last; seq++ {
		size := 0
		for ; next == seq && b.sizes != ""; next = takeNumber(&b.seqs) {
			size += takeNumber(&b.sizes)
		}
		if size > len(b.texts) {
			return errMissing
		}
		s := stored{seq: seq, text: b.texts[:size]}
		s.body, b.bodies, _ = bytes.Cut(b.bodies, []byte{'\n'})
		b.texts = b.texts[size:]
		if err := visit(s); err != nil {
			return err
		}
	}
	return nil
}

func takeNumber(list *string) int {
	var digits string
	digits, *list, _ = strings.Cut(*list, ",")
	number, _ := strconv.Atoi(digits) // SQLite wrote it
	return number
}
