package vault_test

import (
	"bytes"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"battlelab/vault"
)

const (
	keyHex = "f6e53ca17c03c344245c63c81d78e75a61c5438f679f09e413fe508d4dfead13"
	sealed = `{"ct": "IHmSiqHKWlHfAq9ofpfZWADkerRhShMn9FNJm/zryMzTCVdd", "kid": "8ffcf143", "nonce": "BircTIZeyzB+ZY3b"}`
	plain  = "example-deploy-token"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keyFile(t *testing.T, inHex string) string {
	t.Helper()
	raw, err := hex.DecodeString(inHex)
	must(t, err)
	path := filepath.Join(t.TempDir(), "key")
	must(t, os.WriteFile(path, raw, 0o600))
	return path
}

func TestOpen(t *testing.T) {
	var envelope vault.Envelope
	must(t, json.Unmarshal([]byte(sealed), &envelope))
	for name, tc := range map[string]struct {
		path, context, want string
		err                 error
	}{
		"right key":    {keyFile(t, keyHex), "deploy_token", plain, nil},
		"another name": {keyFile(t, keyHex), "global:deploy_token", "", vault.ErrNeedsReentry},
		"replaced key": {keyFile(t, strings.Repeat("01", 32)), "deploy_token", "", vault.ErrNeedsReentry},
		"lost key":     {filepath.Join(t.TempDir(), "none"), "deploy_token", "", vault.ErrNeedsReentry},
	} {
		key, err := vault.ReadKey(tc.path)
		must(t, err)
		if secret, err := key.Open(envelope, tc.context); secret.Reveal() != tc.want || !errors.Is(err, tc.err) {
			t.Errorf("%s: got %q, %v", name, secret.Reveal(), err)
		}
	}
}

func TestSeal(t *testing.T) {
	key, err := vault.ReadKey(keyFile(t, hex.EncodeToString(vault.NewKeyFile())))
	must(t, err)
	first, err := key.Seal(vault.NewSecret(plain), "global:a")
	must(t, err)
	second, err := key.Seal(vault.NewSecret(plain), "global:a")
	must(t, err)
	opened, err := key.Open(*first, "global:a")
	must(t, err)
	if opened.Reveal() != plain || !key.Fits(*second, "global:a") || key.Fits(*second, "global:b") || bytes.Equal(first.Nonce, second.Nonce) {
		t.Errorf("sealed as %+v and %+v", first, second)
	}
	if _, err := (*vault.Key)(nil).Seal(opened, "global:a"); err == nil {
		t.Error("a missing key sealed a secret")
	}
}

func TestAMalformedEnvelopeIsNotMistakenForALostKey(t *testing.T) {
	key, err := vault.ReadKey(keyFile(t, keyHex))
	must(t, err)
	for _, change := range []string{`{"nonce": "AAAA"}`, `{"ct": "AAAA"}`, `{"kid": ""}`, `{"kid": "8FFCF143"}`, `{"aad": "other"}`} {
		var envelope vault.Envelope
		must(t, errors.Join(json.Unmarshal([]byte(sealed), &envelope), json.Unmarshal([]byte(change), &envelope)))
		if _, err := key.Open(envelope, "deploy_token"); err == nil || errors.Is(err, vault.ErrNeedsReentry) {
			t.Errorf("%s: error = %v", change, err)
		}
	}
}

func TestUnusableKeyFiles(t *testing.T) {
	link, fifo := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "fifo")
	must(t, errors.Join(os.Symlink(keyFile(t, keyHex), link), syscall.Mkfifo(fifo, 0o600)))
	for path, says := range map[string]string{
		keyFile(t, keyHex+"0a"): "33 bytes, not 32",
		keyFile(t, ""):          "0 bytes, not 32",
		link:                    "symbolic link",
		fifo:                    "not a regular file",
		t.TempDir():             "not a regular file",
	} {
		if _, err := vault.ReadKey(path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("error = %v, want %q", err, says)
		}
	}
}

func TestASecretCannotBePrintedOrMarshalled(t *testing.T) {
	secret := vault.NewSecret(plain)
	holder := struct{ Exported, unexported vault.Secret }{secret, secret}
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d", "%p"} {
		fmt.Fprintf(&out, strings.Repeat(verb, 3), secret, &secret, holder)
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "secret", secret, "holder", holder)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "secret", secret, "holder", holder)
	if json.NewEncoder(&out).Encode(holder) == nil || gob.NewEncoder(&out).Encode(holder) == nil {
		t.Error("a secret was marshalled")
	}
	if strings.Contains(out.String(), plain) || strings.Contains(out.String(), hex.EncodeToString([]byte(plain))) {
		t.Errorf("the secret is in %s", &out)
	}
}
