package suggest

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist/typed"
	"battlelab/store"
	"battlelab/store/library"
)

const storedSecret = "quiet-walrus-42"

type scene struct {
	*endpoint.Home
	*Suggester
	t *testing.T
}

// newScene has a secret, and a template whose description holds a credential.
func newScene(t *testing.T) scene {
	home := endpoint.NewHome(t, "")
	s := scene{home, New(home.Assistant), t}
	s.StoreSecret("deploy_token", storedSecret)
	_, err := s.library.SaveTemplate(library.Template{Name: "Ship", Description: "with PGPASSWORD=hunter2hunter2", Body: "Ship the kraken"})
	s.must(err)
	return s
}

func (s scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func (s scene) prepared() *Plan {
	p, err := s.plan(typed.Gathered{Messages: messagesOf(`Use ` + storedSecret + ` on {"text":"x"}`), Withheld: 2})
	s.must(err)
	return p
}

func (s scene) analysed(suggestions string) Result {
	s.Says(`{"suggestions": [` + suggestions + `]}`)
	p := s.prepared()
	s.must(s.Consent(p))
	result, err := s.Analyse(s.t.Context(), p)
	s.must(err)
	return result
}

func TestWhatIsSentIsThePreviewAndOnlyWithConsent(t *testing.T) {
	s := newScene(t)
	s.Says(`{"suggestions": []}`)
	p := s.prepared()
	if _, err := s.Analyse(t.Context(), p); !errors.Is(err, ErrNoConsent) || len(s.Calls()) > 0 {
		t.Fatal(err, s.Calls())
	}
	s.must(s.Consent(p))
	result, err := s.Analyse(t.Context(), p)
	s.must(err)
	call := s.Calls()[0]
	equal(t, call.Input, `{"messages":[{"text":"Use [secret] on {\"text\":\"x\"}","count":1,"sessions":1}],`+
		`"existing_templates":[{"name":"Ship","description":""}],"existing_variables":["deploy_token"]}`)
	equal(t, call.Instructions+call.Input, p.Question.Instructions+strings.ReplaceAll(p.Input(), "\n", ""))
	equal(t, result.Stats.Withheld, 3)
	equal(t, s.prepared().NeedsConsent, false)

	other := endpoint.Start(t)
	s.Configure(other.Settings())
	if _, err := s.Analyse(t.Context(), p); !errors.Is(err, ErrChanged) || len(other.Calls()) > 0 {
		t.Fatal(err, other.Calls())
	}
	equal(t, s.prepared().NeedsConsent, true)
}

func TestTheReplyIsCheckedLikeTypedInput(t *testing.T) {
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	s := newScene(t)
	for reply, want := range map[string]string{
		`{"kind": "template", "name": " Go ", "body": "Do {{a}}", "fields": [{"name": "b"}], "id": "mine"}`: "Go|Do {{a}}|[{a a }]|false",
		`{"kind": "template", "name": "Log in", "body": "Use password={{password}} here"}`:                  "Log in|Use password={{password}} here|[{password password }]|false",
		`{"kind": "variable", "name": "docs", "value": "https://docs.test"}`:                                "docs|https://docs.test|[]|false",
		`{"kind": "variable", "name": "db_password", "value": "hunter2", "reason": "It is hunter2"}`:        "db_password||[]|true",
		`{"kind": "variable", "name": "gh", "value": "` + token + `"}`:                                      "gh||[]|true",

		`{"kind": "template", "name": "ship", "body": "Other"}`:                                                       "",
		`{"kind": "template", "name": "Other", "body": "ship  the kraken"}`:                                           "",
		`{"kind": "template", "name": "A", "body": " "}`:                                                              "",
		`{"kind": "template", "name": "A", "body": "{{Bad}}", "fields": [{"name": "Bad"}]}`:                           "",
		`{"kind": "template", "name": "A", "body": "Use ` + storedSecret + `"}`:                                       "",
		`{"kind": "template", "name": "A", "body": "Use ` + token + `"}`:                                              "",
		`{"kind": "template", "name": "A", "body": "B", "reason": "` + token + `"}`:                                   "",
		`{"kind": "template", "name": "A", "body": "PGPASSWORD={{a}}", "fields": [{"name":"a","default":"hunter2"}]}`: "",
		`{"kind": "variable", "name": "deploy_token", "secret": true}`:                                                "",
		`{"kind": "variable", "name": "word", "value": "` + storedSecret + `"}`:                                       "",
		`{"kind": "variable", "name": "Not a name", "value": "x"}`:                                                    "",
		`{"kind": "kit", "name": "a"}`:                                                                                "",
		`{"name": 3}`:                                                                                                 "",
	} {
		result, got := s.analysed(reply), ""
		for _, kept := range result.Suggestions {
			got += fmt.Sprintf("%s|%s|%v|%v", kept.Name, kept.Body+kept.Value, kept.Fields, kept.Secret)
		}
		if got != want || result.Dropped+len(result.Suggestions) != 1 {
			t.Errorf("%s gave %q and dropped %d", reply, got, result.Dropped)
		}
		stored, err := os.ReadFile(s.Sessions.Paths.Suggestions)
		s.must(err)
		for _, private := range []string{token, storedSecret, "hunter2"} {
			equal(t, strings.Contains(string(stored), private), false)
		}
	}
}

func TestADismissalHoldsForOtherWordsAndWithoutTheSharedFile(t *testing.T) {
	s := newScene(t)
	first := s.analysed(`{"kind": "template", "name": "tidy", "body": "One"}, {"kind": "template", "name": "There", "body": "Two"}`)
	s.must(errors.Join(s.Dismiss(first.Suggestions[0]), s.library.DismissSuggestion(first.Suggestions[1].ID)))
	for range 2 {
		again := s.analysed(`{"kind": "template", "name": "Tidy", "body": "1"}, {"kind": "template", "name": "There", "body": "2"}, {"kind": "variable", "name": "tidy", "value": "3"}`)
		if len(again.Suggestions) != 1 || again.Suggestions[0].Value != "3" {
			t.Fatal(again.Suggestions)
		}
		s.must(os.Remove(s.Sessions.Paths.Suggestions))
	}
}

func TestAFailureKeepsTheLastResult(t *testing.T) {
	s := newScene(t)
	s.analysed(`{"kind": "template", "name": "Tidy", "body": "One"}`)
	for _, fail := range []func(){
		func() { s.Says("Sorry, no.") },
		func() { s.Says(`{"suggestions": [{"kind"`) },
		func() {
			s.Handle(func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) { w.WriteHeader(http.StatusUnauthorized) })
		},
	} {
		fail()
		_, failure := s.Analyse(t.Context(), s.prepared())
		last, err := s.Last()
		if failure == nil || err != nil || len(last.Suggestions) != 1 {
			t.Fatal(failure, err, last.Suggestions)
		}
	}
	p, calls := s.prepared(), len(s.Calls())
	s.must(store.WriteFile(s.Sessions.Paths.Suggestions, []byte(`{"version": 2}`)))
	if _, err := s.Analyse(t.Context(), p); err == nil || len(s.Calls()) > calls {
		t.Fatal("a call was made whose result could not be kept:", err)
	}
}

func TestWriteSendsOnlyNamesAndUsesTheLibrary(t *testing.T) {
	s := newScene(t)
	for _, refused := range []string{" ", strings.Repeat("a ", MaxRequest), "connect with PGPASSWORD=hunter2hunter2"} {
		if _, err := s.Write(t.Context(), refused); err == nil || len(s.Calls()) > 0 {
			t.Fatalf("%.20q was sent: %v", refused, err)
		}
	}
	s.Says(`{"name": "Deploy", "description": "Ships", "body": "{{deploy_token}} {{otp}} {{env}} {{extra}}",
		"fields": [{"name": "otp", "secret": true, "default": "123456"}, {"name": "env", "label": "Where", "default": "staging"}]}`)
	draft, err := s.Write(t.Context(), "deploying")
	s.must(err)
	equal(t, s.Calls()[0].Input, `{"request":"deploying","existing_templates":["Ship"],"library_variables":["deploy_token"]}`)
	var fields []string
	for _, f := range draft.Fields {
		fields = append(fields, fmt.Sprint(f.Label, " ", f.Source, " ", f.Kind, " ", f.Default))
	}
	equal(t, strings.Join(fields, ","), "otp template secret ,Where template text staging,deploy_token library secret ,extra template text ")
	_, err = s.library.SaveTemplate(draft)
	s.must(err)
}
