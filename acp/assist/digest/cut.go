package digest

import (
	"strings"
	"unicode/utf8"

	"battlelab/acp/assist"
)

const (
	ellipsis = "…"
	// longestWord is how far a cut moves to spare a word.
	longestWord = 400
)

func inWord(b byte) bool { return b > ' ' && b < utf8.RuneSelf }

func splitsWord(text string, at int) bool { return inWord(text[at-1]) && inWord(text[at]) }

// breakBefore moves a cut back until it splits no character, and no word of a usual length.
func breakBefore(text string, at int) int {
	for limit := at - longestWord; at > 0 && (!utf8.RuneStart(text[at]) || at > limit && splitsWord(text, at)); {
		at--
	}
	return at
}

// Start is at most so many bytes from the start of a masked text, the mark of a cut included.
func Start(text string, most int) string {
	if len(text) <= most {
		return text
	}
	at := breakBefore(text, max(most-len(ellipsis), 0))
	if at == 0 {
		return ""
	}
	return strings.TrimSpace(text[:at]) + ellipsis
}

// End is [Start] from the other end.
func End(text string, most int) string {
	if len(text) <= most {
		return text
	}
	at := len(text) - max(most-len(ellipsis), 0)
	for limit := at + longestWord; at < len(text) && (!utf8.RuneStart(text[at]) || at < limit && splitsWord(text, at)); {
		at++
	}
	if at == len(text) {
		return ""
	}
	return ellipsis + strings.TrimSpace(text[at:])
}

// Line puts a masked text on one line of at most so many characters.
func Line(text string, most int) string { return assist.Shorten(assist.OneLine(text), most) }

// Lines is [Line] for a list, without its blank items and at most count long.
func Lines(texts []string, count, most int) (lines []string) {
	for _, text := range texts {
		if line := Line(strings.TrimPrefix(text, "- "), most); line != "" && len(lines) < count {
			lines = append(lines, line)
		}
	}
	return lines
}
