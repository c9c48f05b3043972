package redact_test

import (
	"strings"
	"testing"

	"battlelab/redact"
)

func TestClean(t *testing.T) {
	endless := strings.Repeat("x", 5000)
	tests := []struct{ name, text, want string }{
		{"ordinary text", "a\tb\n日本語 👩‍💻 \uFFFD", "a\tb\n日本語 👩‍💻 \uFFFD"},
		{"colour", "\x1b[1;38:5:9mred\x1b[m", "red"},
		{"cursor and modes", "a\x1b[2J\x1b[1A\x1b[?25l\x1b[2 qb", "ab"},
		{"short escapes", "\x1b7a\x1b(Bb\x1bc", "ab"},
		{"eight-bit CSI", "a\u009b31mb", "ab"},
		{"title", "\x1b]0;✳ Agent\aa", "a"},
		{"hyperlink", "\x1b]8;;https://example.com\x1b\\link\x1b]8;;\u009c!", "link!"},
		{"DCS and APC", "a\x1bPq#0\x1b\\b\x1b_Gf=1\x1b\\c", "abc"},
		{"unterminated string costs a line", "a\x1b]0;title\nb", "a\nb"},
		{"endless string costs nothing", "\x1b]" + endless, endless},
		{"broken CSI", "a\x1b[31\nb\x1b[é", "a\nbé"},
		{"cut off", "a\x1b[3", "a"},
		{"no sequence is left by removing one", "\x1b\x1b[m[31m", "[31m"},
		{"controls", "a\x00\a\b\x7f\u0085\u009db", "ab"},
		{"direction overrides", "a\u202eb\u2066c", "abc"},
		{"invalid UTF-8", "a\xffb\x9b\xe2\x82", "a\uFFFDb\uFFFD\uFFFD\uFFFD"},
		{"CRLF", "a\r\nb\r\r\nc\r\x1b[K\n", "a\nb\nc\n"},
		{"progress bar", "go\n10%\r50%\r\x1b[K90%\ndone", "go\n90%\ndone"},
		{"CR at the end", "10%\r90%\r", "90%"},
		{"CR on an empty line", "a\n\rb", "a\nb"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := redact.Clean(test.text); got != test.want {
				t.Errorf("Clean = %q, want %q", got, test.want)
			}
			if got := streamed(redact.New(), cut(test.text, 1)); got != test.want {
				t.Errorf("byte by byte = %q, want %q", got, test.want)
			}
		})
	}
}

func TestReveal(t *testing.T) {
	for text, want := range map[string]string{
		"ls\t-l\n\uFFFD":      "ls\t-l\n\uFFFD",
		"rm -r x\rls":         "rm -r x␍ls",
		"\x1b[8mhidden\x7f\a": "␛[8mhidden␡␇",
		"a\u202eb\u009b\xff.": "a<U+202E>b<U+009B><0xFF>.",
	} {
		if got := redact.Reveal(text); got != want {
			t.Errorf("Reveal(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsNotCopied(t *testing.T) {
	const text = "Plain text,\n\twith 日本語."
	r, stream := knowing(token), redact.New().Stream()
	allocations := testing.AllocsPerRun(10, func() {
		redact.Clean(text)
		redact.Reveal(text)
		r.Text(text)
		stream.Write(text)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
