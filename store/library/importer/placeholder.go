package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"battlelab/store/lazy"
)

const allArguments = "ARGUMENTS"

// placeholder is a $word that may stand for an argument.
type placeholder struct {
	start, end int
	word       string
	// position is the N of $N or $ARGUMENTS[N], or -1.
	position int
	place    place
}

// place is the kind of text around a placeholder.
type place int

const (
	inProse place = iota
	inCodeSpan
	inScript
)

var (
	// The first three forms are matched only to be passed over: $$, \$ and an amount.
	dollarWord = lazy.Regexp(`\$\$|\\\$|\$\d+[.,]\d|\$(?:ARGUMENTS\[(\d)\]|(\d)\b|([A-Za-z]\w*))`)
	hintedName = lazy.Regexp(`\b([A-Z][A-Z0-9_]*)=`)

	priceBefore = lazy.Regexp(`(?i)(?:\b(?:costs?|prices?d?|pays?|paid|charges?d?|spends?|spent|worth|budget|fee)\b[a-z: ]{0,16}|\bUS)$`)
	priceAfter  = lazy.Regexp(`(?i)^(?:(?:/| per | an? )(?:mo|month|year|yr|week|day|hour|user|seat|unit|item)\b| (?:million|billion|dollars?|USD)\b)`)
	shellLine   = lazy.Regexp(`^\s*(?:\$ |(?:echo|printf|sed|grep|cd|cp|mv|rm|local|export) |if \[|\w+=)`)
	ownDollars  = lazy.Regexp(`\b(?:[gm]?awk|sed|perl)\b[^']*'[^']*$`)
	environment = lazy.Regexp(`^(?:HOME|PATH|PWD|OLDPWD|SHELL|TMPDIR|EDITOR|TERM|IFS|RANDOM|(?:XDG|CODEX|CLAUDE)_\w+)$`)
)

// findPlaceholders leaves out prices, and what belongs to a program such as awk.
func findPlaceholders(body string) []placeholder {
	const reach = 200
	var found []placeholder
	places := findPlaces(body)
	for _, match := range dollarWord().FindAllStringSubmatchIndex(body, -1) {
		p := placeholder{start: match[0], end: match[1], position: -1, place: places[match[0]]}
		before := body[max(0, p.start-reach):p.start]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after := body[p.end:min(p.end+reach, len(body))]
		switch {
		case match[2] >= 0:
			p.word, p.position = allArguments, int(body[match[2]]-'0')
		case match[6] >= 0:
			p.word = body[match[6]:match[7]]
		case match[4] < 0, ownDollars().MatchString(before), priceBefore().MatchString(before), priceAfter().MatchString(after):
			continue
		default:
			p.position = int(body[match[4]] - '0')
		}
		if shellLine().MatchString(before) {
			p.place = inScript
		}
		found = append(found, p)
	}
	return found
}

// findPlaces gives the place of each byte.
func findPlaces(body string) []place {
	places := make([]place, len(body))
	mark := func(segment text.Segment, as place) {
		for i := segment.Start; i < segment.Stop; i++ {
			places[i] = as
		}
	}
	document := goldmark.DefaultParser().Parse(text.NewReader([]byte(body)))
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) { // the walker never fails
		switch node := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range node.Lines().Len() {
				mark(node.Lines().At(i), inScript)
			}
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				mark(node.Segment, inCodeSpan)
			}
		}
		return ast.WalkContinue, nil
	})
	return places
}

// arguments decides which placeholders are arguments, and what their fields are called.
type arguments struct {
	dialect Dialect
	hint    string
	// declared are the names that the front matter gives, and byPosition the labels of $N.
	declared, byPosition []string
	found                []placeholder
	positions            map[int]bool
	inProse              map[string]bool
	// first is the position of the first argument: Claude Code now counts from 0, and once did from 1, as Codex does.
	first int
}

var hintedArgument = lazy.Regexp(`\[([^\[\]]+)\]|<([^<>]+)>`)

func newArguments(body string, dialect Dialect, matter looseMatter) *arguments {
	a := &arguments{
		dialect: dialect, hint: matter.line("argument-hint"), declared: matter.list("arguments"),
		found: findPlaceholders(body), positions: map[int]bool{}, inProse: map[string]bool{}, first: 1,
	}
	a.byPosition = slices.Clone(a.declared)
	// With words between the brackets, as in "add [id]", they do not show positions.
	if len(a.declared) == 0 && strings.TrimSpace(hintedArgument().ReplaceAllString(a.hint, "")) == "" {
		for _, match := range hintedArgument().FindAllStringSubmatch(a.hint, -1) {
			a.byPosition = append(a.byPosition, match[1]+match[2])
		}
	}
	for _, p := range a.found {
		a.inProse[p.word] = a.inProse[p.word] || p.place == inProse
		if p.position >= 0 && (p.place == inProse || dialect != Auto || p.word == allArguments) {
			a.positions[p.position] = true
		}
		if p.word == allArguments && p.position >= 0 {
			a.first = 0
		}
	}
	if len(a.declared) > 0 || a.positions[0] && (dialect == Claude || dialect == Auto && a.positions[1]) {
		a.first = 0
	}
	for _, match := range hintedName().FindAllStringSubmatch(a.hint, -1) {
		a.declared = append(a.declared, match[1])
	}
	return a
}

func (a *arguments) has(p placeholder) bool {
	switch {
	case p.word == allArguments, slices.Contains(a.declared, p.word):
		return true
	case p.word != "":
		return a.dialect == Codex && a.mayBeNamed(p)
	case p.position < a.first, a.dialect == Auto && p.place == inScript:
		return false
	case p.position-a.first < len(a.byPosition):
		return true
	}
	// A $5 with no $4 is a price.
	for position := 1; position <= p.position; position++ {
		if !a.positions[position] {
			return false
		}
	}
	return true
}

func (a *arguments) mayBeNamed(p placeholder) bool {
	return p.word != "" && p.word == strings.ToUpper(p.word) && a.inProse[p.word] && !environment().MatchString(p.word)
}

// argument is what one or more placeholders stand for. Its fallback is a field name that no other has.
type argument struct{ name, label, fallback string }

func (a *arguments) of(p placeholder) argument {
	switch index := p.position - a.first; {
	case p.position < 0 && p.word == allArguments:
		return argument{name: "arguments", label: cmp.Or(a.hint, "Arguments"), fallback: "all_arguments"}
	case p.position < 0:
		return namedArgument(p.word)
	case index < len(a.byPosition) && slices.Contains(a.declared, a.byPosition[index]):
		return namedArgument(a.byPosition[index])
	case index < len(a.byPosition):
		return argument{name: fieldName(a.byPosition[index]), label: a.byPosition[index], fallback: "arg" + strconv.Itoa(p.position)}
	}
	return argument{label: fmt.Sprintf("Argument %d", p.position-a.first+1), fallback: "arg" + strconv.Itoa(p.position)}
}

func namedArgument(word string) argument {
	return argument{name: fieldName(word), label: word, fallback: fieldName("arg_" + word)}
}

var notInName = lazy.Regexp(`[^a-z0-9]+`)

// fieldName may return "".
func fieldName(label string) string {
	const longest = 32
	name := strings.TrimLeft(notInName().ReplaceAllString(strings.ToLower(label), "_"), "_0123456789")
	return strings.TrimRight(name[:min(len(name), longest)], "_")
}
