package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A Change sets or removes one key. A key is given in parts, such as "loadout", "my careful", "model".
type Change struct {
	key   []string
	value Value // the zero value removes
}

// Set gives a key a value, and adds the tables around it if they are missing.
func Set(value Value, key ...string) Change { return Change{key: slices.Clone(key), value: value} }

// Remove takes out a key, or a table with all that is in it. It need not be there.
func Remove(key ...string) Change { return Change{key: slices.Clone(key)} }

// A Value is something to write in a file. Setting the zero Value removes the key.
type Value struct {
	raw any // as the TOML library would decode it
}

// Text is a string.
func Text(s string) Value { return Value{s} }

// Bool is true or false.
func Bool(b bool) Value { return Value{b} }

// Number is a whole number.
func Number(n int) Value { return Value{int64(n)} }

// Texts is a list of strings.
func Texts(texts ...string) Value {
	items := make([]any, len(texts))
	for i, s := range texts {
		items[i] = s
	}
	return Value{items}
}

// Table is written inline, unless the file already has the table in another form.
func Table(values map[string]Value) Value {
	table := map[string]any{}
	for name, v := range values {
		if v.raw != nil {
			table[name] = v.raw
		}
	}
	return Value{table}
}

// OmitEmpty turns "", 0, false and an empty list or table into the zero Value.
func (v Value) OmitEmpty() Value {
	if slices.Contains([]string{`""`, "0", "false", "[]", "{}"}, written(v.raw)) {
		return Value{}
	}
	return v
}

func written(raw any) string {
	var parts []string
	switch raw := raw.(type) {
	case string:
		return quoted(raw)
	case []any:
		for _, item := range raw {
			parts = append(parts, written(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(raw)) {
			parts = append(parts, assignment([]string{name}, raw[name]))
		}
		if parts == nil {
			return "{}"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return fmt.Sprint(raw)
}

func assignment(key []string, raw any) string { return dotted(key) + " = " + written(raw) }

func dotted(key []string) string {
	parts := slices.Clone(key)
	for i, part := range parts {
		if part == "" || strings.Trim(part, wordCharacters+"-") != "" {
			parts[i] = quoted(part)
		}
	}
	return strings.Join(parts, ".")
}

const wordCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

// quoted uses double quotes, as the manual does. The library would write single ones, and Go's escapes are not TOML's.
func quoted(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch i := strings.IndexRune("\"\\\n\t", r); {
		case i >= 0:
			out.WriteString(`\` + `"\nt`[i:i+1])
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
