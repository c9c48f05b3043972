package redact_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"battlelab/redact"
)

// check runs a property from a fixed seed, unless -rapid.seed gives another.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func chunked(t *rapid.T, text string) (chunks []string) {
	for text != "" {
		n := min(len(text), rapid.IntRange(0, 9).Draw(t, "chunk"))
		chunks, text = append(chunks, text[:n]), text[n:]
	}
	return chunks
}

// broken puts line breaks and colour codes between the characters of text.
func broken(t *rapid.T, text string) string {
	breaks := rapid.SampledFrom([]string{"\n", "\r\n", "  \n\t", "\x1b[31m", "\x1b[0m \n  \x1b[2m"})
	var b strings.Builder
	for i, r := range text {
		if i > 0 && rapid.IntRange(0, 5).Draw(t, "break here") == 5 {
			b.WriteString(breaks.Draw(t, "break"))
		}
		b.WriteRune(r)
	}
	return b.String()
}

func expectMasked(t *rapid.T, r *redact.Redactor, text, want string) {
	for name, got := range map[string]string{"Mask": r.Mask(text), "Text": r.Text(text), "Stream": streamed(r, chunked(t, text))} {
		if got != want {
			t.Fatalf("%s of %q = %q, want %q", name, text, got, want)
		}
	}
}

var secrets = rapid.StringMatching(`[a-zA-Z0-9][a-f0-9u "\\/%+<&é🔑\n\t_-]{6,30}[a-z\\%é]`)

var spellings = []func(string) string{
	func(s string) string { return s },
	url.QueryEscape,
	url.PathEscape,
	func(s string) string { return "%" + strings.ReplaceAll(fmt.Sprintf("% x", s), " ", "%") },
	func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted[1 : len(quoted)-1])
	},
	func(s string) string {
		var b strings.Builder
		for _, unit := range utf16.Encode([]rune(s)) {
			fmt.Fprintf(&b, `\u%04X`, unit)
		}
		return b.String()
	},
}

func TestEverySpellingIsMasked(t *testing.T) {
	check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		r := knowing(secret)
		digits := hex.EncodeToString([]byte(secret))
		for _, form := range []string{secret, digits, strings.ToUpper(digits)} {
			for _, spell := range spellings {
				expectMasked(t, r, "("+broken(t, spell(form))+")", "([secret])")
			}
		}
	})
}

func TestBase64KeepsNoBitOfTheSecret(t *testing.T) {
	check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		around := rapid.SliceOfN(rapid.Byte(), 0, 5)
		before, after := string(around.Draw(t, "before")), string(around.Draw(t, "after"))
		r := knowing(secret)
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			digits := encoding.EncodeToString([]byte(before + secret + after))
			first, end := 8*len(before)/6, (8*len(before+secret)+5)/6
			spell := rapid.SampledFrom(spellings).Draw(t, "spelling")
			text := digits[:first] + broken(t, spell(digits[first:end])) + digits[end:]
			expectMasked(t, r, text, digits[:first]+redact.Placeholder+digits[end:])
		}
	})
}

// bruteForce masks by trying every secret at every place, passing over LF inside one.
func bruteForce(text string, values []string) string {
	var b strings.Builder
	covered := 0
	for start := range len(text) {
		end := 0
		for _, rest := range values {
			i := start
			for ; rest != "" && i < len(text) && (text[i] == rest[0] || text[i] == '\n' && i > start); i++ {
				rest = strings.TrimPrefix(rest, text[i:i+1])
			}
			if rest == "" {
				end = max(end, i)
			}
		}
		switch {
		case start < covered:
		case end > 0:
			b.WriteString(redact.Placeholder)
		default:
			b.WriteByte(text[start])
		}
		covered = max(covered, end)
	}
	return b.String()
}

func TestOverlapsAgreeWithBruteForce(t *testing.T) {
	check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[xX]{8,30}`), 1, 6).Draw(t, "secrets")
		pieces := rapid.OneOf(rapid.SampledFrom(values), rapid.StringMatching(`[xX\n.]{1,9}`))
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		expectMasked(t, knowing(values...), text, bruteForce(text, values))
	})
}

func TestChunkingNeverMatters(t *testing.T) {
	r := knowing("password", "word pass")
	pieces := rapid.SampledFrom([]string{
		"pass", "word", "%77ord", `\u0070ass`, "cGFzc3dvcm", "Q", " ", "+", "\n", "\r", `\`, "%", "é", "\xe2", "\x00",
		"\x1b", "\x1b[1m", "\x1b]", "\a", "\u009b", "\u009c",
	})
	check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 10, 60).Draw(t, "text"), "")
		if got, want := streamed(r, chunked(t, text)), r.Text(text); got != want {
			t.Fatalf("stream of %q = %q, want %q", text, got, want)
		}
	})
}

func FuzzStream(f *testing.F) {
	f.Add(token, "a tok-9fQ2%2F\n xZ+w7\x1b[0m\rb", uint8(2))
	f.Add("pä\\ss word", `p\u00e4\\ss+word`+"\x1b]0;\xe2\a", uint8(0))
	f.Fuzz(func(t *testing.T, secret, text string, size uint8) {
		r := knowing(secret)
		text += secret + text
		whole := r.Text(text)
		if got := streamed(r, cut(text, int(size)+1)); got != whole {
			t.Errorf("stream = %q, Text = %q", got, whole)
		}
		if redact.Reveal(whole) != whole {
			t.Errorf("%q is not clean", whole)
		}
		trimmed := strings.TrimSpace(secret)
		if utf8.RuneCountInString(trimmed) >= 8 && redact.Clean(secret) == trimmed && !strings.ContainsAny(secret, "[]") {
			if masked := r.Mask(text); strings.Contains(masked, secret) {
				t.Errorf("the secret is still in %q", masked)
			}
		}
	})
}
