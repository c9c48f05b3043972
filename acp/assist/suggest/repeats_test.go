package suggest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"battlelab/acp/assist/typed"
)

// messagesOf counts equal texts, as gathering does.
func messagesOf(texts ...string) (messages []typed.Message) {
	at := map[string]int{}
	for _, text := range texts {
		if _, seen := at[text]; !seen {
			at[text], messages = len(messages), append(messages, typed.Message{Text: text, Sessions: 1})
		}
		messages[at[text]].Count++
	}
	return messages
}

func each(form string, values ...string) (texts []string) {
	for _, value := range values {
		texts = append(texts, strings.ReplaceAll(form, "%", value))
	}
	return texts
}

func TestNearRepeatsBecomeTemplates(t *testing.T) {
	for _, c := range []struct{ texts, want []string }{
		{
			[]string{"Rebase feature/cart onto main and rerun the tests.", "please rebase fix-login onto main and rerun the tests", "Rebase search onto develop and rerun the tests."},
			[]string{"Rebase branch onto base = Rebase {{branch}} onto {{base}} and rerun the tests."},
		},
		{each("Review PR #% and list the missing tests", "12", "345", "6"), []string{"Review PR and list missing tests = Review PR #{{pr}} and list the missing tests"}},
		{
			each("Write tests for `%`, then run them.\nKeep % as it is.", "cart/total.go", "main.py"),
			[]string{"Write tests for file = Write tests for `{{file}}`, then run them.\nKeep {{file}} as it is."},
		},
		{each("Restart the % service and tail its logs", "cart", "auth", "search"), []string{"Restart service and tail its logs = Restart the {{service}} service and tail its logs"}},
		{each("Read % and sum it up briefly", "https://a.test/x?y=1", "https://b.test", "http://c.test/"), []string{"Read url and sum it up = Read {{url}} and sum it up briefly"}},
		{
			each("Find the root cause before you change anything, and add a failing test first: %", "the cart is empty after login", "totals round the wrong way", "it hangs"),
			[]string{"Find root cause before you change = Find the root cause before you change anything, and add a failing test first: {{details}}"},
		},
		{each("Deploy % using [secret] and watch it", "v1.2.0", "v1.3.0", "2.0"), []string{"Deploy version using secret = Deploy {{version}} using {{secret}} and watch it"}},
		{each("Run the linter and fix all it finds%", "", "", ""), []string{"Run linter and fix all = Run the linter and fix all it finds"}},
		{each("请检查 % 的测试是否通过", "a.go", "b.go", "c.go"), []string{"请检查 file 的测试是否通过 = 请检查 {{file}} 的测试是否通过"}},
		{
			[]string{"Is https://staging.shop.test up?", "Curl https://staging.shop.test.", "The cart on https://staging.shop.test shows a wrong total"},
			[]string{"staging_url = https://staging.shop.test"},
		},
		{
			each("Look at the failing job% and tell me why it fails", " on branch foo", " on branch bar-2", ""),
			[]string{"Look at failing job on branch = Look at the failing job on branch {{branch}} and tell me why it fails"},
		},
		{
			each("Here is the error:\n%\nFind the cause and fix it without changing the tests.", "TypeError: x is undefined", "panic: index out of range"),
			[]string{"Here is error = Here is the error:\n{{error}}\nFind the cause and fix it without changing the tests."},
		},
		{each("bump % and fix whatever breaks", "react to 19.1", "vite to 6.0.2", "zod to 4"), []string{"Bump package to version = bump {{package}} to {{version}} and fix whatever breaks"}},
		{each("yes, go ahead%", "", "", "", ""), nil},
		{[]string{"Why is the build so slow?", "Why is the cart empty after login?", "Why is the test flaky on macOS?", "Add a dark theme to the page"}, nil},
		{each("% "+strings.Repeat("word ", 300)+"…", "one", "two", "three"), nil},
	} {
		var got []string
		for _, draft := range findLocally(messagesOf(c.texts...)) {
			if err := draft.Normalise(); err != nil {
				t.Error(err)
			}
			got = append(got, draft.Name+" = "+draft.Body+draft.Value)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%.60q: %s", c.texts[0], diff)
		}
	}
}

func TestTheUsualValueIsTheDefault(t *testing.T) {
	drafts := findLocally(messagesOf(each("Run the smoke tests on % and report back", "staging", "staging", "staging", "prod")...))
	if got := fmt.Sprint(drafts[0].Count, drafts[0].Fields); got != "4 [{environment Environment staging}]" {
		t.Fatal(got)
	}
}

// The worst case is messages that share all their words, in no common order.
func BenchmarkFindLocally(b *testing.B) {
	for _, shuffled := range []int{4, 749} {
		random := rand.New(rand.NewPCG(1, 2))
		var texts []string
		for range 400 {
			words := strings.Split(strings.Repeat("bcdefghjklmnopqrstuvwxyz0123456789", 23)[:749], "")
			random.Shuffle(shuffled, func(i, j int) { words[i], words[j] = words[j], words[i] })
			texts = append(texts, fmt.Sprint(len(texts), " ", strings.Join(words[:747], " ")))
		}
		b.Run(fmt.Sprint("shuffled=", shuffled), func(b *testing.B) {
			for b.Loop() {
				findLocally(messagesOf(texts...))
			}
		})
	}
}
