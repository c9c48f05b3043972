package redact

import "strings"

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | ' ') }
func inName(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
func inBase64(c byte) bool { return inName(c) || c == '+' || c == '/' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// span is the length of the start of s that is all of one class.
func span(s string, class func(byte) bool) (n int) {
	for n < len(s) && class(s[n]) {
		n++
	}
	return n
}

func tally(s string, class func(byte) bool) (n int) {
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

func firstField(s string) string { return s[:span(s, func(c byte) bool { return c > ' ' })] }
func lastField(s string) string  { return s[strings.LastIndexAny(s, " \t\n")+1:] }
func bare(word string) string    { return strings.Trim(word, "\"'`.,;:?()*“”‘’") }

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func wordsOf(s string, limit int) []string {
	words := make([]string, 0, limit)
	for word := range strings.FieldsSeq(s) {
		if words = append(words, word); len(words) == limit {
			break
		}
	}
	return words
}

func containsOne(s, list string) bool {
	for part := range strings.SplitSeq(list, " ") {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

func endsInOne(s, list string) bool {
	for part := range strings.SplitSeq(list, " ") {
		if strings.HasSuffix(s, part) {
			return true
		}
	}
	return false
}
