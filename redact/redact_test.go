package redact_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"battlelab/redact"
)

const token = "tok-9fQ2/xZ+w7"

func knowing(values ...string) *redact.Redactor {
	r := redact.New()
	r.Add(values...)
	return r
}

func cut(text string, size int) (chunks []string) {
	for chunk := range slices.Chunk([]byte(text), size) {
		chunks = append(chunks, string(chunk))
	}
	return chunks
}

// streamed is what a consumer has once it has applied every piece.
func streamed(r *redact.Redactor, chunks []string) string {
	var text string
	apply := func(piece redact.Piece) {
		if piece.Restart {
			text = text[:strings.LastIndexByte(text, '\n')+1]
		}
		text += piece.Text
	}
	stream := r.Stream()
	for _, chunk := range chunks {
		apply(stream.Write(chunk))
	}
	apply(stream.Flush())
	return text
}

func TestMask(t *testing.T) {
	const phrase = `pä"ss <w>\ 🔑/1`
	const pem = "-----BEGIN KEY-----\nMIIEvQIBADANBg\n  url: see abcdefghij0123456789, ok\nshort\n-----END KEY-----\n"
	r := knowing(token, phrase, pem, "password", "password123", "123456789", "correct horse", `endsin\\`, "100%41bc", "tiny")
	tests := []struct{ name, text, want string }{
		{"plain", "a " + token + ", " + token + token, "a [secret], [secret][secret]"},
		{"near misses", "Password passwor pass word correcthorse tiny", "Password passwor pass word correcthorse tiny"},
		{"longest wins", "password123!", "[secret]!"},
		{"overlap", "(password123456789)", "([secret])"},
		{"JSON", `"pä\"ss <w>\\ 🔑/1"`, `"[secret]"`},
		{"ASCII JSON", `"p\u00E4\u0022ss \u003cw\u003e\\ \ud83d\udd11\/1"`, `"[secret]"`},
		{"JSON with trailing backslashes", `"endsin\\\\"`, `"[secret]"`},
		{"URL", "?t=tok-9fQ2%2FxZ%2bw7&", "?t=[secret]&"},
		{"form", "correct+horse correct%20horse", "[secret] [secret]"},
		{"URL in JSON", `tok-9fQ2\/xZ%2Bw7`, "[secret]"},
		{"secret that looks encoded", "100%41bc 100%2541bc", "[secret] [secret]"},
		{"colour", "\x1b[1mpass\x1b[0mword\x1b[m\r\n", "\x1b[1m[secret]\x1b[m\r\n"},
		{"inside a hyperlink", "\x1b]8;;//h/password\aa", "\x1b]8;;//h/[secret]\aa"},
		{"wrapped", " pass  \r\n\tword ", " [secret] "},
		{"wrapped at its space", "correct\nhorse", "[secret]"},
		{"wrapped inside an escape", "tok-9fQ2%2\n  FxZ%2Bw7", "[secret]"},
		{"hex", "70617373776f7264 70617373776F7264", "[secret] [secret]"},
		{"basic auth", "Basic " + base64.StdEncoding.EncodeToString([]byte("user:"+token)), "Basic dXNlcj[secret]=="},
		{"whole file", pem, "[secret]\n"},
		{"file in JSON", fmt.Sprintf("%q", pem), `"[secret]\n"`},
		{"parts of a file", "-----BEGIN KEY-----;MIIEvQIBADANBg;abcdefghij0123456789;short", "-----BEGIN KEY-----;[secret];[secret];short"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			byPlaces := test.text
			for _, place := range slices.Backward(r.Find(test.text)) {
				byPlaces = byPlaces[:place[0]] + "[secret]" + byPlaces[place[1]:]
			}
			if byPlaces != test.want {
				t.Errorf("masking what Find gives makes %q, want %q", byPlaces, test.want)
			}
			if got := r.Mask(test.text); got != test.want {
				t.Errorf("Mask = %q, want %q", got, test.want)
			}
			if got, want := streamed(r, cut(test.text, 1)), redact.Clean(test.want); got != want {
				t.Errorf("byte by byte = %q, want %q", got, want)
			}
		})
	}
}

func TestUnusualSecrets(t *testing.T) {
	var file strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&file, "%063x\n", i*7919)
	}
	for name, secret := range map[string]string{
		"mostly spaces":  "a      b",
		"with controls":  "abcd\x1b[1m\u202eefgh",
		"with a CR":      "abcdefgh\r\nijkl",
		"one letter":     strings.Repeat("a", 2000),
		"a 256 kB file":  strings.TrimSpace(file.String()),
		"only backslash": strings.Repeat(`\`, 200),
	} {
		if got := streamed(knowing(secret), cut("<"+secret+">", 50)); got != "<[secret]>" {
			t.Errorf("%s: got %.80q", name, got)
		}
	}
}

func TestStreamHoldsOnlyWhatMayStartSomething(t *testing.T) {
	stream := knowing(token).Stream()
	for _, step := range []struct {
		chunk string
		want  redact.Piece
		held  bool
	}{
		{"Hello.", redact.Piece{Text: "Hello."}, false},
		{" tok-9f", redact.Piece{Text: " "}, true},
		{"!", redact.Piece{Text: "tok-9f!"}, false},
		{"tok-9f\x1b[", redact.Piece{}, true},
		{"mQ2/xZ+w7", redact.Piece{Text: "[secret]"}, false},
		{"\r", redact.Piece{}, false},
		{"90.", redact.Piece{Restart: true, Text: "90."}, false},
	} {
		if got := stream.Write(step.chunk); got != step.want || stream.Held() != step.held {
			t.Fatalf("Write(%q) = %+v, held %v; want %+v, held %v", step.chunk, got, stream.Held(), step.want, step.held)
		}
	}
}

func TestALoneCRDoesNotHideASecret(t *testing.T) {
	r := knowing("password", "open sesame")
	for text, want := range map[string]string{
		"a\nk=pa\rssword!":   "a\n[secret]!",
		"pa\rss\r\x1b[Kword": "[secret]",
		"open\rsesame":       "[secret]",
		"pass\rpassword":     "[secret]",
		"password\rdone":     "done",
		"pass\rwork":         "work",
	} {
		if whole, bytewise := r.Text(text), streamed(r, cut(text, 1)); whole != want || bytewise != want {
			t.Errorf("%q became %q, and %q byte by byte; want %q", text, whole, bytewise, want)
		}
	}
}

func TestEarlyFlushStillMasksTheRest(t *testing.T) {
	stream := knowing(token).Stream()
	got := stream.Write(token[:3]).Text + stream.Flush().Text
	if stream.Held() {
		t.Error("text is held after Flush")
	}
	if got += stream.Write(token[3:] + ".").Text; got != "tok[secret]." {
		t.Errorf("got %q", got)
	}
}

func TestOpenStreamsSeeValuesAddedLater(t *testing.T) {
	r := redact.New()
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			secret := fmt.Sprintf("secret-number-%d", i)
			stream := r.Stream()
			got := stream.Write("<").Text
			r.Add(secret)
			if got += stream.Write(secret + ">").Text; got != "<[secret]>" {
				t.Errorf("got %q", got)
			}
		})
	}
	wg.Wait()
}
