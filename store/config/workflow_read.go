package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"battlelab/store/library"
)

const defaultParallel = 4

func (w *Workflow) read(v value) {
	sound := v.fields(fields{
		"description": text(&w.Description),
		"parallel": func(v value) {
			if n, _ := v.raw.(int64); n < 1 {
				v.fail("must be a whole number, 1 or more, without quotes")
			}
			count(&w.Parallel)(v)
		},
		"input": w.readInputs,
		"phase": repeated(&w.Phases, "phase", (*Phase).read),
	})
	if sound && len(w.Phases) == 0 {
		v.fail("a workflow needs a phase; add [[phase]] with a name, and [[phase.member]] below it")
	} else if sound {
		w.link(v)
	}
}

func (w *Workflow) readInputs(table value) {
	var inputs map[string]Input
	named(&inputs, func(in *Input, v value) {
		in.Required = true
		v.fields(fields{"description": text(&in.Description), "default": func(v value) {
			in.Required = false
			text(&in.Default)(v)
		}})
	})(table)
	table.each(func(name string, v value) {
		v.check(library.CheckName(name))
		in := inputs[name]
		in.Name = name
		w.Inputs = append(w.Inputs, in)
	})
	line := func(in Input) int { return w.source.lines[join(table.key, in.Name)] }
	slices.SortStableFunc(w.Inputs, func(a, b Input) int { return cmp.Compare(line(a), line(b)) })
}

func (p *Phase) read(v value) {
	if v.fields(fields{"name": text(&p.Name), "member": repeated(&p.Members, "phase.member", (*Member).read)}) {
		if v.needs("name", p.Name); len(p.Members) == 0 {
			v.fail("a phase needs a member; add [[phase.member]] below it")
		}
	}
}

func (m *Member) read(v value) {
	var own bool
	m.key = v.key
	if v.fields(fields{
		"name":    checked(&m.Name, library.CheckName),
		"loadout": text(&m.Loadout),
		"prompt":  text(&m.Prompt),
		"worktree": func(v value) {
			switch given := v.raw.(type) {
			case bool:
				own = given
			case string:
				m.Worktree = given
			default:
				v.fail("must be true for one of its own, or an earlier member's name in quotes")
			}
		},
	}) {
		v.needs("name", m.Name)
		v.needs("loadout", m.Loadout)
		v.needs("prompt", m.Prompt)
	}
	if own {
		m.Worktree = m.Name
	}
}

func (v value) at(key string) value { return value{decoder: v.decoder, key: join(v.key, key)} }

func (v value) needs(key, given string) {
	if strings.TrimSpace(given) == "" {
		v.at(key).fail(fmt.Sprintf(`is missing or empty; add a line %s = "..."`, key))
	}
}

// link checks what members say of the inputs and of each other.
func (w *Workflow) link(root value) {
	var slots []string
	for _, in := range w.Inputs {
		slots = append(slots, in.Name)
	}
	taken, worktrees := slices.Clone(slots), map[string]string{}
	for _, phase := range w.Phases {
		for i := range phase.Members {
			m := &phase.Members[i]
			v := root.at(m.key)
			if slices.Contains(taken, m.Name) {
				v.at("name").fail("an input or another member has this name; choose another")
			}
			taken = append(taken, m.Name)
			w.linkLoadout(m.Loadout, v.at("loadout"))
			for _, slot := range library.Slots(m.Prompt) {
				if !slices.Contains(slots, slot) {
					v.at("prompt").fail(fmt.Sprintf("{{%s}} is neither an input nor a member of an earlier phase; the slots here are: %s",
						slot, cmp.Or(strings.Join(slots, ", "), "none")))
				}
			}
			if m.Worktree != "" && m.Worktree != m.Name {
				if m.Worktree = worktrees[m.Worktree]; m.Worktree == "" {
					v.at("worktree").fail("must be true, or name a member of an earlier phase that has a worktree")
				}
			}
		}
		for _, m := range phase.Members {
			slots, worktrees[m.Name] = append(slots, m.Name), m.Worktree
		}
	}
}

func (w *Workflow) linkLoadout(loadout string, v value) {
	for _, slot := range library.Slots(loadout) {
		if i := slices.IndexFunc(w.Inputs, func(in Input) bool { return in.Name == slot }); i < 0 {
			v.fail(fmt.Sprintf("{{%s}} is not an input; add [input.%[1]s]", slot))
		} else if loadout == "{{"+slot+"}}" {
			w.Inputs[i].Loadout = true
		}
	}
}

// repeated reads tables that are written [[header]]. Their keys count from 1, as in phase[2].name.
func repeated[T any](into *[]T, header string, read func(*T, value)) func(value) {
	return func(v value) {
		items, ok := v.raw.([]any)
		*into = make([]T, len(items))
		for i := 0; ok && i < len(items); i++ {
			item := value{decoder: v.decoder, key: numbered(v.key, i+1), raw: items[i]}
			if ok = item.isTable(); ok {
				read(&(*into)[i], item)
			}
		}
		if !ok {
			v.fail(fmt.Sprintf("must be written [[%s]], in double brackets, with its keys below", header))
		}
	}
}

func numbered(key string, n int) string { return fmt.Sprintf("%s[%d]", key, n) }

// locateNumbered is [locate] for a file with repeated tables.
func locateNumbered(text string) map[string]int {
	lines, seen := map[string]int{}, map[string]int{}
	statements := outlineOf(text).statements
	slices.SortStableFunc(statements, func(a, b *statement) int { return cmp.Compare(a.from, b.from) })
	line, offset := 1, 0
	for _, s := range statements {
		line, offset = line+strings.Count(text[offset:s.from], "\n"), s.from
		var key string
		for i, part := range s.key {
			key = join(key, part)
			lines[key] = cmp.Or(lines[key], line)
			if s.kind == unstable.ArrayTable && i == len(s.key)-1 {
				seen[key]++
			}
			if seen[key] > 0 {
				key = numbered(key, seen[key])
				lines[key] = cmp.Or(lines[key], line)
			}
		}
	}
	return lines
}
