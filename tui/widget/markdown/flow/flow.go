// Package flow breaks styled text into lines. Unlike wrapping text that already holds escape
// sequences, it leaves every line with its own styles, so any line can be drawn without the rest.
package flow

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
)

// Tab is what a tab is drawn as.
const Tab = "    "

// Span is text in one style. It may hold tabs and newlines, but no other control character.
type Span struct {
	Text  string
	Style theme.Style
}

// Words wraps prose at spaces, and inside a word only when that is wider than a line.
// It returns at least one line.
func Words(width int, spans ...Span) []string { return wrap(spans, width, breakAtSpace) }

// Cells wraps code at the edge, keeping every space. It returns at least one line.
func Cells(width int, spans ...Span) []string { return wrap(spans, width, breakAtEdge) }

// CellRows is the number of lines that [Cells] makes of one, at far less cost.
func CellRows(width int, line string) (n int) {
	// Nothing but a tab takes more cells than bytes.
	if len(line)+strings.Count(line, "\t")*(len(Tab)-1) <= width {
		return 1
	}
	for range rows(strings.ReplaceAll(line, "\t", Tab), width, breakAtEdge) {
		n++
	}
	return n
}

// Lead puts first before the first line and rest before the others, in place.
func Lead(lines []string, first, rest string) []string {
	for i, line := range lines {
		lines[i] = first + line
		first = rest
	}
	return lines
}

// A breaker says where the first row of a line ends and where the second starts.
type breaker func(line string, width int) (end, next int)

func wrap(spans []Span, width int, breakLine breaker) []string {
	var plain strings.Builder
	p := painter{spans: make([]Span, len(spans))}
	for i, span := range spans {
		p.spans[i] = Span{strings.ReplaceAll(span.Text, "\t", Tab), span.Style}
		plain.WriteString(p.spans[i].Text)
	}
	var lines []string
	for from, to := range rows(plain.String(), width, breakLine) {
		lines = append(lines, p.paint(from, to))
	}
	return lines
}

func rows(plain string, width int, breakLine breaker) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		at := 0
		for line := range strings.SplitSeq(plain, "\n") {
			for more := true; more; more = line != "" {
				end, next := breakLine(line, width)
				if !yield(at, at+end) {
					return
				}
				at, line = at+next, line[next:]
			}
			at++
		}
	}
}

// painter styles ascending ranges of its spans' joined text.
type painter struct {
	spans []Span
	// at is where spans[0] starts.
	at int
}

func (p *painter) paint(from, to int) string {
	var line strings.Builder
	line.Grow(to - from)
	for from < to {
		span := p.spans[0]
		if end := min(to, p.at+len(span.Text)); from < end {
			line.WriteString(span.Style.Render(span.Text[from-p.at : end-p.at]))
			from = end
		} else {
			p.at, p.spans = p.at+len(span.Text), p.spans[1:]
		}
	}
	return line.String()
}

// breakAtEdge takes at least one character, so that wrapping ends however narrow the room.
func breakAtEdge(line string, width int) (end, next int) {
	for end < len(line) {
		size, cells := 1, 1
		if line[end] >= utf8.RuneSelf || end+1 < len(line) && line[end+1] >= utf8.RuneSelf {
			var cluster string
			cluster, cells = ansi.FirstGraphemeCluster(line[end:], ansi.GraphemeWidth)
			size = len(cluster)
		}
		if width -= cells; width < 0 && end > 0 {
			break
		}
		end += size
	}
	return end, end
}

func breakAtSpace(line string, width int) (end, next int) {
	end, _ = breakAtEdge(line, width)
	if end == len(line) {
		return end, end
	}
	// Chinese and Japanese have no spaces, and may break before any of their wide characters.
	if _, cells := ansi.FirstGraphemeCluster(line[end:], ansi.GraphemeWidth); cells < 2 {
		if words := strings.TrimRight(line[:strings.LastIndexByte(line[:end+1], ' ')+1], " "); words != "" {
			end = len(words)
		}
	}
	return end, len(line) - len(strings.TrimLeft(line[end:], " "))
}

// Split says where to end a piece of text that must not pass limit bytes: after its last line,
// else after its last word, else between two characters. Only text[:limit+1] decides it.
func Split(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, separator := range []byte("\n ") {
		if i := strings.LastIndexByte(text[:limit], separator); i >= 0 {
			return i + 1
		}
	}
	const longestCharacter = 64
	end := max(limit-longestCharacter, 1)
	for end < limit && !utf8.RuneStart(text[end]) {
		end++
	}
	// The first boundaries found from the middle of a text may be inside a joined emoji; later ones are not.
	for {
		cluster, _ := ansi.FirstGraphemeCluster(text[end:limit+1], ansi.GraphemeWidth)
		if end+len(cluster) > limit-utf8.UTFMax {
			return end
		}
		end += len(cluster)
	}
}
