package keys_test

import (
	"strings"
	"testing"

	"battlelab/tui/keys"
)

var sample = keys.Declare("test.sample", "A sample", "f9")

func TestRebindTakesKeysAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]string{
		"Ctrl+G": "ctrl+g", "shift+ctrl+Up": "ctrl+shift+up", "G": "G", "F2": "f2",
		"prefix G": "prefix G", "alt++": "alt++", "Space": "space",
	} {
		if err := keys.Rebind(sample.ID, []string{written}); err != nil || sample.Keys()[0] != want {
			t.Errorf("%q gave %q, %v; want %q", written, sample.Keys(), err, want)
		}
	}
}

func TestRebindNamesWhatItCannotTake(t *testing.T) {
	for _, c := range []struct{ id, key, want string }{
		{sample.ID, "ctl+g", `"ctl+g" is not a key`},
		{sample.ID, "ctrl+", `"ctrl+" is not a key`},
		{sample.ID, "", `"" is not a key`},
		{"test.nothing", "g", `no action is named "test.nothing"`},
	} {
		if err := keys.Rebind(c.id, []string{c.key}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %q gave %v, want %s", c.id, c.key, err, c.want)
		}
	}
}
