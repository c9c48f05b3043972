package config

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A span is a range of bytes.
type span struct{ from, to int }

// A statement is a table's header or an assignment, and where it is written.
type statement struct {
	span
	kind unstable.Kind
	// key is in full. Its first depth parts come from the header or the inline table around it.
	key   []string
	depth int
	// value is where an assignment's value starts.
	value int
	// members are those of an inline table, and owner is the inline table that this is a member of.
	members []*statement
	owner   *statement
}

// An outline is valid TOML, with its statements and comments in order. An inline table follows its members.
type outline struct {
	text       string
	statements []*statement
	comments   []span
}

func outlineOf(text string) *outline {
	o := &outline{text: text}
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	var table []string
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			o.add(node, table, nil)
			o.addComments(node)
		case unstable.Table, unstable.ArrayTable:
			table = o.add(node, nil, nil).key
		default:
		}
	}
	return o
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

func (o *outline) add(node *unstable.Node, table []string, owner *statement) *statement {
	s := &statement{kind: node.Kind, key: slices.Clone(table), depth: len(table), owner: owner}
	var last span
	for parts := node.Key(); parts.Next(); {
		s.key, last = append(s.key, string(parts.Node().Data)), spanOf(parts.Node())
	}
	if node.Kind == unstable.KeyValue {
		s.span, s.value = spanOf(node), o.skip(last.to, " \t=")
		for members := node.Value().Children(); node.Value().Kind == unstable.InlineTable && members.Next(); {
			if members.Node().Kind == unstable.KeyValue {
				s.members = append(s.members, o.add(members.Node(), s.key, s))
			}
		}
	} else {
		s.span = span{o.skip(o.lineStart(last.from), " \t"), o.skip(last.to, " \t]")}
	}
	o.statements = append(o.statements, s)
	return s
}

// addComments notes those inside a value that takes several lines.
func (o *outline) addComments(node *unstable.Node) {
	if node.Kind == unstable.Comment {
		o.comments = append(o.comments, spanOf(node))
	}
	for children := node.Children(); children.Next(); {
		o.addComments(children.Node())
	}
}

// last finds the last statement that passes a test, or nil.
func (o *outline) last(test func(*statement) bool) *statement {
	for _, s := range slices.Backward(o.statements) {
		if test(s) {
			return s
		}
	}
	return nil
}

func (o *outline) skip(at int, characters string) int {
	return len(o.text) - len(strings.TrimLeft(o.text[at:], characters))
}

func (o *outline) lineStart(at int) int { return strings.LastIndexByte(o.text[:at], '\n') + 1 }

// nextLine is where the line after the one at an offset starts, or the end of the text.
func (o *outline) nextLine(at int) int {
	if i := strings.IndexByte(o.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(o.text)
}

// indent is the blank start of the line at an offset.
func (o *outline) indent(at int) string {
	start := o.lineStart(at)
	return o.text[start:o.skip(start, " \t")]
}

// newline is the file's own line ending.
func (o *outline) newline() string {
	if strings.HasSuffix(o.text[:o.nextLine(0)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// commaAfter finds the comma that follows a member of an inline table.
func (o *outline) commaAfter(s *statement) (at int, found bool) {
	const blank = " \t\r\n"
	for at = o.skip(s.to, blank); o.text[at] == '#'; {
		at = o.skip(o.nextLine(at), blank)
	}
	return at, o.text[at] == ','
}

// within reports whether key is table, or lies below it.
func within(key, table []string) bool {
	return len(key) >= len(table) && slices.Equal(key[:len(table)], table)
}
