package config

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

var names = []string{"a", "b", "c.d", "é \"", ""}

// An author writes TOML in every form, with numbered comments.
type author struct {
	*rand.Rand
	comments int
}

func (a *author) oneOf(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) lineEnd() string {
	a.comments++
	return a.oneOf("\n", "\n\n", fmt.Sprintf(" # note%d, }\n", a.comments), fmt.Sprintf("\n# note%d\n", a.comments))
}

func (a *author) key() []string {
	key := make([]string, 1+a.IntN(3))
	for i := range key {
		key[i] = a.oneOf(names...)
	}
	return key
}

func (a *author) assignment(depth int) string {
	value := a.oneOf("1", "'x # y'", "'''\n[a]\nb = 1'''", "[ 'x',"+a.lineEnd()+"'y' ]", "[{ a = 1 }]", "{}")
	if depth < 2 && a.IntN(3) == 0 {
		value = "{" + a.oneOf(" ", a.lineEnd()) + a.assignment(depth+1)
		for range a.IntN(3) {
			value += a.oneOf(",", ", ", ","+a.lineEnd(), a.lineEnd()+",") + a.assignment(depth+1)
		}
		value += a.oneOf("", " ", ","+a.lineEnd(), a.lineEnd()) + "}"
	}
	return dotted(a.key()) + a.oneOf("=", " = ", "\t=  ") + value
}

func (a *author) file() (text string) {
	for range a.IntN(10) {
		line := a.oneOf("", "  ") + a.oneOf(a.assignment(0), a.assignment(0), "["+dotted(a.key())+a.oneOf("]", " ]")) + a.lineEnd()
		if toml.Unmarshal([]byte(text+line), new(map[string]any)) == nil {
			text += line
		}
	}
	return a.oneOf(text, strings.TrimRight(text, "\n"), strings.ReplaceAll(text, "\n", "\r\n"))
}

func (a *author) value() Value {
	text := Text(a.oneOf("", "x", "\"\\\n\r\t\x00\x7f'''# 日本"))
	values := []Value{{}, {}, text, Bool(true), Number(a.IntN(9) - 4), Texts(), Texts("x", "]"), Table(map[string]Value{a.oneOf(names...): text, "b": Number(1)})}
	return values[a.IntN(len(values))]
}

// leaves lists what is not a table, by its full key.
func leaves(into map[string]string, key string, raw any) map[string]string {
	if table, ok := raw.(map[string]any); ok {
		for name, member := range table {
			leaves(into, fmt.Sprintf("%s%q/", key, name), member)
		}
	} else if raw != nil {
		into[key] = strings.ReplaceAll(fmt.Sprintf("%#v", raw), `\r\n`, `\n`)
	}
	return into
}

func TestRandomChangesKeepAllElse(t *testing.T) {
	note := regexp.MustCompile(`# note\d+\b`)
	for seed := range uint64(1500) {
		a := author{Rand: rand.New(rand.NewPCG(seed, 1))}
		text := a.file()
		for range 6 {
			change := Set(a.value(), a.key()...)
			if all := outlineOf(text).statements; len(all) > 0 && a.IntN(3) > 0 {
				key := all[a.IntN(len(all))].key
				change = Set(change.value, append(key[:1+a.IntN(len(key))], change.key[:a.IntN(2)]...)...)
			}
			after, err := change.apply(text)
			fail := func(problem any) {
				t.Helper()
				t.Fatalf("seed %d: %v\nchange: %q = %#v\nbefore:\n%s\nafter:\n%s", seed, problem, change.key, change.value.raw, text, after)
			}
			read := func(text string) map[string]string {
				var root map[string]any
				if err := toml.Unmarshal([]byte(text), &root); err != nil {
					fail(err)
				}
				return leaves(map[string]string{}, "", root)
			}
			want, path, blocked := read(text), "", false
			for _, name := range change.key {
				blocked = blocked || want[path] != ""
				path += fmt.Sprintf("%q/", name)
			}
			if blocked != (err != nil) {
				fail(err)
			} else if blocked {
				continue
			}
			maps.DeleteFunc(want, func(key, _ string) bool { return strings.HasPrefix(key, path) })
			if !maps.Equal(read(after), leaves(want, path, change.value.raw)) {
				fail("the values differ")
			}
			if len(note.FindAllString(after, -1)) != len(note.FindAllString(text, -1)) {
				fail("a comment was lost or doubled")
			}
			if strings.Contains(after, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
				fail("the line endings are mixed")
			}
			text = after
		}
	}
}
