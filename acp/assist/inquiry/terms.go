package inquiry

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"battlelab/redact"
	"battlelab/store/lazy"
)

// mostTerms bounds the searches for one question.
const mostTerms = 12

// topic is what a question is about.
type topic struct {
	// terms are in lower case, and hold no white space.
	terms []string
	// since and until are zero unless the question names a time.
	since, until time.Time
}

// periods count local days back from tomorrow. "Last week" is taken widely, as people mean two things by it.
var periods = []struct {
	words        func() *regexp.Regexp
	since, until int
}{
	{lazy.Regexp(`\b(today|this (morning|afternoon|evening))\b`), 1, 0},
	{lazy.Regexp(`\byesterday\b`), 2, 1},
	{lazy.Regexp(`\blast night\b`), 2, 0},
	{lazy.Regexp(`\b((this|past) week|recently|lately)\b`), 7, 0},
	{lazy.Regexp(`\blast week\b`), 14, 0},
	{lazy.Regexp(`\b(this|past) month\b`), 31, 0},
	{lazy.Regexp(`\blast month\b`), 62, 0},
}

// filler is the words that a question is made of, whatever it is about. Other languages' are so common that they weigh little.
var filler = strings.Fields(`a about after again ago all also am an and any anything are as ask asked at be because been before being but by
	can could did do does doing done ever find for from get go going got had happen happened has have he her his how i if in into is it its
	just know last me mention mentioned my no not of on one or our out please remember remind said say she should show so some something
	talk talked talking tell than that the their them then there these they thing things this those time to told up us was we were
	what when where whether which while who why will with work worked working would you your
	agent agents chat conversation conversations discuss discussed project projects session sessions
	didn't doesn't don't i'd i'm i've isn't wasn't we'd we're we've`)

const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー`

var (
	unspacedRun = lazy.Regexp(`[` + unspaced + `]+`)
	// A word keeps the marks inside a path, an identifier or a version.
	wordShape = lazy.Regexp(`[\pL\pN\pM]+(?:[-_./:'@]+[\pL\pN\pM]+)*(?:\+\+|#)?`)
	// unspacedFiller cuts a run at the words that only ask.
	unspacedFiller = lazy.Regexp(`为什么|什么时候|什么|怎么|哪个|哪里|会话|我们|[我的了吗呢是在]|ですか|ましたか|[のはをがにで]`)
)

func parse(question string, now time.Time) (t topic) {
	question = strings.NewReplacer(redact.Placeholder, " ", "’", "'").Replace(strings.ToLower(question))
	year, month, day := now.Date()
	since, until := 0, 1
	for _, p := range periods {
		if p.words().MatchString(question) {
			since, until, question = max(since, p.since), min(until, p.until), p.words().ReplaceAllString(question, " ")
			t.since = time.Date(year, month, day+1-since, 0, 0, 0, 0, now.Location())
			t.until = time.Date(year, month, day+1-until, 0, 0, 0, 0, now.Location())
		}
	}
	add := func(term string) {
		if !slices.Contains(t.terms, term) {
			t.terms = append(t.terms, term)
		}
	}
	for _, word := range wordShape().FindAllString(unspacedRun().ReplaceAllString(question, " "), -1) {
		if word = strings.TrimSuffix(word, "'s"); utf8.RuneCountInString(word) > 1 && !slices.Contains(filler, word) {
			add(stem(word))
		}
	}
	// Text without spaces is searched for in pairs of characters.
	for _, run := range unspacedRun().FindAllString(unspacedFiller().ReplaceAllString(question, " "), -1) {
		characters := []rune(run)
		for i := range max(len(characters)-1, 1) {
			add(string(characters[i:min(i+2, len(characters))]))
		}
	}
	if len(t.terms) > mostTerms {
		slices.SortStableFunc(t.terms, func(a, b string) int { return len(b) - len(a) })
		t.terms = t.terms[:mostTerms]
	}
	return t
}

// stem drops an English ending. What is left need not be a word, since a term matches any part of one.
func stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) || strings.HasSuffix(word, "ss") {
		return word
	}
	for _, ending := range []string{"ions", "ion", "ing", "ies", "ied", "ed", "es", "s", "e", "y"} {
		root, cut := strings.CutSuffix(word, ending)
		verb := ending == "ing" || ending == "ed"
		if n := len(root); cut && verb && n > 3 && root[n-1] == root[n-2] && !strings.ContainsRune("lsd", rune(root[n-1])) {
			return root[:n-1]
		} else if cut && (n > 3 || n == 3 && (verb || ending == "s")) {
			return root
		}
	}
	return word
}

// index is where a term first stands in a text in lower case, or -1. A very short one must begin a word: "ci" is not in "decide".
func index(lower, term string) int {
	short := len(term) <= 3 && term[0] < utf8.RuneSelf
	for from := 0; ; {
		at := strings.Index(lower[from:], term)
		if at < 0 {
			return -1
		}
		at += from
		if before, _ := utf8.DecodeLastRuneInString(lower[:at]); !short || !unicode.Is(unicode.Latin, before) {
			return at
		}
		from = at + 1
	}
}
