package redact

import (
	"os"
	"strings"
	"testing"
)

// TestErrorRatesOnHeldOutMessages measures on model-labelled messages that the rules were not tuned on.
// A rule changed for the sake of one of them spoils the measure: write a new set then.
func TestErrorRatesOnHeldOutMessages(t *testing.T) {
	// The § keeps scanners from taking a made-up token for a real one.
	unescape := strings.NewReplacer("§", "", `\n`, "\n")
	for _, set := range []struct {
		file      string
		holds     bool
		mostWrong int
	}{{"heldout_credentials.txt", true, 4}, {"heldout_ordinary.txt", false, 0}} {
		data, err := os.ReadFile("testdata/" + set.file)
		if err != nil {
			t.Fatal(err)
		}
		messages, wrong := strings.Split(strings.TrimSpace(string(data)), "\n"), 0
		for _, message := range messages {
			if HoldsCredential(unescape.Replace(message)) != set.holds {
				wrong++
				t.Log("wrong:", message)
			}
		}
		if t.Logf("%s: %d of %d wrong", set.file, wrong, len(messages)); wrong > set.mostWrong {
			t.Errorf("that is more than %d", set.mostWrong)
		}
	}
}
