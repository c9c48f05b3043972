package vault_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"battlelab/vault"
)

func TestBundle(t *testing.T) {
	const value = "two lines\nof <secret> é"
	passphrase := vault.NewSecret("caf\u00e9 au lait")
	sealed, err := vault.SealBundle(map[string]vault.Secret{"token": vault.NewSecret(value)}, passphrase)
	if err != nil || bytes.Contains(sealed, []byte("two lines")) {
		t.Fatalf("sealed as %q, %v", sealed, err)
	}
	opened, err := vault.OpenBundle(sealed, vault.NewSecret("cafe\u0301 au lait"))
	if err != nil || len(opened) != 1 || opened["token"].Reveal() != value {
		t.Errorf("opened as %v, %v", opened, err)
	}
	if _, err := vault.OpenBundle(sealed, vault.NewSecret("another one")); !errors.Is(err, vault.ErrPassphrase) {
		t.Errorf("with the wrong passphrase: %v", err)
	}

	with := func(offset int, b byte) []byte {
		changed := bytes.Clone(sealed)
		changed[offset] = b
		return changed
	}
	for name, tc := range map[string]struct {
		bundle []byte
		says   string
	}{
		"newer":       {with(0, 2), "update battlelab"},
		"no passes":   {with(1, 0), "out of range"},
		"many passes": {with(1, 200), "out of range"},
		"no lanes":    {with(2, 0), "out of range"},
		"much memory": {with(3, 0xff), "out of range"},
		"cheapened":   {with(1, 1), "altered"},
		"truncated":   {sealed[:len(sealed)-1], "altered"},
		"empty":       {nil, "cut short"},
	} {
		if _, err := vault.OpenBundle(tc.bundle, passphrase); err == nil || !strings.Contains(err.Error(), tc.says) {
			t.Errorf("%s: %v, want %q", name, err, tc.says)
		}
	}
}

func TestBundleRefusesAShortPassphrase(t *testing.T) {
	if _, err := vault.SealBundle(nil, vault.NewSecret("seven77")); err == nil {
		t.Error("it was accepted")
	}
}
