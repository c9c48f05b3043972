package config

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

func FuzzChange(f *testing.F) {
	f.Add("# mine\n[ai]\nmodel = 'a' # why\n[loadout.x]\nenv = { A = '1', B = '''\n2''' }\n", "ai", "model", "b", false)
	f.Add("a.b = 1\r\n[[c]]\r\nd = [1, # one\r\n2]", "a", "b", "", true)
	f.Fuzz(func(t *testing.T, text, table, key, value string, remove bool) {
		var before, after map[string]any
		if toml.Unmarshal([]byte(text), &before) != nil || !utf8.ValidString(table) || !utf8.ValidString(key) || !utf8.ValidString(value) {
			return
		}
		change := Set(Text(value), table, key)
		if remove {
			change = Remove(table, key)
		}
		changed, err := change.apply(text)
		if err != nil {
			return
		}
		if err := toml.Unmarshal([]byte(changed), &after); err != nil {
			t.Fatalf("%q: %v", changed, err)
		}
		want, path := leaves(map[string]string{}, "", before), fmt.Sprintf("%q/%q/", table, key)
		maps.DeleteFunc(want, func(key, _ string) bool { return strings.HasPrefix(key, path) })
		if !maps.Equal(leaves(map[string]string{}, "", after), leaves(want, path, change.value.raw)) {
			t.Errorf("the values differ in %q", changed)
		}
	})
}
