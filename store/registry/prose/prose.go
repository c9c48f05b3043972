// Package prose writes synthetic messages for the benchmarks of search.
package prose

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Writer makes messages of 5 to 35 words from 50,000, a few of them common, with identifiers and some Chinese.
type Writer struct {
	*rand.Rand
	// Words has the most common first.
	Words        []string
	word, symbol *rand.Zipf
}

// New returns a writer, which always writes the same.
func New() *Writer {
	random := rand.New(rand.NewPCG(1, 2))
	p := &Writer{random, strings.Fields("the a to of and in is it that for test error file"), rand.NewZipf(random, 1.1, 2, 49_999), rand.NewZipf(random, 1.1, 2, 2999)}
	syllables := strings.Fields("re con ter ing al er in en at or is an ed st ch ar ou le tion pro de ma ri co ne ul ve bi gu pha wor ky zo sh ex qu mo ta li fu")
	for len(p.Words) < 50_000 {
		var word strings.Builder
		for range 2 + p.IntN(3) {
			word.WriteString(syllables[p.IntN(len(syllables))])
		}
		p.Words = append(p.Words, word.String())
	}
	return p
}

// Message is the next message.
func (p *Writer) Message() string {
	var text strings.Builder
	chinese := p.IntN(20) == 0
	for range 5 + p.IntN(31) {
		switch {
		case chinese:
			text.WriteRune(rune(0x4e00 + p.symbol.Uint64()))
		case p.IntN(50) == 0:
			fmt.Fprintf(&text, "%s_%x() ", p.Words[p.word.Uint64()], p.Uint32())
		default:
			text.WriteString(p.Words[p.word.Uint64()] + " ")
		}
	}
	return text.String()
}
