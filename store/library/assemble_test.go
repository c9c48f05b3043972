package library

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"battlelab/store/transcript"
)

type values = map[string]string

func TestAssembleTheFixtures(t *testing.T) {
	l := install(t, "templates-v3", "variables-v4")
	s := load(t, l)
	for _, tc := range []struct {
		id     string
		values values
		want   string
	}{
		{"review-a-change", values{"pr": "#42 {{focus}}"}, "Review #42 {{focus}} with a focus on correctness.\n\nLeave {{unknown}} as it is."},
		{"review-a-change", values{"pr": "1\r\n2", "focus": ""}, "Review 1\n2 with a focus on .\n\nLeave {{unknown}} as it is."},
		{"smoke-test", nil, "Against staging.example.test run:\ncd repo\nnpm test"},
		{"smoke-test", values{"test_cmd": "make"}, "Against staging.example.test run:\nmake"},
	} {
		template, err := s.Find(tc.id)
		must(t, err)
		got, err := s.Assemble(template, tc.values)
		must(t, err)
		if got.Text != tc.want || got.Template != tc.id {
			t.Errorf("got %+v, want the text %q", got, tc.want)
		}
	}

	const masked = "Deploy main to staging.example.test.\nToken: [secret: deploy_token]\nOne-time code: [secret: otp]\nMatch this layout:"
	got, problems := s.Preview(s.Templates[0], values{"otp": "12345678"})
	if got.Text != masked+" "+l.paths.Uploads+"/20251009-090000-layout.png" || got.Body() != masked || len(problems) != 0 {
		t.Errorf("got %+v with the problems %v", got, problems)
	}
}

func TestRefusalsNameTheField(t *testing.T) {
	s := load(t, install(t, "variables-v4"))
	for _, tc := range []struct {
		field  Field
		values values
		name   string
		want   error
	}{
		{Field{Name: "a"}, values{"b": "x"}, "b", ErrUnknownField},
		{Field{Name: "a", Required: true}, nil, "a", ErrRequired},
		{Field{Name: "a", Required: true, Default: "x"}, values{"a": " \n"}, "a", ErrRequired},
		{Field{Name: "gone", Source: FromLibrary}, values{"gone": "x"}, "gone", ErrNoVariable},
		{Field{Name: "db_password", Source: FromLibrary}, nil, "db_password", ErrNoVariable},
		{Field{Name: "ticket", Source: FromLibrary}, values{"ticket": "x"}, "ticket", ErrUnsetVariable},
		{Field{Name: "otp", Kind: KindSecret}, values{"otp": "1234567"}, "otp", ErrTypedSecret},
		{Field{Name: "otp", Kind: KindSecret}, values{"otp": "12345678 "}, "otp", ErrTypedSecret},
		{Field{Name: "otp", Kind: KindSecret}, nil, "otp", ErrRequired},
		{Field{Name: "db_password", Kind: KindSecret, Source: FromLibrary}, values{"db_password": "12345678"}, "db_password", ErrStoredSecret},
		{Field{Name: "test_cmd", Kind: KindSecret, Source: FromLibrary}, nil, "test_cmd", ErrNoVariable},
		{Field{Name: "many"}, values{"many": strings.Repeat("x", MaxText)}, "many", ErrTooLong},
	} {
		got, err := s.Assemble(Template{Body: strings.Repeat("{{many}}", 200), Fields: []Field{tc.field}}, tc.values)
		if problem, ok := errors.AsType[*FieldError](err); !ok || problem.Name != tc.name || !errors.Is(err, tc.want) || got.Text != "" {
			t.Errorf("%s: error = %v, want %v", tc.name, err, tc.want)
		}
	}
	for value, says := range map[string]string{"\x1b": "U+001B", "\xff": "UTF-8", strings.Repeat("x", MaxText+1): "over the limit"} {
		_, err := s.Assemble(Template{Body: "x", Fields: []Field{{Name: "a"}}}, values{"a": value})
		wantError(t, err, says)
	}
}

func TestAMissingVariableBlamesADamagedStore(t *testing.T) {
	l := install(t, "templates-v2")
	write(t, l.paths.Variables, "{")
	s := load(t, l)
	_, err := s.Assemble(s.Templates[1], nil)
	wantError(t, err, "template-variables.json is damaged")
	_, err = s.Assemble(s.Templates[2], nil)
	must(t, err)
}

func TestOnlyTheBodyMakesACommand(t *testing.T) {
	for body, want := range map[string]bool{"/review {{a}}": true, "\uFEFF\n !ls": true, "{{a}}": false, "{{empty}}/x": false, "a /b": false} {
		got, err := new(Snapshot).Assemble(Template{Body: body, Fields: []Field{{Name: "a"}, {Name: "empty"}}}, values{"a": "/clear"})
		must(t, err)
		if got.Command != want {
			t.Errorf("%q: Command = %v", body, got.Command)
		}
	}
}

func TestImagesFollowAnEmptyBody(t *testing.T) {
	images := []transcript.Image{{Path: "/a b.png"}, {Path: "/c.png"}}
	got, err := new(Snapshot).Assemble(Template{Body: " {{a}} ", Fields: []Field{{Name: "a"}}, Images: images}, nil)
	if err != nil || got.Text != "/a b.png /c.png" || got.Body() != "" || got.Command {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFillIsOnePassOfTheSlotExpression(t *testing.T) {
	slot, longest := regexp.MustCompile(`\{\{[a-z][a-z0-9_]{0,31}\}\}`), strings.Repeat("n", 32)
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"{", "}", "{{", "}}", "a", "b", "A", " ", "é", "{{a}}", "{{b}}", longest}))
	check(t, func(t *rapid.T) {
		text := func(label string) string { return strings.Join(pieces.Draw(t, label), "") }
		body, given := text("body"), values{"a": text("a"), "b": text("b"), longest: "long"}
		want := slot.ReplaceAllStringFunc(body, func(token string) string {
			if value, ok := given[strings.Trim(token, "{}")]; ok {
				return value
			}
			return token
		})
		if got, _ := fill(body, given); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
