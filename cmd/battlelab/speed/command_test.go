//go:build linux

package speed

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The input is 100 MB of Markdown with a secret every 10 kB, plain, escaped, encoded, coloured or wrapped. The time includes the start.
func BenchmarkRedact(b *testing.B) {
	const repeats = 100
	h := newHome(b)
	secrets := h.addSecrets()
	var text strings.Builder
	for i, s := range secrets {
		forms := []string{s, url.QueryEscape(s), base64.StdEncoding.EncodeToString([]byte(s)), s[:9] + "\x1b[1m" + s[9:], s[:9] + "\n  " + s[9:]}
		text.WriteString(markdown(uint64(i), 10_000) + forms[i%len(forms)] + "\n")
	}
	path := filepath.Join(h.paths.Home, "input")
	h.write(path, strings.Repeat(text.String(), repeats))
	var output bytes.Buffer
	output.Grow(2 * repeats * text.Len())
	for b.Loop() {
		for range 3 {
			input, err := os.Open(path)
			must(b, err)
			output.Reset()
			cmd := h.command("redact")
			cmd.Stdin, cmd.Stdout = input, &output
			start := time.Now()
			must(b, cmd.Run())
			redaction.add(float64(repeats*text.Len())/1e6/time.Since(start).Seconds(), "100 MB, from a file to a pipe")
			must(b, input.Close())
			if masked := bytes.Count(output.Bytes(), []byte("[secret]")); masked != repeats*len(secrets) {
				b.Fatalf("%d secrets were masked, want %d", masked, repeats*len(secrets))
			}
		}
	}
}

func BenchmarkRender(b *testing.B) {
	h := newHome(b)
	h.addTemplates()
	renderTime.remark = "; one of 200 templates"
	for b.Loop() {
		for range 31 {
			start := time.Now()
			output := h.call("template", "render", "review7", "--set", "file=cart.go")
			renderTime.took(time.Since(start))
			if !strings.Contains(output, "Review cart.go") {
				b.Fatalf("it printed %q", output)
			}
		}
	}
}
