package importer

import (
	"errors"
	"fmt"
	"strings"

	"battlelab/store/lazy"
)

// setting is one NAME=value of a .env file.
type setting struct {
	line        int
	name, value string
}

var (
	settingStart = lazy.Regexp(`^(?:export\pZ+|export\t+)?([\pL\pN_.-]+)[\pZ\t]*=`)
	commentStart = lazy.Regexp(`[\pZ\t]#`)
	windowsPath  = lazy.Regexp(`^[A-Za-z]:\\[^\\]`)

	escapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\\`, `\`, `\$`, `$`)
)

// parseDotenv is our own because the usual libraries expand $NAME in a value, which mangles
// passwords, and quote the line in their errors. One bad line refuses the whole file: it may be
// the rest of the secret above it.
func parseDotenv(text string) ([]setting, error) {
	var settings []setting
	text = lineFeeds(text)
	for line := 1; text != ""; {
		first, rest, _ := strings.Cut(text, "\n")
		if trimmed := strings.TrimSpace(first); trimmed != "" && trimmed[0] != '#' {
			start := settingStart().FindStringSubmatch(trimmed)
			if start == nil {
				return nil, fmt.Errorf("line %d is not NAME=value; mend it, or put quotes around a value of several lines", line)
			}
			_, afterName, _ := strings.Cut(text, "=")
			s := setting{line: line, name: start[1]}
			var err error
			if s.value, rest, err = cutValue(afterName); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			settings = append(settings, s)
		}
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return settings, nil
}

// cutValue takes what follows an =, and returns the value and the lines after it.
func cutValue(text string) (value, rest string, err error) {
	line, rest, _ := strings.Cut(text, "\n")
	trimmed := strings.TrimSpace(line)
	if strings.IndexAny(trimmed, "\"'`") != 0 {
		return strings.TrimSpace(commentStart().Split(line, 2)[0]), rest, nil
	}
	quote := trimmed[0]
	text = text[strings.IndexByte(text, quote)+1:]
	escaped := quote == '"' && !windowsPath().MatchString(text)
	end := closingQuote(text, quote, escaped)
	if end < 0 {
		return "", "", errors.New("the value's quote is never closed; close it")
	}
	after, rest, _ := strings.Cut(text[end+1:], "\n")
	if after = strings.TrimSpace(after); after != "" && after[0] != '#' {
		return "", "", errors.New("text follows the value's closing quote; put one pair of quotes around the whole value")
	}
	if value = text[:end]; escaped {
		value = escapes.Replace(value)
	}
	return value, rest, nil
}

func closingQuote(text string, quote byte, escaped bool) int {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == quote:
			return i
		case text[i] == '\\' && escaped:
			i++
		}
	}
	return -1
}
