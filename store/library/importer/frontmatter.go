package importer

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"battlelab/store/lazy"
)

var (
	// Front matter starts with a key, which tells it from a horizontal rule.
	matterStart = lazy.Regexp(`^\s*---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*(?:[\w-]+[ \t]*:|---)`)
	matterEnd   = lazy.Regexp(`(?m)^---[ \t]*(?:\n|\z)`)
	matterKey   = lazy.Regexp(`(?m)^([\w-]+)[ \t]*:`)
)

// cutMatter splits a text after its front matter, if it has any. The matter keeps its opening
// line, so that YAML's line numbers are those of the file.
func cutMatter(text string) (matter, body string, err error) {
	if text = lineFeeds(text); !matterStart().MatchString(text) {
		return "", text, nil
	}
	fences := matterEnd().FindAllStringIndex(text, 2)
	if len(fences) < 2 {
		return "", "", errors.New("its front matter is never closed; end it with a line of ---")
	}
	return text[:fences[1][0]], text[fences[1][1]:], nil
}

// looseMatter holds the text after each top-level key. What people write for their agents is
// often not YAML as a whole, so each value is read by itself, and only if it is wanted.
type looseMatter map[string]string

func splitMatter(matter string) looseMatter {
	values := looseMatter{}
	keys := matterKey().FindAllStringSubmatchIndex(matter, -1)
	for i, key := range keys {
		end := len(matter)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		name := strings.ReplaceAll(strings.ToLower(matter[key[2]:key[3]]), "_", "-")
		values[name] = matter[key[1]:end]
	}
	return values
}

func decodeValue[T any](text string) (T, error) {
	var entry struct{ Value T }
	err := yaml.Unmarshal([]byte("value: "+text), &entry)
	return entry.Value, err
}

var commentLine = lazy.Regexp(`\n[ \t]*#.*`)

// line returns a value on one line. An unquoted one is taken as written, so that "Fix #12: it" is kept whole.
func (m looseMatter) line(key string) string {
	text := strings.TrimSpace(commentLine().ReplaceAllString(m[key], ""))
	if strings.IndexAny(text, `"'|>`) == 0 {
		if decoded, err := decodeValue[string](m[key]); err == nil {
			text = decoded
		}
	}
	return strings.Join(strings.Fields(text), " ")
}

// list returns a YAML list, or else the words of a line.
func (m looseMatter) list(key string) []string {
	if items, err := decodeValue[[]string](m[key]); err == nil && items != nil {
		return items
	}
	line := m.line(key)
	if strings.Contains(line, ":") { // a list of records, in some other program's format
		return nil
	}
	return strings.FieldsFunc(line, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",[]", c) })
}

func (m looseMatter) fields() ([]draftField, error) {
	fields, err := decodeValue[[]draftField](m["fields"])
	if err != nil {
		return nil, fmt.Errorf("its front matter's fields are not a list of name, label, default and required: %w", err)
	}
	return fields, nil
}
