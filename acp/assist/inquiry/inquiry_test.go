package inquiry

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/store"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

type scene struct {
	*endpoint.Home
	t testing.TB
}

func newScene(t testing.TB) scene {
	s := scene{endpoint.NewHome(t, `folder_exclusions = ["~/private"]`), t}
	s.Says(`{"answer": "So it was."}`)
	return s
}

func (s scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// talk has the user and the agent take turns.
func talk(texts ...string) (entries []transcript.Entry) {
	for i, text := range texts {
		entries = append(entries, transcript.Entry{Kind: []transcript.Kind{transcript.KindUser, transcript.KindAgent}[i%2], Text: text})
	}
	return entries
}

func (s scene) add(id, project, title string, daysAgo int, entries ...transcript.Entry) {
	s.t.Helper()
	at, dir := time.Now().AddDate(0, 0, -daysAgo), filepath.Join(s.Sessions.Paths.Home, project)
	changes := make([]registry.Change, len(entries))
	for seq, entry := range entries {
		entry.Seq, entry.At = seq, at
		changes[seq].Entry = entry
	}
	workspace := registry.Workspace{Dir: dir, Project: dir, Harness: "claude"}
	s.must(s.Sessions.Registry().Save(registry.Session{ID: id, Title: title, Created: at, Active: at, Workspace: workspace}, changes))
}

func (s scene) ask(question string) Answer {
	s.t.Helper()
	answer, err := Ask(s.t.Context(), s.Assistant, question, registry.Filter{})
	s.must(err)
	return answer
}

// sent is what the model was last offered.
func (s scene) sent() []offer {
	s.t.Helper()
	var in input
	calls := s.Calls()
	s.must(json.Unmarshal([]byte(calls[len(calls)-1].Input), &in))
	return in.Sessions
}

func TestAQuestionBecomesTerms(t *testing.T) {
	now := time.Date(2026, 3, 10, 15, 0, 0, 0, time.UTC)
	for question, want := range map[string]string{
		"Why did the checkout's totals get rounded?":     "checkout total round",
		"Where was I running migrations for libraries":   "run migrat librar",
		`who touched cart/total.go, "parse_url" or C++?`: "touch cart/total.go parse_url c++",
		"where did I use [secret] in CI":                 "use ci",
		"为什么结账金额错了":                                      "结账 账金 金额 额错",
		"what did I do yesterday?":                       "09 to 10",
		"cache bugs, today or yesterday":                 "cach bug 09 to 11",
		"what was it?":                                   "",
	} {
		about := parse(question, now)
		got := about.terms
		if !about.since.IsZero() {
			got = append(got, about.since.Format("02"), "to", about.until.Format("02"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}

func TestTheLikeliestSessionIsOfferedFirst(t *testing.T) {
	s := newScene(t)
	s.add("rounding", "shop", "Checkout", 400, talk("The total is off by a cent", "It was rounded twice.")...)
	s.add("common", "shop", "Long ago", 300, talk("The test of the build hangs")...)
	s.add("titled", "shop", "Kubernetes upgrade", 200, talk("Go ahead", "Done.")...)
	s.add("blog", "gazette", "Theme", 100, talk("Make it darker")...)
	s.add("pipeline", "shop", "Red", 90, talk("CI is red")...)
	s.add("chinese", "shop", "Other", 80, talk("结账金额不对")...)
	s.add("yesterday", "shop", "Logo", 1, talk("Draw a total logo")...)
	for i := range 2 * (mostPerSearch + 5) {
		s.add(fmt.Sprint("noise", i), "shop", "Noise", 0, talk([]string{"Decide on a test", "Build the total"}[i%2])...)
	}
	for question, want := range map[string]string{
		"why was the total rounding wrong, by the way?": "rounding",
		"which test was about the build?":               "common",
		"how did kubernetes go":                         "titled",
		"what did we do in gazette?":                    "blog",
		"what about CI?":                                "pipeline",
		"为什么结账金额错了":                                     "chinese",
		"what did I do yesterday?":                      "yesterday",
		"the total, yesterday":                          "yesterday",
		"what was off by a cent last week?":             "rounding",
	} {
		before := len(s.Calls())
		s.ask(question)
		if sent := s.sent(); sent[0].ID != want || len(sent[0].Excerpts) == 0 || len(sent) > mostOffered || len(s.Calls()) != before+1 {
			t.Errorf("%s: want %s first, in one call; got %+v", question, want, sent)
		}
	}
}

func TestNothingPrivateIsSentAndItCrowdsNothingOut(t *testing.T) {
	const secret, password = "plum-tree-harbour", "postgres://bob:hunter2x@db/shop"
	s := newScene(t)
	padding := strings.Repeat("and so on ", 200)
	s.add("open", "shop", "Deploy with "+secret, 9, append(talk("How do I deploy? "+secret, "Use the blue script."),
		transcript.Entry{Kind: transcript.KindThought, Text: "deploy THOUGHT"},
		transcript.Entry{Kind: transcript.KindTool, Text: "deploy OUTPUT", Tool: &transcript.Tool{}},
		transcript.Entry{Kind: transcript.KindUser, Author: transcript.ByHandoff, Text: "deploy BRIEF"})...)
	s.add("far", "shop", "Far", 9, talk("Hello", "deploy FAR "+padding+password)...)
	s.add("cut", "shop", "deploy postgres://bob:hunter2…", 9, talk("deploy "+password, "The deploy went well.")...)
	s.add("title", "shop", "deploy "+password, 9, talk("deploy it")...)
	for shift := range len(secret) {
		s.add(fmt.Sprint("edge", shift), "shop", "Edge", 9, talk(fmt.Sprintf("edge%02d%s%s", shift, strings.Repeat("é", longestExcerpt-7-shift), secret))...)
	}
	for i := range mostPerSearch + 1 {
		s.add(fmt.Sprint("excluded", i), "private/app", "deploy EXCLUDED", 0, talk("deploy EXCLUDED")...)
		s.add(fmt.Sprint("archived", i), "shop", "deploy ARCHIVED", 0, talk("deploy ARCHIVED")...)
		s.must(s.Sessions.Registry().SetArchived(fmt.Sprint("archived", i), true))
	}
	s.add("theirs", "hidden", "Theirs", 0, talk("deploy PREFS")...)
	s.must(store.WriteFile(s.Sessions.Paths.Prefs, []byte(`{"folder_exclusions": ["~/hidden"]}`)))
	s.StoreSecret("phrase", secret)

	if answer := s.ask("how did I deploy with " + secret); answer.LeftOut != 3 {
		t.Errorf("left out: %d", answer.LeftOut)
	}
	s.ask("edge08 edge10 edge12")
	if answer := s.ask("what did I do today?"); answer.Offered != 0 {
		t.Errorf("%+v", answer)
	}
	received := s.Received()
	for _, text := range []string{"Use the blue script.", "The deploy went well.", "Deploy with [secret]", "edge10"} {
		if !strings.Contains(received, text) {
			t.Errorf("%q was not sent", text)
		}
	}
	for _, text := range []string{"plum", "hunter2", "FAR", "THOUGHT", "OUTPUT", "BRIEF", "EXCLUDED", "excluded0", "ARCHIVED", "archived0", "PREFS", s.Sessions.Paths.Home} {
		if strings.Contains(received, text) {
			t.Errorf("%q was sent", text)
		}
	}
}

func TestSomeQuestionsMakeNoCall(t *testing.T) {
	s := newScene(t)
	if answer := s.ask("how did I deploy?"); !strings.HasPrefix(answer.Text, "Nothing matches") {
		t.Errorf("with nothing stored: %+v", answer)
	}
	s.add("a", "shop", "Deploy", 0, talk("deploy it")...)
	for _, question := range []string{"where is kubernetes?", "what was it?", `"`} {
		if answer := s.ask(question); !strings.HasPrefix(answer.Text, "Nothing matches") {
			t.Errorf("%s: %+v", question, answer)
		}
	}
	refused := func(question, want string) {
		t.Helper()
		if _, err := Ask(t.Context(), s.Assistant, question, registry.Filter{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", question, err, want)
		}
	}
	refused(" ", "empty")
	refused(strings.Repeat("deploy ", 200), "shorten")
	refused("did I deploy to postgres://bob:hunter2x@db/shop?", "credential")
	s.must(store.WriteFile(s.Sessions.Paths.Prefs, []byte("{")))
	refused("deploy", "not known")
	if calls := s.Calls(); len(calls) > 0 {
		t.Errorf("%+v", calls)
	}
}

func TestLinksGoOnlyToSessionsThatWereOffered(t *testing.T) {
	s := newScene(t)
	s.add("offered22222", "shop", "Checkout", 0, talk("Hello", "Hello", "Mend the rounding", "Done in abcdef234567.")...)
	s.add("neverofferd", "shop", "Other", 0, talk("Something else")...)
	s.add("unofferedaaa", "private", "Private", 0, talk("rounding")...)
	s.Says(`{"answer": "offered22222, unofferedaaa, madeup777777, inventedbbbb: dependencies in abcdef234567.", "sessions": [
		{"id": "unofferedaaa"}, {"id": "inventedbbbb"}, {"id": "neverofferd"},
		{"id": "offered22222", "seq": 3, "why": "like unofferedaaa"}, {"id": "offered22222"}]}`)
	answer := s.ask("rounding?")
	if want := "offered22222, " + strings.Repeat("[unknown session], ", 2) + "[unknown session]: dependencies in abcdef234567."; answer.Text != want {
		t.Errorf("got %q", answer.Text)
	}
	if l := answer.Links; len(l) != 1 || l[0].Status.ID != "offered22222" || l[0].Seq != 3 || l[0].Why != "like [unknown session]" {
		t.Errorf("%+v", l)
	}
	s.Says(`{"answer": "There.", "sessions": [{"id": "offered22222", "seq": 99}]}`)
	if link := s.ask("rounding?").Links[0]; link.Seq != 2 || link.Snippet.Match != "round" {
		t.Errorf("%+v", link)
	}
	s.Says(`{"sessions": [{"id": "offered22222"}]}`)
	if _, err := Ask(t.Context(), s.Assistant, "rounding?", registry.Filter{}); err == nil || errors.Is(err, ErrCredential) {
		t.Errorf("a reply with no answer: %v", err)
	}
}

func TestExcerptsAreBoundedAndHoldTheHit(t *testing.T) {
	s := newScene(t)
	padding := strings.Repeat("İ and so on ", 500)
	s.add("long", "shop", "Long", 0, talk(slices.Repeat([]string{padding + "the ROUNDING is off " + padding}, 30)...)...)
	s.ask("rounding")
	excerpts := s.sent()[0].Excerpts
	if len(excerpts) != 2*mostExchanges {
		t.Errorf("%d excerpts", len(excerpts))
	}
	for _, e := range excerpts {
		if len([]rune(e.Text)) > longestExcerpt+2 || !strings.Contains(e.Text, "the ROUNDING is off") {
			t.Errorf("%+v", e)
		}
	}
}

func BenchmarkAskAMillionMessages(b *testing.B) {
	s, random := newScene(b), rand.New(rand.NewPCG(1, 2))
	words := make([]string, 50_000)
	for i := range words {
		for range 5 + random.IntN(4) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	zipf := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	for i := range 2000 {
		texts := make([]string, 500)
		for seq := range texts {
			message := make([]string, 5+random.IntN(31))
			for at := range message {
				message[at] = words[zipf.Uint64()]
			}
			texts[seq] = strings.Join(message, " ")
		}
		s.add(fmt.Sprint("s", i), fmt.Sprint("project", i%40), "Title", 2000-i, talk(texts...)...)
	}
	for name, ranks := range map[string][]int{
		"absent": nil, "one rare": {40_000}, "three common": {1, 5, 20}, "four mixed": {10, 300, 2000, 30_000},
		"twelve mixed": {1, 10, 50, 100, 300, 500, 1000, 2000, 3000, 5000, 10_000, 30_000},
	} {
		question := "what did we do about"
		for _, rank := range ranks {
			question += " " + words[rank]
		}
		if ranks == nil {
			question += " kubernetes"
		}
		b.Run(name, func(b *testing.B) {
			var answer Answer
			for b.Loop() {
				answer = s.ask(question)
			}
			b.ReportMetric(float64(answer.Offered), "offered")
		})
	}
}

func TestACredentialThatTheAgentRepeatsBareIsNotSent(t *testing.T) {
	s := newScene(t)
	s.add("a", "shop", "", 1, talk("log in with admin / hunter2", "The dashboard took hunter2.")...)
	s.ask("what about the dashboard?")
	if got := s.Received(); strings.Contains(got, "hunter2") || !strings.Contains(got, "The dashboard took [secret].") {
		t.Errorf("sent %s", got)
	}
}
