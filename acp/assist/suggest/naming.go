package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"battlelab/acp/assist"
)

func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

const (
	// pleasantries open a message without saying what it is about.
	pleasantries = " please pls now then also just ok okay hey hi so can could would you thanks again "
	smallWords   = pleasantries + "a an the this that these it its is are be and or but of in on at to for from with into onto by as my our when if "
	// nouns name the value that stands beside them.
	nouns = " branch file folder directory package module function method class test issue ticket pr commit tag version release port host server " +
		"service endpoint table column database environment cluster namespace component page route repo project user command script error " +
		"language model feature flag job line library dependency crate image container migration password token "
)

func isSmall(token string) bool {
	return !isWord(token) || listed(smallWords, strings.ToLower(strings.TrimFunc(token, unicode.IsPunct)))
}

// shape is a kind of value that its form gives away.
type shape struct {
	name string
	form *regexp.Regexp
}

var shapes = sync.OnceValue(func() (all []shape) {
	for _, s := range [][2]string{
		{"url", `https?://\S+`},
		{"email", `[\w.+-]+@[\w-]+(\.[\w-]+)+`},
		{"date", `\d{4}-\d\d-\d\d`},
		{"number", `\d+`},
		{"version", `v?\d+(\.\d+)*(-[\w.]+)?`},
		{"ticket", `[A-Z][A-Z0-9]+-\d+`},
		{"commit", `[0-9a-f]{7,40}`},
		{"environment", `dev|development|test|qa|staging|prod|production`},
		{"branch", `main|master|develop|(origin|feat|feature|fix|bugfix|hotfix|chore|release)/[\w./-]+`},
		{"file", `[\w@~./-]*\w\.[A-Za-z]\w{0,4}(:\d+)?`},
		{"path", `[\w@~.-]*/[\w./-]*`},
	} {
		all = append(all, shape{s[0], regexp.MustCompile(`^(?:` + s[1] + `)$`)})
	}
	return all
})

// shapeOf names the first shape that all the values have, or is "".
func shapeOf(values ...string) string {
	for _, s := range shapes() {
		if !slices.ContainsFunc(values, func(value string) bool { return value != "" && !s.form.MatchString(value) }) {
			return s.name
		}
	}
	return ""
}

// follows names what usually comes after a word.
var follows = map[string]string{
	"rebase": "branch", "merge": "branch", "checkout": "branch", "onto": "base", "against": "base",
	"to": "target", "into": "target", "from": "source", "in": "place", "about": "topic", "explain": "topic", "why": "question",
	"run": "command", "install": "package", "upgrade": "package", "bump": "package", "rename": "name", "called": "name", "named": "name",
	"fix": "problem", "implement": "feature", "add": "feature", "deploy": "service", "restart": "service",
}

// fieldName goes by the words around a field, then by the form of its values. before has the nearest token first.
func fieldName(values, before []string, after string) string {
	previous := strings.ToLower(before[0])
	if !isWord(previous) || listed(" a an the ", previous) {
		previous = strings.ToLower(before[1])
	}
	after, shape := strings.ToLower(after), shapeOf(values...)
	phrase := slices.ContainsFunc(values, func(value string) bool { return len(strings.Fields(value)) > 3 })
	switch {
	case listed(nouns, previous) && shape != "url":
		return previous
	case listed(nouns, after) && !phrase:
		return after
	case shape == "branch" && follows[previous] == "base":
		return "base"
	case shape == "path" && follows[previous] == "branch":
		return "branch"
	case shape != "":
		return shape
	case phrase:
		return cmp.Or(follows[previous], "details")
	}
	return cmp.Or(follows[previous], "subject")
}

func labelOf(name string) string {
	if listed(" url pr ", name) {
		return strings.ToUpper(name)
	}
	return capitalised(strings.ReplaceAll(name, "_", " "))
}

func capitalised(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + text[len(string(first)):]
	}
	return text
}

// unique numbers a name that is taken, and takes the result.
func unique(name, separator string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + separator + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}

// title is the opening words of a body, with a field's name standing for its slot.
func title(body string) string {
	var words []string
	for word := range strings.FieldsSeq(body) {
		bare := strings.TrimFunc(strings.NewReplacer("{{", "", "}}", "").Replace(word), func(c rune) bool { return unicode.IsPunct(c) || c == '`' })
		lower := strings.ToLower(bare)
		repeats := len(words) > 0 && strings.EqualFold(words[len(words)-1], bare)
		if isWord(bare) && !repeats && !listed(" a an the ", lower) && (len(words) > 0 || !listed(pleasantries, lower)) && shapeOf(bare) != "url" {
			words = append(words, bare)
		}
		if len(words) == 6 || len(words) >= 2 && strings.ContainsAny(word[len(word)-1:], ".,:;!?") {
			break
		}
	}
	if i := slices.Index(words, "and"); i >= 3 {
		words = words[:i]
	}
	for len(words) > 1 && isSmall(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return capitalised(assist.Shorten(cmp.Or(strings.Join(words, " "), "Repeated message"), 60))
}
