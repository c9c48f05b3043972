package highlight

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// An opening has each ASCII character with which a match of a pattern may start.
type opening [utf8.RuneSelf]bool

// Go's parser knows no lookaround, so each becomes a group of this name, which is taken to match nothing.
const lookName = "lookaround"

var lookaround = regexp.MustCompile(`(^|[^\\])\(\?(<?[=!])`)

// openingOf errs towards too many: a pattern that may match nothing, or that Go cannot read, opens with anything.
func openingOf(pattern string, anyCase bool) (o opening) {
	flags := syntax.Perl | syntax.DotNL
	if anyCase {
		flags |= syntax.FoldCase
	}
	parsed, err := syntax.Parse(lookaround.ReplaceAllString(pattern, "$1(?P<"+lookName+">$2"), flags)
	if err != nil || o.add(parsed) {
		o.admit(0, unicode.MaxASCII)
	}
	return o
}

func (o *opening) admit(from, to rune) {
	for r := from; r <= min(to, unicode.MaxASCII); r++ {
		o[r] = true
	}
}

// add admits what an expression starts with, and reports whether it can also match nothing.
func (o *opening) add(e *syntax.Regexp) (optional bool) {
	switch e.Op {
	case syntax.OpLiteral:
		first := e.Rune[0]
		o.admit(first, first)
		for r := unicode.SimpleFold(first); r != first && e.Flags&syntax.FoldCase != 0; r = unicode.SimpleFold(r) {
			o.admit(r, r)
		}
		return false
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(e.Rune, 2) {
			o.admit(bounds[0], bounds[1])
		}
		return false
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		o.admit(0, unicode.MaxASCII)
		return false
	case syntax.OpCapture:
		return e.Name == lookName || o.add(e.Sub[0])
	case syntax.OpPlus:
		return o.add(e.Sub[0])
	case syntax.OpRepeat:
		return o.add(e.Sub[0]) || e.Min == 0
	case syntax.OpStar, syntax.OpQuest:
		o.add(e.Sub[0])
		return true
	case syntax.OpConcat:
		return !slices.ContainsFunc(e.Sub, func(sub *syntax.Regexp) bool { return !o.add(sub) })
	case syntax.OpAlternate:
		for _, sub := range e.Sub {
			optional = o.add(sub) || optional
		}
		return optional
	default:
		return true
	}
}
