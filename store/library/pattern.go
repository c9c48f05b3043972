package library

import (
	"errors"
	"regexp"
	"strings"
)

// A definition's pattern is a small subset of regular expressions: ^, then atoms, then $.
// An atom is a character or a class, with an optional count.
const (
	patternAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	patternClass    = `\[(?:[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z]|\w|\\-)+\]`
	patternCount    = `[1-9][0-9]{0,2}`
)

// firstAtom captures an atom's characters, its least and greatest count, its plus sign, and what follows it.
var firstAtom = whole(`([\w-]|` + patternClass + `)(?:\{(` + patternCount + `)(?:,(` + patternCount + `))?\}|(\+))?(.*)`)

var errPattern = errors.New("the pattern must be ^, then characters or classes with counts, then $, as in ^[A-Z]{2,8}-[0-9]+$")

func compilePattern(pattern string) (*regexp.Regexp, error) {
	if len(pattern) < 3 || len(pattern) > 200 || pattern[0] != '^' || pattern[len(pattern)-1] != '$' {
		return nil, errPattern
	}
	// greedy holds the characters of the previous atom, if its length varies.
	var greedy string
	for rest := pattern[1 : len(pattern)-1]; rest != ""; {
		parts := firstAtom().FindStringSubmatch(rest)
		if parts == nil {
			return nil, errPattern
		}
		characters, least, most, plus := parts[1], parts[2], parts[3], parts[4] != ""
		atom, err := regexp.Compile(characters)
		if err != nil || plus && characters[0] != '[' {
			return nil, errPattern
		}
		if atom.MatchString(greedy) {
			return nil, errors.New("a part of the pattern that varies in length shares a character with the next")
		}
		greedy, rest = "", parts[5]
		if plus || most != "" && most != least {
			greedy = strings.Join(atom.FindAllString(patternAlphabet, -1), "")
		}
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, errPattern
	}
	return compiled, nil
}
