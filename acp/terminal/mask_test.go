package terminal

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

const (
	database   = "postgres://app:Xk29fj3kQ@db.example.com/orders?sslmode=require"
	passphrase = "correct horse battery staple"
	vendorKey  = "sk-ant-api03-Zq81xK42mm07Tb5RwY3nVd6LpC9s"
	webToken   = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI0MiJ9.Qm7Xw2Lr9Tz4Kp1V"
)

func drawn(output string, secrets ...string) *bare {
	b := newBare(80, 4).show(strings.ReplaceAll(output, "\n", "\r\n"))
	b.redactor.Add(secrets...)
	return b
}

func TestFragmentsAreMasked(t *testing.T) {
	for name, c := range map[string]struct{ secret, output, want string }{
		"scrolled sideways":    {vendorKey, "<" + vendorKey[20:32] + ">", "<[secret]****>"},
		"cut at both ends":     {vendorKey, "…" + vendorKey[20:28] + "…", "…[secret]…"},
		"its end":              {vendorKey, vendorKey[31:] + " ok", "[secret]** ok"},
		"its start":            {vendorKey, vendorKey[:21] + "… ok", "[secret]*************… ok"},
		"in colours":           {vendorKey, "2mm0\x1b[31m7Tb5", "[secret]"},
		"in a narrow box":      {vendorKey, "│ 2mm0 │\n│ 7Tb5 │", "│ [sec │|│ [sec │"},
		"behind line numbers":  {secret, " 9 | k=hun\n10 | ter2-Zq81-xK42-m\n11 | m07;", " 9 | k=[se|10 | [secret]********|11 | [se;"},
		"a password":           {database, "…app:Xk29fj…", "…[secret]**…"},
		"words":                {passphrase, "…rse battery sta…", "…[secret]*******…"},
		"most of a short one":  {"Xk29fj3k", "…29fj3k", "…[secre"},
		"not in ASCII":         {"пароль-Ж7ю2Щ9я4Ф", "…Ж7ю2Щ9я4…", "…[secret]…"},
		"a key as a user":      {"https://Zq81xK42mm07Tb5RwY3nVd6L:x@example.com", "…K42mm07Tb…", "…[secret]*…"},
		"a webhook's path":     {"https://example.com/hooks/Zq81xK42mm07", "…81xK42mm07", "…[secret]**"},
		"in hex":               {secret, hex.EncodeToString([]byte(secret))[5:17], "[secret]****"},
		"in base64":            {secret, base64.StdEncoding.EncodeToString([]byte("u:" + secret))[7:19], "[secret]****"},
		"like the placeholder": {"mysecret", "mysecret", "[secret]"},
	} {
		if got := drawn(c.output, c.secret).text(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOrdinaryTextIsNotMasked(t *testing.T) {
	secrets := []string{
		database, passphrase, vendorKey, webToken, "postgres://postgres:postgres@localhost:5432/dev", "password123",
		"github_pat_11Ab3Cd5Ef7Gh9Ij2Kl4Mn", "https://hooks.example.org/T0/Zq81xK42", "short",
		"-----BEGIN PRIVATE KEY-----\nMIIEvQ7Xw2Lr9Tz4\n-----END PRIVATE KEY-----",
	}
	for _, text := range []string{
		"postgres", "psql postgres://app:other@db.example.com/orders?sslmode=require", "ping db.example.com", "localhost:5432/dev",
		"that is correct", "the battery is low", "a staple for a horse", "Enter your password",
		"keys start with sk-ant-api03-", "sk-ant-api03-Other", "github_pat_...", "eyJhbGciOiJIUzI1NiJ9.e30.x",
		"https://hooks.example.org/", "-----BEGIN PRIVATE KEY-----", "----------------", "short", vendorKey[20:27],
	} {
		if got := drawn(text, secrets...).text(); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestFragmentsFollowWhatIsKnown(t *testing.T) {
	b := drawn(secret[5:15])
	before := b.text()
	b.redactor.Add(secret)
	known := b.text()
	b.redactor.Forget(secret)
	if after := b.text(); before != secret[5:15] || known != "[secret]**" || after != before {
		t.Errorf("got %q, then %q, then %q", before, known, after)
	}
}

func TestRandomFragmentsAreMasked(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	key := func() string {
		const digits = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789"
		made := []byte("7")
		for range 23 + random.IntN(60) {
			made = append(made, digits[random.IntN(len(digits))])
		}
		return string(made)
	}
	for range 500 {
		value, cols := key(), 20+random.IntN(60)
		known := fmt.Sprintf(pick("%s", "sk-proj-%s", "ghp_%s", "redis://app:%s@db.example.com/0"), value)
		gutter, edge, screen := pick("", "    ", "│ ", "> ", "12 | "), pick("", "…", " │", "\x1b[7m>\x1b[m"), pick("", "\x1b[?1049h")
		from, width := random.IntN(len(value)-8), 8+random.IntN(40)
		to := from + 8 + random.IntN(len(value)-from-7)
		show := func(text string) *bare {
			b := newBare(cols, 6).show(screen)
			for ; text != ""; text = text[min(width, len(text)):] {
				b.show("\r\n" + gutter + text[:min(width, len(text))] + edge)
			}
			return b
		}
		b := show(value[from:to])
		b.redactor.Add(known)
		all := ansi.Strip(strings.Join(b.View(0).Lines, "")) + strings.Join(b.Text(), "") + b.Output()
		for i := from; i+8 <= to; i++ {
			if strings.Contains(all, value[i:i+8]) {
				t.Fatalf("%q of %q is shown in %q", value[i:i+8], known, all)
			}
		}
		other := show(strings.Replace(known, value, key(), 1))
		want := other.text()
		if other.redactor.Add(known); other.text() != want {
			t.Fatalf("knowing %q made %q of %q", known, other.text(), want)
		}
	}
}
