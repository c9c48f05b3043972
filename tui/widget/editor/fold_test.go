package editor

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestResetHidingKeepsWhatItDoesNotDraw(t *testing.T) {
	show := strings.NewReplacer("[s3cr3t-é]", "[secret]", "top\nsecret", "[secret]").Replace
	for stored, want := range map[string]string{
		"nothing to hide":               "nothing to hide",
		"[s3cr3t-é]":                    "[hidden]",
		"use key=[s3cr3t-é] here":       "use [hidden] here",
		"a top\nsecret b [s3cr3t-é]\nc": "a [hidden]\nc",
	} {
		e := New(Options{})
		e.ResetHiding(stored, show(stored))
		if drawn := ansi.Strip(strings.Join(e.View(40, 5).Lines, "\n")); drawn != want || e.Text() != stored {
			t.Errorf("%q is held as %q and drawn as %q, want %q", stored, e.Text(), drawn, want)
		}
	}
}
