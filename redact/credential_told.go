package redact

import (
	"cmp"
	"slices"
	"strings"
)

const (
	shortestTold = 4
	// longestField bounds the work for one credential.
	longestField = 1 << 10
)

// Told holds the values of the credentials that some texts gave away, so that they are known where nothing
// around them says what they are, as in "hunter2 worked". The zero value has none.
type Told struct {
	values []string // the longest first
}

// Learn takes the values for which [HoldsCredential] holds of a text. It passes over a common word such as "admin",
// whose masks would give it away.
func (t *Told) Learn(text string) {
	s := credentialSearch{text: text}
	s.each(func(found credentialSearch, start, end int) bool {
		for _, value := range found.valuesAt(start, end) {
			at, known := slices.BinarySearchFunc(t.values, value, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
			if !known {
				t.values = slices.Insert(t.values, at, strings.Clone(value))
			}
		}
		return true
	})
}

// Mask leaves [Placeholder] for each value. One that is all letters or all digits is not looked for within a longer word.
func (t Told) Mask(text string) string {
	for _, value := range t.values {
		if !strings.Contains(text, value) {
			continue
		}
		isWord := span(value, isLetter) == len(value) || span(value, isDigit) == len(value)
		joins := func(at int) bool {
			return isWord && at >= 0 && at < len(text) && (isLetter(text[at]) || isDigit(text[at]))
		}
		var out strings.Builder
		from := 0
		for at := strings.Index(text, value); at >= 0; at = strings.Index(text[from:], value) {
			at += from
			end := at + len(value)
			if joins(at-1) || joins(end) {
				out.WriteString(text[from:end])
			} else {
				out.WriteString(text[from:at] + Placeholder)
			}
			from = end
		}
		text = out.String() + text[from:]
	}
	return text
}

// valuesAt finds what makes a field a credential's cue, by blanking each value around it in turn. That also finds the cue and
// the user's name, so a plain word counts only where it comes last.
func (s credentialSearch) valuesAt(start, end int) (values []string) {
	if end-start > longestField {
		return nil
	}
	from := max(start-reach/2, 0)
	if from > 0 {
		from += len(firstField(s.text[from:start]))
	}
	text := s.text[from:min(end+reach, len(s.text))]
	start, end = start-from, end-from
	var needed [][2]int
	var unproven []string
	for _, at := range valuePlaces(text) {
		trial := s
		trial.text = text[:at[0]] + strings.Repeat("x", at[1]-at[0]) + text[at[1]:]
		if !trial.inField(start, end) {
			needed = append(needed, at)
		} else if at[0] >= start && !strings.Contains(text[start:at[0]], "\n") {
			unproven = append(unproven, text[at[0]:at[1]])
		}
	}
	last := len(text)
	if needed != nil {
		last = needed[len(needed)-1][0]
	}
	for _, at := range needed {
		value := text[at[0]:at[1]]
		isLast := at[0] <= last && at[1] > last && isLiteral(value) && !isAmong(weakPasswords, strings.ToLower(value)) && value[0] != '-'
		if len(value) >= shortestTold && (isLast || isSecretLike(value)) {
			values = append(values, value)
		}
	}
	if values == nil { // two values answer one cue, and each hides the other
		values = slices.DeleteFunc(unproven, func(value string) bool { return !isSecretLike(value) })
	}
	return values
}

// valuePlaces lists, in order, where a value may start and end: after a blank, a sign that joins it to a name, or a short flag.
func valuePlaces(text string) (places [][2]int) {
	for pos := range len(text) {
		afterFlag := pos >= 2 && text[pos-2] == '-' && isLetter(text[pos-1]) && (pos == 2 || text[pos-3] <= ' ')
		if text[pos] <= ' ' || pos > 0 && text[pos-1] > ' ' && !isOneOf(text[pos-1], "=:/(,>\"'`") && !afterFlag {
			continue
		}
		value := readValue(text[pos:]).text
		if value == "" {
			continue
		}
		start := pos + strings.Index(text[pos:], value)
		places = append(places, [2]int{start, start + len(value)})
		if at := strings.LastIndexAny(value, "@<"); at > 0 { // before a host, or a closing tag
			places = append(places, [2]int{start, start + at})
		}
	}
	return places
}
