package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"battlelab/store/lazy"
	"battlelab/store/library"
)

// Prompt is a file read as a template. Its {{slots}} are yet to be declared.
type Prompt struct {
	library.Template
	// Notes says what did not carry over.
	Notes []string
}

// ParsePrompt reads Markdown or text, with or without front matter. The path is only a clue to the dialect.
func ParsePrompt(text, path string, dialect Dialect) (Prompt, error) {
	const longestDescription = 300
	front, body, err := cutMatter(text)
	if err != nil {
		return Prompt{}, err
	}
	matter := splitMatter(front)
	fields, err := matter.fields()
	if err != nil {
		return Prompt{}, err
	}
	p := Prompt{Template: library.Template{
		Name:        cmp.Or(matter.line("name"), matter.line("title")),
		Description: shorten(matter.line("description"), longestDescription),
		Body:        strings.TrimSpace(body),
		Fields:      fieldsOf(fields),
	}}
	if p.Description != matter.line("description") {
		p.note("the description is cut to %d characters", longestDescription)
	}
	for _, tag := range matter.list("tags") {
		p.Tag(strings.Join(strings.Fields(strings.ToLower(strings.TrimPrefix(tag, "#"))), "-"))
	}
	// A longer body will be refused, so it is not worth parsing.
	if dialect != Plain && utf8.RuneCountInString(p.Body) <= library.MaxText {
		p.convert(newArguments(p.Body, dialect.resolve(path, matter), matter))
	}
	p.noteLosses(matter)
	return p, nil
}

// Tag adds the tags that the prompt lacks.
func (p *Prompt) Tag(tags ...string) {
	for _, tag := range tags {
		if !slices.Contains(p.Tags, tag) {
			p.Tags = append(p.Tags, tag)
		}
	}
}

func (p *Prompt) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// convert gives each argument a field of the template's own. It never takes a library variable
// that happens to have its name, as the agent would have asked for it.
func (p *Prompt) convert(a *arguments) {
	var body strings.Builder
	var kept []string
	names := map[argument]string{}
	done := 0
	for _, found := range a.found {
		if !a.has(found) {
			if a.dialect == Auto && a.mayBeNamed(found) && !slices.Contains(kept, "$"+found.word) {
				kept = append(kept, "$"+found.word)
			}
			continue
		}
		arg := a.of(found)
		if names[arg] == "" {
			names[arg] = p.declare(arg)
		}
		body.WriteString(p.Body[done:found.start] + "{{" + names[arg] + "}}")
		done = found.end
	}
	p.Body = body.String() + p.Body[done:]
	if len(kept) > 0 {
		p.note("kept as written, unless imported --as codex: %s", strings.Join(kept, ", "))
	}
}

func (p *Prompt) declare(arg argument) string {
	const longestLabel = 60
	name := arg.name
	taken := slices.ContainsFunc(p.Fields, func(f library.Field) bool { return f.Name == name })
	if name == "" || taken || strings.Contains(p.Body, "{{"+name+"}}") {
		name = arg.fallback
	}
	p.Fields = append(p.Fields, library.Field{Name: name, Label: shorten(arg.label, longestLabel), Required: true})
	return name
}

var shellDirective = lazy.Regexp("(?m)(?:^|\\s)!`[^`\n]+`|^```!")

func (p *Prompt) noteLosses(matter looseMatter) {
	read := []string{"name", "title", "description", "tags", "fields", "argument-hint", "arguments", "revision"}
	unread := slices.DeleteFunc(slices.Sorted(maps.Keys(matter)), func(key string) bool {
		return slices.Contains(read, key) || matter.line(key) == "[]"
	})
	if len(unread) > 0 {
		p.note("left out of its front matter: %s", strings.Join(unread, ", "))
	}
	if shellDirective().MatchString(p.Body) {
		p.note("its !`commands` are sent as text, not run")
	}
}

func shorten(s string, limit int) string {
	if characters := []rune(s); len(characters) > limit {
		return string(characters[:limit-1]) + "…"
	}
	return s
}
