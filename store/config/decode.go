package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// decode hands the parsed text to read, and returns the first mistake in the file.
// The library could fill the structs itself, but would describe mistakes in terms of Go types.
func decode(text string, src source, read func(value)) error {
	var root map[string]any
	if err := toml.Unmarshal([]byte(text), &root); err != nil {
		return syntaxMistake(text, src.path, err)
	}
	d := decoder{source: src}
	read(value{decoder: &d, raw: root})
	if len(d.mistakes) == 0 {
		return nil
	}
	return slices.MinFunc(d.mistakes, func(a, b *Mistake) int { return cmp.Compare(a.Line, b.Line) })
}

func syntaxMistake(text, path string, err error) *Mistake {
	m := &Mistake{Path: path, Err: fmt.Errorf("not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))}
	if positioned, ok := errors.AsType[*toml.DecodeError](err); ok {
		m.Line, _ = positioned.Position()
		m.Key = keyOn(text, m.Line)
	}
	return m
}

type decoder struct {
	source   source
	mistakes []*Mistake
}

// A value is what the file gives for one key. Mistakes never quote it, since it may be a credential.
type value struct {
	*decoder
	key string
	raw any
}

// fields says how to read each key that a table may have.
type fields map[string]func(value)

func (v value) fail(problem string) {
	v.mistakes = append(v.mistakes, v.source.mistake(v.key, errors.New(problem)))
}

func (v value) check(err error) {
	if err != nil {
		v.fail(err.Error())
	}
}

func (v value) isTable() bool {
	_, ok := v.raw.(map[string]any)
	return ok
}

func (v value) each(read func(name string, v value)) {
	table, ok := v.raw.(map[string]any)
	if !ok {
		v.fail(fmt.Sprintf("must be a table, written [%s] with its keys below", v.key))
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		read(name, value{decoder: v.decoder, key: join(v.key, name), raw: table[name]})
	}
}

// fields reads a table with a fixed set of keys, and reports whether it held no mistake.
func (v value) fields(known fields) (sound bool) {
	before := len(v.mistakes)
	v.each(func(name string, v value) {
		if read, ok := known[name]; ok {
			read(v)
		} else {
			v.fail("unknown key; the keys here are " + strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	})
	return len(v.mistakes) == before
}

func (v value) texts() ([]string, bool) {
	items, ok := v.raw.([]any)
	texts := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		texts[i], ok = items[i].(string)
	}
	return texts, ok
}

func (v value) oneOrMore() []string {
	texts, ok := v.texts()
	if one, isText := v.raw.(string); isText {
		texts, ok = []string{one}, true
	}
	if !ok || slices.Contains(texts, "") {
		v.fail(`must be a key in quotes or a list of them, such as ["enter", "ctrl+s"]; [] gives it none`)
	}
	return texts
}

func text(into *string) func(value) {
	return func(v value) {
		var ok bool
		if *into, ok = v.raw.(string); !ok {
			v.fail("must be text in quotes")
		}
	}
}

// checked reads a text that, unless it is empty, must pass a check.
func checked(into *string, check func(string) error) func(value) {
	return func(v value) {
		text(into)(v)
		if err := check(*into); err != nil && *into != "" {
			v.fail(err.Error())
		}
	}
}

func flag(into *bool) func(value) {
	return func(v value) {
		var ok bool
		if *into, ok = v.raw.(bool); !ok {
			v.fail("must be true or false, without quotes")
		}
	}
}

func oneOf(into *string, choices ...string) func(value) {
	return func(v value) {
		if *into, _ = v.raw.(string); !slices.Contains(choices, *into) {
			v.fail(`must be one of "` + strings.Join(choices, `", "`) + `"`)
		}
	}
}

func count(into *int) func(value) {
	return func(v value) {
		n, ok := v.raw.(int64)
		if !ok || n < 0 || n > math.MaxInt32 {
			v.fail("must be a whole number, 0 or more, without quotes")
			return
		}
		*into = int(n)
	}
}

func list(into *[]string) func(value) {
	return func(v value) {
		var ok bool
		if *into, ok = v.texts(); !ok {
			v.fail(`must be a list of texts in quotes, such as ["one", "two"]`)
		}
	}
}

func command(into *[]string) func(value) {
	const example = `a program and its arguments, such as ["my-agent", "--flag"]`
	return func(v value) {
		words, ok := v.texts()
		switch {
		case !ok:
			v.fail("must be a list of " + example)
		case len(words) == 0 || strings.TrimSpace(words[0]) == "":
			v.fail("the command is empty; give " + example)
		}
		*into = words
	}
}

func environment(into *map[string]string) func(value) {
	return func(v value) {
		*into = map[string]string{}
		v.each(func(name string, v value) {
			v.check(checkVariable(name))
			var setting string
			text(&setting)(v)
			(*into)[name] = setting
		})
	}
}

// named reads tables whose names the user chooses, such as [loadout.careful].
func named[T any](into *map[string]T, read func(*T, value)) func(value) {
	return func(table value) {
		*into = map[string]T{}
		table.each(func(name string, v value) {
			if name == "" || !v.isTable() {
				v.fail(fmt.Sprintf("belongs in a table with a name, written [%s.NAME]", table.key))
				return
			}
			var item T
			read(&item, v)
			(*into)[name] = item
		})
	}
}
