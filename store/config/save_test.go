package config_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"battlelab/store"
	"battlelab/store/config"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func homeWith(t *testing.T, settings string) store.Paths {
	t.Helper()
	paths, err := store.Under(t.TempDir())
	succeed(t, err)
	succeed(t, store.WriteFile(paths.Settings, []byte(settings)))
	return paths
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	succeed(t, err)
	return string(content)
}

func TestAChangeTouchesOnlyItsKey(t *testing.T) {
	set := config.Set(config.Text("new"), "t", "k")
	for name, c := range map[string]struct {
		before string
		change config.Change
		after  string
	}{
		"empty file":           {"", set, "[t]\nk = \"new\"\n"},
		"aligned value":        {"[t] # head\n  k   = 'old'  # why\n", set, "[t] # head\n  k   = \"new\"  # why\n"},
		"same value":           {"t.k = '''new'''", set, "t.k = '''new'''"},
		"after the last key":   {"[t]\n\ta = 1 # one\n\n# next\n[u]\n", set, "[t]\n\ta = 1 # one\n\tk = \"new\"\n\n# next\n[u]\n"},
		"no final newline":     {"[t]", set, "[t]\nk = \"new\"\n"},
		"new table":            {"a = 1", set, "a = 1\n\n[t]\nk = \"new\"\n"},
		"only a subtable":      {"[t.sub]\nk = 1\n", set, "[t.sub]\nk = 1\n\n[t]\nk = \"new\"\n"},
		"lookalike in a text":  {"a = '''\n[t]\nk = 1\n'''\n", set, "a = '''\n[t]\nk = 1\n'''\n\n[t]\nk = \"new\"\n"},
		"dotted keys":          {"t.a = 1\nb = 2\n", set, "t.a = 1\nt.k = \"new\"\nb = 2\n"},
		"inline table":         {"t = { a = 1 } # c\n", set, "t = { a = 1, k = \"new\" } # c\n"},
		"empty inline table":   {"t = {}\n", set, "t = { k = \"new\" }\n"},
		"tall inline table":    {"t = {\n  a = 1, # c\n}\n", set, "t = {\n  a = 1, # c\n  k = \"new\",\n}\n"},
		"top-level key":        {"# mine\n\n# about t\n[t]\n", config.Set(config.Bool(true), "k"), "# mine\n\nk = true\n\n# about t\n[t]\n"},
		"quoted name":          {"", config.Set(config.Number(-3), "t", `v1.2 "x"`, "k"), "[t.\"v1.2 \\\"x\\\"\"]\nk = -3\n"},
		"name quoted its way":  {"[ 't' ]\n\"k\" = 1\n", set, "[ 't' ]\n\"k\" = \"new\"\n"},
		"comments in a list":   {"k = [\n  'a', # first\n] # end\n", config.Set(config.Texts("b", "\x1b\n"), "k"), "# first\nk = [\"b\", \"\\u001B\\n\"] # end\n"},
		"new inline table":     {"[t]\n", config.Set(config.Table(map[string]config.Value{"B": config.Text("2"), "A": config.Number(1)}), "t", "k"), "[t]\nk = { A = 1, B = \"2\" }\n"},
		"table keeps its form": {"[t]\na = 1 # c\nb = 2\n", config.Set(config.Table(map[string]config.Value{"a": config.Number(3)}), "t"), "[t]\na = 3 # c\n"},
		"remove a key":         {"[t]\nk = 1\na = 2\n", config.Remove("t", "k"), "[t]\na = 2\n"},
		"remove an empty text": {"[t]\nk = 1 # why\n", config.Set(config.Text("").OmitEmpty(), "t", "k"), "[t]\n# why\n"},
		"remove what is not":   {"a = 1", config.Remove("t", "k"), "a = 1"},
		"remove first member":  {"t = { k = 1, a = 2 }\n", config.Remove("t", "k"), "t = { a = 2 }\n"},
		"remove last member":   {"t = { a = 2, k = 1 }\n", config.Remove("t", "k"), "t = { a = 2 }\n"},
		"remove a table":       {"[a]\n\n[t]\nk = 1\n\n# b\n[b]\n\n[t.sub]\nk = 2\n", config.Remove("t"), "[a]\n\n# b\n[b]\n"},
		"remove a dotted one":  {"t.a = 1\ntt = 2\nt.b.c = 3\n", config.Remove("t"), "tt = 2\n"},
		"remove an array":      {"[[t]]\nk = 1\n[[t]]\nk = 2\n[u]\n", config.Remove("t"), "[u]\n"},
	} {
		utf16 := func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		}
		forms := []func(string) string{strings.Clone, utf16}
		if strings.Contains(c.before, "\n") {
			forms = append(forms, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") })
		}
		for _, form := range forms {
			paths := homeWith(t, form(c.before))
			err := config.Edit(paths, paths.Settings, func(string) error { return nil }, c.change)
			if got := contentOf(t, paths.Settings); err != nil || got != form(c.after) {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, form(c.after))
			}
		}
	}
}

func TestAMistakeIsNeverOverwrittenOrWritten(t *testing.T) {
	model := config.Set(config.Text("big"), "ai", "model")
	for before, c := range map[string]struct {
		change config.Change
		want   string
	}{
		"[ai\n":               {model, "line 1: not valid TOML"},
		"[ai]\nmodel = 3\n":   {model, "line 2: ai.model"},
		"\xff\x00":            {model, "save it as UTF-8"},
		"notify = 'off'\n":    {config.Set(config.Text("x"), "notify", "how"), "notify is not a table"},
		"archive_days = 1\n":  {config.Set(config.Text("x"), "loadout", "mine", "model"), "needs a harness"},
		"ai.harness = 'qwen'": {config.Set(config.Text(strings.Repeat("x", 1<<20)), "ai", "model"), "is limited to"},
	} {
		paths := homeWith(t, before)
		if err := config.Save(paths, config.Set(config.Number(5), "archive_days"), c.change); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", before, err, c.want)
		}
		if got := contentOf(t, paths.Settings); got != before {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestSavesAtOnceAllLand(t *testing.T) {
	paths, err := store.Under(t.TempDir())
	succeed(t, err)
	succeed(t, config.Save(paths, config.Remove("ai")))
	if _, err := os.Stat(paths.Settings); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("a save that changes nothing made the file: %v", err)
	}
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			if err := config.Save(paths, config.Set(config.Text("claude"), "loadout", fmt.Sprint("mine ", i), "harness")); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if settings, err := config.Load(paths.Settings); err != nil || len(settings.Loadout) != 12 {
		t.Errorf("got %v, %v", settings.Loadout, err)
	}
}
