package markdown

import "strings"

const (
	// A block takes no more lines once it has blockSize bytes.
	blockSize = 2048
	// A longer line is read in pieces, each of which starts a block.
	longestLine = 4096
	// A line that is indented this far, outside a list, is code.
	codeIndent = 4
)

type kind uint8

const (
	none kind = iota
	prose
	code
	table
)

// shape is what the scan knows about a block that its source does not say.
type shape struct {
	kind kind
	// gap is set when a blank line goes above.
	gap        bool
	unfinished bool
	// margin is the indentation of a block inside a list item.
	margin int
}

type stretch struct{ from, to int }

func (s stretch) of(text string) string { return text[s.from:s.to] }

type extent struct {
	shape
	source, context stretch
}

// scanner finds where blocks start and end. A copy may read ahead without harming the original,
// because finished blocks are only ever appended.
type scanner struct {
	done    []extent
	current extent
	at      int

	// fence opened the code that is being read, at fenceIndent.
	fence       string
	fenceIndent int
	// header is where the last line started, and headed says whether it could head a table.
	header          int
	headed          bool
	inList, midLine bool
	afterBlank      bool
}

func (s *scanner) read(line string) {
	indent, content := indentation(line, len(line)*codeIndent)
	content = strings.TrimRight(content, " \t\n")
	switch {
	case s.midLine && s.current.kind != none:
		s.carryOn()
		s.take(line)
	case s.fence != "":
		s.readCode(line, indent, content)
	case content == "":
		s.finish()
		s.afterBlank = true
	default:
		s.readProse(line, indent, content)
		s.afterBlank = false
	}
	s.header, s.headed = s.at, strings.Contains(content, "|")
	s.midLine = !strings.HasSuffix(line, "\n")
	s.at += len(line)
}

func (s *scanner) readCode(line string, indent int, content string) {
	if strings.HasPrefix(content, s.fence) && strings.Trim(content, s.fence[:1]) == "" && indent < s.fenceIndent+codeIndent {
		s.fence = ""
		if s.current.kind == code {
			s.finish()
		}
		return
	}
	// Each block is highlighted alone, so prefer to start one where no comment or string is likely to be open.
	if size := s.size(); size >= blockSize || size >= blockSize/2 && content == "" {
		s.carryOn()
		s.current.kind = code
	}
	s.take(line)
}

func (s *scanner) readProse(line string, indent int, content string) {
	item, isItem := listItem(content)
	fence := openingFence(content)
	if isItem && indent < codeIndent {
		s.inList = true
	} else if indent == 0 && (s.afterBlank || fence != "" || content[0] == '#') {
		s.inList = false
	}
	margin := 0
	if s.inList {
		margin = indent
	}
	switch {
	case indent-margin >= codeIndent && s.current.kind == none:
		s.start(prose, 0)
	case indent-margin < codeIndent && fence != "":
		s.startCode(line, fence, indent, margin)
		return
	case s.current.kind == prose && s.headed && isTableRule(content):
		s.startTable(margin)
	case s.current.kind == none, indent < s.current.margin, s.current.kind == table && !strings.Contains(content, "|"):
		s.start(prose, margin)
	case s.size() >= blockSize && s.current.kind == table:
		s.carryOn()
	case s.size() >= blockSize:
		s.start(prose, margin)
	}
	// Code that opens on an item's own line stays with the item, for the parser to find.
	s.fence, s.fenceIndent = openingFence(item), indent+len(content)-len(item)
	s.take(line)
}

func (s *scanner) startCode(line, fence string, indent, margin int) {
	s.start(code, margin)
	s.fence, s.fenceIndent = fence, indent
	s.current.context = stretch{s.at + strings.Index(line, fence) + len(fence), s.at + len(line)}
	s.current.source = stretch{s.at + len(line), s.at + len(line)}
}

// startTable takes the line above back from the current block.
func (s *scanner) startTable(margin int) {
	if s.current.source.from < s.header {
		s.current.source.to = s.header
		s.start(table, margin)
		s.current.source.from = s.header
	}
	s.current.kind = table
}

func (s *scanner) start(next kind, margin int) {
	s.finish()
	s.current = extent{shape: shape{kind: next, margin: margin}, source: stretch{s.at, s.at}}
	if n := len(s.done); n > 0 {
		s.current.gap = s.afterBlank || !s.inList && (next != prose || s.done[n-1].kind != prose)
	}
}

// carryOn starts another block of the same thing.
func (s *scanner) carryOn() {
	next := s.current
	if next.kind == table && next.context == (stretch{}) {
		next.context = next.source
	}
	next.gap, next.source = false, stretch{s.at, s.at}
	s.finish()
	s.current = next
}

func (s *scanner) finish() {
	if s.current.kind != none {
		s.done = append(s.done, s.current)
		s.current = extent{}
	}
}

func (s *scanner) take(line string) { s.current.source.to = s.at + len(line) }

func (s *scanner) size() int { return s.at - s.current.source.from }

// indentation takes up to limit columns of white space from the start of a line.
func indentation(line string, limit int) (columns int, rest string) {
	for ; line != "" && columns < limit; line = line[1:] {
		switch line[0] {
		case ' ':
			columns++
		case '\t':
			columns += codeIndent - columns%codeIndent
		default:
			return columns, line
		}
	}
	return columns, line
}

// listItem returns what follows a list's marker.
func listItem(content string) (item string, ok bool) {
	markers, rest := "-*+", strings.TrimLeft(content, "0123456789")
	if rest != content {
		markers = ".)"
	}
	if len(rest) < 2 || rest[1] != ' ' || strings.IndexByte(markers, rest[0]) < 0 {
		return "", false
	}
	return strings.TrimLeft(rest[1:], " "), true
}

func openingFence(content string) string {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return content[:len(content)-len(info)]
}

func isTableRule(content string) bool {
	return strings.Trim(content, "|-: \t") == "" && strings.Contains(content, "|") && strings.Contains(content, "-")
}
