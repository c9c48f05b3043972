package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// apply rewrites as little of text as it can, and drops no comment.
func (c Change) apply(text string) (string, error) {
	if len(c.key) == 0 {
		return "", errors.New("a change needs a key")
	}
	old, err := lookUp(text, c.key)
	if err != nil || reflect.DeepEqual(old, c.value.raw) {
		return text, err
	}
	if c.value.raw == nil {
		return without(text, c.key), nil
	}
	oldTable, _ := old.(map[string]any)
	if table, _ := c.value.raw.(map[string]any); oldTable != nil && len(table) > 0 {
		return c.merge(text, oldTable, table)
	}
	o := outlineOf(text)
	if s := o.last(func(s *statement) bool { return s.kind == unstable.KeyValue && slices.Equal(s.key, c.key) }); s != nil {
		return o.replace(s, span{s.value, s.to}, written(c.value.raw)), nil
	}
	return outlineOf(without(text, c.key)).insert(c.key, c.value.raw), nil
}

// merge changes a table key by key, so that it keeps its form. Removals come last, or a table of dotted keys could lose its place.
func (c Change) merge(text string, old, table map[string]any) (_ string, err error) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(table)), slices.Sorted(maps.Keys(old))) {
		if text, err = Set(Value{table[name]}, append(slices.Clip(c.key), name)...).apply(text); err != nil {
			return "", err
		}
	}
	return text, nil
}

// lookUp gives nil for a key that is not there.
func lookUp(text string, key []string) (any, error) {
	var root map[string]any
	if err := toml.Unmarshal([]byte(text), &root); err != nil {
		return nil, err
	}
	var found any = root
	for i, name := range key {
		table, ok := found.(map[string]any)
		if !ok && found != nil {
			return nil, fmt.Errorf("%s is not a table, so it cannot hold %s", dotted(key[:i]), dotted(key[i:]))
		}
		found = table[name]
	}
	return found, nil
}

// without works backwards, so that a header outlasts the keys below it.
func without(text string, key []string) string {
	for {
		o := outlineOf(text)
		switch s := o.last(func(s *statement) bool { return within(s.key, key) }); {
		case s == nil:
			return text
		case s.owner != nil:
			text = o.dropMember(s)
		default:
			text = o.dropLine(s)
		}
	}
}

// replace puts new text in a part of a statement. The comments in that part move to above the statement.
func (o *outline) replace(s *statement, part span, with string) string {
	for s.owner != nil {
		s = s.owner
	}
	var kept strings.Builder
	for _, comment := range o.comments {
		if comment.from >= part.from && comment.to <= part.to {
			kept.WriteString(o.indent(s.from) + strings.TrimRight(o.text[comment.from:comment.to], "\r") + o.newline())
		}
	}
	above := min(o.lineStart(s.from), part.from)
	return o.text[:above] + kept.String() + o.text[above:part.from] + with + o.text[part.to:]
}

func (o *outline) dropLine(s *statement) string {
	if after := o.skip(s.to, " \t"); strings.HasPrefix(o.text[after:], "#") {
		return o.replace(s, span{s.from, after}, "")
	}
	line := span{o.lineStart(s.from), o.nextLine(s.to)}
	blank := func(from, to int) bool { return strings.TrimSpace(o.text[from:to]) == "" }
	// A table takes with it one of the two blank lines around it.
	if s.kind != unstable.KeyValue && blank(line.to, o.nextLine(line.to)) {
		if line.from == 0 {
			line.to = o.nextLine(line.to)
		} else if above := o.lineStart(line.from - 1); blank(above, line.from) {
			line.from = above
		}
	}
	return o.replace(s, line, "")
}

func (o *outline) dropMember(s *statement) string {
	if comma, found := o.commaAfter(s); found {
		part := span{s.from, o.skip(comma+1, " \t")}
		if start, end := o.lineStart(part.from), o.nextLine(part.to); strings.TrimSpace(o.text[start:part.from]+o.text[part.to:end]) == "" {
			part = span{start, end}
		}
		return o.replace(s, part, "")
	}
	if i := slices.Index(s.owner.members, s); i > 0 {
		comma, _ := o.commaAfter(s.owner.members[i-1])
		return o.replace(s, span{comma, s.to}, "")
	}
	return o.replace(s, span{s.owner.value, s.owner.to}, "{}")
}

// insert adds a key that is not there, in the form that its table already has.
func (o *outline) insert(key []string, raw any) string {
	table, name := key[:len(key)-1], key[len(key)-1:]
	var inline *statement
	for _, s := range o.statements {
		if s.kind == unstable.KeyValue && within(table, s.key) && (inline == nil || len(s.key) > len(inline.key)) {
			inline = s
		}
	}
	if inline != nil {
		return o.addMember(inline, assignment(key[len(inline.key):], raw))
	}
	sibling := o.last(func(s *statement) bool {
		return s.kind == unstable.KeyValue && s.owner == nil && s.depth <= len(table) && within(s.key, table)
	})
	if sibling != nil {
		return o.addLines(o.nextLine(sibling.to), o.indent(sibling.from)+assignment(key[sibling.depth:], raw))
	}
	if header := o.last(func(s *statement) bool { return slices.Equal(s.key, table) }); header != nil {
		return o.addLines(o.nextLine(header.to), o.indent(header.from)+assignment(name, raw))
	}
	lines := []string{assignment(name, raw)}
	switch {
	case len(table) > 0:
		lines = slices.Insert(lines, 0, "["+dotted(table)+"]")
	case len(o.statements) > 0:
		return o.addLines(o.aboveComments(o.statements[0]), lines[0], "")
	}
	if o.text != "" && strings.TrimSpace(o.text[o.lineStart(len(o.text)-1):]) != "" {
		lines = slices.Insert(lines, 0, "")
	}
	return o.addLines(len(o.text), lines...)
}

// aboveComments is the start of the comments that lead up to the first statement.
func (o *outline) aboveComments(first *statement) int {
	at := o.lineStart(first.from)
	for at > 0 && strings.TrimSpace(o.text[o.lineStart(at-1):at]) != "" {
		at = o.lineStart(at - 1)
	}
	return at
}

func (o *outline) addLines(at int, lines ...string) string {
	if at > 0 && o.text[at-1] != '\n' {
		lines = slices.Insert(lines, 0, "")
	}
	return o.text[:at] + strings.Join(lines, o.newline()) + o.newline() + o.text[at:]
}

func (o *outline) addMember(table *statement, member string) string {
	if len(table.members) == 0 {
		return o.replace(table, span{table.value, table.to}, "{ "+member+" }")
	}
	last := table.members[len(table.members)-1]
	if comma, found := o.commaAfter(last); found && o.nextLine(comma) < table.to {
		return o.addLines(o.nextLine(comma), o.indent(last.from)+member+",")
	}
	return o.replace(table, span{last.to, last.to}, ", "+member)
}
