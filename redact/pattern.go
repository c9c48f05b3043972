package redact

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	minSecret = 8  // characters
	minToken  = 20 // bytes

	// Patterns with the same key are compared one by one. The lines of a file are many and often
	// start alike, so theirs are long; each secret has two dozen encoded ones, so those are short.
	plainKey   = 256
	encodedKey = 24

	// maxTyped is the longest secret that is not a file. The thousands of lines of a file are
	// not looked for in hex and base64 one by one, only together.
	maxTyped = 2000

	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
)

// A pattern is one way to write a secret.
type pattern struct {
	key      string // the first bytes, folded and without white space
	body     string
	alphabet alphabet

	// At either end of base64, a digit may mix bits of the secret with bits of its surroundings.
	lead      byte // that digit before body, or 0
	trail     byte // the value of that digit after body, as far as the secret decides it
	trailMask byte // the bits that it decides, or 0
}

// An alphabet says which bytes of a text count as the same.
type alphabet uint8

const (
	exact alphabet = iota
	eitherCase
	eitherBase64
)

func (a alphabet) normal(c byte) byte {
	switch {
	case a == eitherCase && 'A' <= c && c <= 'Z':
		return c - 'A' + 'a'
	case a == eitherBase64 && c == '-':
		return '+'
	case a == eitherBase64 && c == '_':
		return '/'
	}
	return c
}

// fold gives one byte for all that any alphabet counts as the same.
func fold(c byte) byte { return eitherCase.normal(eitherBase64.normal(c)) }

func appendSecret(patterns []pattern, secret string) []pattern {
	whole := strings.TrimFunc(secret, isSpace)
	length := utf8.RuneCountInString(whole)
	if length < minSecret {
		return patterns
	}
	patterns = appendEncoded(appendPlain(patterns, whole), whole)
	for _, part := range parts(whole) {
		patterns = appendPlain(patterns, part)
		if length <= maxTyped {
			patterns = appendEncoded(patterns, part)
		}
	}
	return patterns
}

// parts lists what gives a secret away without being all of it: what is left once it has been
// cleaned and, if it has several lines, each line that is not PEM armour and each long token.
func parts(secret string) []string {
	cleaned := Clean(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(secret))
	var found []string
	keep := func(part string, shortest int) {
		if part = strings.TrimSpace(part); part != secret && utf8.RuneCountInString(part) >= shortest {
			found = append(found, part)
		}
	}
	keep(cleaned, minSecret)
	if strings.Contains(cleaned, "\n") {
		for line := range strings.Lines(cleaned) {
			if !isArmour(strings.TrimSpace(line)) {
				keep(line, minSecret)
			}
		}
		for token := range strings.FieldsFuncSeq(cleaned, endsToken) {
			keep(token, minToken)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func isArmour(line string) bool {
	label, ok := strings.CutSuffix(line, "-----")
	if !ok || !strings.HasPrefix(label, "-----BEGIN ") && !strings.HasPrefix(label, "-----END ") {
		return false
	}
	return !strings.Contains(label[len("-----"):], "-----")
}

func endsToken(r rune) bool { return !strings.ContainsRune(base64Digits+"=_.-", r) }

// appendPlain leaves out invalid UTF-8, which could match half a character. Its cleaned form stands in for it.
func appendPlain(patterns []pattern, value string) []pattern {
	if !utf8.ValidString(value) {
		return patterns
	}
	return append(patterns, pattern{body: value}.keyed(plainKey))
}

func appendEncoded(patterns []pattern, value string) []pattern {
	padded := append([]byte{0, 0}, value...)
	patterns = append(patterns, pattern{body: hex.EncodeToString(padded[2:]), alphabet: eitherCase}.keyed(encodedKey))
	for offset := range 3 {
		patterns = appendBase64(patterns, padded[2-offset:], offset)
	}
	return patterns
}

// appendBase64 adds the patterns for a secret that starts offset bytes into data, after zeros.
func appendBase64(patterns []pattern, data []byte, offset int) []pattern {
	digits := base64.RawStdEncoding.EncodeToString(data)
	first, end := (8*offset+5)/6, 8*len(data)/6
	p := pattern{body: digits[first:end], alphabet: eitherBase64}
	if bits := 8 * len(data) % 6; bits > 0 {
		p.trail, p.trailMask = digitValue(digits[end]), 0xff<<(6-bits)
	}
	patterns = append(patterns, p.keyed(encodedKey))
	if offset == 0 {
		return patterns
	}
	bits := 6 - 8*offset%6
	for v := digitValue(digits[first-1]); v < 64; v += 1 << bits {
		p.lead = base64Digits[v]
		patterns = append(patterns, p.keyed(encodedKey))
	}
	return patterns
}

// digitValue returns 0xff, which no trail matches, for a byte that is not a base64 digit.
func digitValue(c byte) byte {
	return byte(strings.IndexByte(base64Digits, eitherBase64.normal(c)))
}

func (p pattern) keyed(size int) pattern {
	key := make([]byte, 0, plainKey)
	if p.lead != 0 {
		key = append(key, fold(p.lead))
	}
	for i := 0; i < len(p.body) && len(key) < size; i++ {
		if gapOf(p.body[i]) == noGap {
			key = append(key, fold(p.body[i]))
		}
	}
	p.key = string(key)
	return p
}

// match returns where the pattern ends in the text that r reads, or 0 if it is not there.
func (p *pattern) match(r *reader) int {
	if p.lead != 0 && !p.expect(r, p.lead, false) {
		return 0
	}
	spaced := false
	for i := range len(p.body) {
		if gapOf(p.body[i]) != noGap {
			spaced = true
			continue
		}
		if !p.expect(r, p.body[i], spaced) {
			return 0
		}
		spaced = false
	}
	end := r.pos
	if p.trailMask != 0 {
		if c, gap, ok := r.next(); ok && gap != space && digitValue(c)&p.trailMask == p.trail {
			return r.pos
		}
	}
	return end
}

// expect reads one byte. A line break may come anywhere, but other white space only where the secret has some.
func (p *pattern) expect(r *reader, want byte, spaced bool) bool {
	c, gap, ok := r.next()
	return ok && p.alphabet.normal(c) == want && (gap == lineBreak || spaced == (gap == space))
}
