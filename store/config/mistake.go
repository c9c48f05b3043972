package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A Mistake is something wrong in the settings file.
type Mistake struct {
	Path string
	Line int    // 0 if the key is not in the file
	Key  string // dotted; empty if the line is too broken to tell
	Err  error
}

func (m *Mistake) Error() string {
	where := m.Path
	if m.Line > 0 {
		where += fmt.Sprintf(", line %d", m.Line)
	}
	if m.Key != "" {
		where += ": " + m.Key
	}
	return where + ": " + m.Err.Error()
}

func (m *Mistake) Unwrap() error { return m.Err }

// A source remembers where each key was written.
type source struct {
	path  string
	lines map[string]int
}

// mistake places a key that is not in the file at the nearest table around it.
func (s source) mistake(key string, err error) *Mistake {
	written := key
	for s.lines[written] == 0 && strings.Contains(written, ".") {
		written = written[:strings.LastIndexByte(written, '.')]
	}
	return &Mistake{Path: s.path, Line: s.lines[written], Key: key, Err: err}
}

// A locator collects the line on which each key first appears.
type locator struct {
	text   string
	lines  map[string]int
	offset int // keys come in the order of the text, so lines are counted on from the last one
	line   int
	table  string
}

// locate reads text up to its first syntax error.
func locate(text string) locator {
	l := locator{text: text, lines: map[string]int{}, line: 1}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			l.note(l.table, node)
		} else {
			l.table = l.note("", node)
		}
	}
	return l
}

// note records the key of a table header or an assignment, and returns it in full.
func (l *locator) note(key string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		key = join(key, string(part.Data))
		offset := max(l.offset, int(part.Raw.Offset))
		l.line += strings.Count(l.text[l.offset:offset], "\n")
		l.offset = offset
		if l.lines[key] == 0 {
			l.lines[key] = l.line
		}
	}
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		for children := node.Value().Children(); children.Next(); {
			l.note(key, children.Node())
		}
	}
	return key
}

// keyOn names the key assigned on a line that does not parse, by reading its left side alone.
func keyOn(text string, line int) string {
	lines := strings.Split(text, "\n")
	if line > len(lines) {
		return ""
	}
	name, _, assigns := strings.Cut(lines[line-1], "=")
	if !assigns {
		return ""
	}
	table := locate(strings.Join(lines[:line-1], "\n")).table
	if key := locate("[" + name + "]").table; key != "" {
		return join(table, key)
	}
	return ""
}

func join(table, name string) string {
	if table == "" {
		return name
	}
	return table + "." + name
}
