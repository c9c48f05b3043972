package library

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFaultsInVariables(t *testing.T) {
	for _, tc := range []struct {
		fixture, old, replacement string
		fault                     Fault
		says                      string
		// hidesSecret is set where the secrets can no longer be read in full.
		hidesSecret bool
	}{
		{"v1", `"name": "test_cmd"`, `"name": "staging_host"`, Damaged, "is repeated", false},
		{"v1", `"value"`, `"kind": "text", "value"`, Damaged, `version 1 has no key "kind"`, false},
		{"v1", `"staging.example.test"`, `" "`, Damaged, "blank", false},
		{"v1", `"staging.example.test"`, `"\ud800"`, Damaged, "not valid Unicode", false},
		{"v1", `"staging.example.test"`, `7`, Damaged, "wrong form", false},
		{"v2", `"ct"`, `"aad": "legacy", "ct"`, Damaged, "aad from version 3", false},
		{"v2", `"BircTIZeyzB+ZY3b"`, `"AAAA"`, Damaged, "nonce", true},
		{"v2", `"BircTIZeyzB+ZY3b"`, `"!"`, Damaged, "wrong form", true},
		{"v2", `"secret": {`, `"sealed": {`, Damaged, "exactly one of", true},
		{"v2", `"kind": "secret"`, `"kind": "vault"`, Damaged, "kind is unknown", true},
		{"v2", `"kind": "secret"`, `"kind": "text"`, Damaged, "only a secret has an envelope", false},
		{"v3", `"name": "db_password"`, `"name": "renamed"`, Damaged, "refers to no global", false},
		{"v3", `"project_id": "shop"`, `"project_id": null`, Damaged, "the scope must be", true},
		{"v3", `"ref": "global"`, `"ref": "global", "value": "x"`, Damaged, "exactly one of", false},
		{"v4", `"unset": true`, `"unset": false`, Damaged, "cannot be false", false},
		{"v4", `"unset": true`, `"unset": true, "agent_access": true`, Damaged, "agent_access", false},
		{"v4", `"value": "qa"`, `"value": "live"`, Damaged, "one of the choices", false},
		{"v4", `"default": 1`, `"default": "1"`, Damaged, "default does not fit", false},
		{"v4", `"default": 1`, `"default": null`, Damaged, "cannot be null", false},
		{"v4", `"label": "Stage"`, `"label": ""`, Damaged, "cannot be empty", false},
		{"v4", `"Tracker key"`, `"a\tb"`, Damaged, "U+0009", false},
		{"v4", `"SHOP-12"`, `"shop"`, Damaged, "example does not fit", false},
		{"v4", `"name": "repo_url"`, `"name": "other"`, Damaged, "does not match the ledger", false},
		{"v4", `"213ebb67ca0a4dccae0c5e1b1ca0d68e"`, `"28e5b7557b5b4fcaa74a2c522d67716b"`, Damaged, "not a global variable", false},
		{"v4", `"collections"`, `"groups"`, Damaged, "no list of collections", false},
		{"v4", `"version"`, `"later": 1, "version"`, Unfamiliar, `unknown key "later"`, false},
		{"v4", `"aad"`, `"later": 1, "aad"`, Unfamiliar, `unknown key "secret/later"`, false},
		{"v4", `"variable_ids"`, `"later": 1, "variable_ids"`, Unfamiliar, `unknown key "later"`, false},
		{"v4-secret-file", `"rev": 1`, `"rev": 0`, Damaged, "revision", true},
	} {
		t.Run(tc.says, func(t *testing.T) {
			l := install(t, "variables-"+tc.fixture)
			edit(t, l.paths.Variables, tc.old, tc.replacement)
			wantNotice(t, load(t, l), tc.fault, tc.says)
			if _, err := l.Secrets(); (err != nil) != tc.hidesSecret {
				t.Errorf("Secrets: error = %v", err)
			}
		})
	}
}

func TestValuesOfEachType(t *testing.T) {
	for _, tc := range []struct {
		definition Definition
		fit, unfit []string
	}{
		{Definition{Type: TypeInt}, []string{"0", "-5", "9007199254740992"}, []string{"-0", "+1", "01", "1.0", "9007199254740993"}},
		{Definition{Type: TypeBool}, []string{"true", "false"}, []string{"True", "1"}},
		{
			Definition{Type: TypeURL},
			[]string{"http://a", "https://me@a.test:65535/%zz?q#f", "http://[::1]:80"},
			[]string{"ftp://a", "http://", "http://a:0", "http://a:65536", "http://é", "http://a/ b", "http://a/" + strings.Repeat("x", 512)},
		},
		{Definition{Type: TypePath}, []string{"/a/b.c", "~/a", ".a/b"}, []string{"/", "a/", "a//b", "a/../b", "a b", "~a", strings.Repeat("a", 129)}},
		{Definition{Pattern: `^[A-Z]{2,8}-[0-9]+$`}, []string{"SHOP-12"}, []string{"S-1", "xSHOP-12", "SHOP-12\n"}},
	} {
		for _, value := range tc.fit {
			if err := tc.definition.Check(value); err != nil {
				t.Errorf("%q: %v", value, err)
			}
		}
		for _, value := range tc.unfit {
			if tc.definition.Check(value) == nil {
				t.Errorf("%q fits %+v", value, tc.definition)
			}
		}
	}
}

func TestPatternsAreNotGeneralExpressions(t *testing.T) {
	for pattern, valid := range map[string]bool{
		`^a$`: true, `^v[0-9]{3}[0-9]{2,2}[0-9]+$`: true, `^[a-f_\-]+[g-z]$`: true, `^a{1,999}b$`: true,
		`^$`: false, `a$`: false, `^a`: false, `^a+$`: false, `^.$`: false, `^a|b$`: false, `^[^a]$`: false, `^[a-]$`: false,
		`^[z-a]$`: false, `^[A-z]$`: false, `^a{0}$`: false, `^a{3,2}$`: false, `^a{1000}$`: false, `^[a-z]+x$`: false, `^a{1,2}[a-c]$`: false,
	} {
		if _, err := compilePattern(pattern); (err == nil) != valid {
			t.Errorf("%s: error = %v", pattern, err)
		}
	}
}

func revealed(l *Library) ([]string, error) {
	secrets, err := l.Secrets()
	var values []string
	for _, secret := range secrets {
		values = append(values, secret.Reveal())
	}
	return values, err
}

func TestSecretsOfEveryFixture(t *testing.T) {
	all := []string{`p@ss "wörd"/1`, "example-deploy-token", "example-shop-only-token"}
	for fixture, want := range map[string][]string{
		"variables-v1":             nil,
		"variables-v2":             {"example-deploy-token"},
		"variables-v3":             all,
		"variables-v4":             all,
		"variables-v4-secret-file": {"example key file, line one\nexample key file, line two\n"},
	} {
		got, err := revealed(install(t, fixture))
		must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", fixture, diff)
		}
	}
}

func TestSecretsThatDoNotOpen(t *testing.T) {
	blob := func(l *Library) string {
		return filepath.Join(filepath.Dir(l.paths.Variables), "secret-files", "8ece8e5497d847b4a7f0002dafddcb1d.1.bin")
	}
	for name, tc := range map[string]struct {
		fixture string
		spoil   func(*Library)
		opened  int
		says    string
	}{
		"lost key":          {"v4", func(l *Library) { must(t, os.Remove(l.paths.Key)) }, 0, ""},
		"replaced key":      {"v4", func(l *Library) { write(t, l.paths.Key, strings.Repeat("k", 32)) }, 0, ""},
		"short key":         {"v4", func(l *Library) { write(t, l.paths.Key, "k") }, 0, "cannot use the key file"},
		"other binding":     {"v4", func(l *Library) { edit(t, l.paths.Variables, `"legacy"`, `"scoped"`) }, 2, ""},
		"broken envelope":   {"v4", func(l *Library) { edit(t, l.paths.Variables, `"8ffcf143"`, `""`) }, 2, "variable 1 cannot be read"},
		"file and lost key": {"v4-secret-file", func(l *Library) { must(t, os.Remove(l.paths.Key)) }, 0, "needs re-entry"},
		"lost file":         {"v4-secret-file", func(l *Library) { must(t, os.Remove(blob(l))) }, 0, "no such file"},
		"cut file":          {"v4-secret-file", func(l *Library) { write(t, blob(l), "BLSF1\n8ffc") }, 0, "not a sealed secret file"},
	} {
		t.Run(name, func(t *testing.T) {
			l := install(t, "variables-"+tc.fixture)
			tc.spoil(l)
			got, err := revealed(l)
			wantError(t, err, tc.says)
			if len(got) != tc.opened {
				t.Errorf("%d secrets opened, want %d", len(got), tc.opened)
			}
		})
	}
}
