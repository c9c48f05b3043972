package vault

import (
	"bytes"
	"errors"
	"strings"
)

// ErrNeedsReentry means that a well-formed secret does not open: the key is lost or
// was replaced, or the secret was altered or moved to another name.
var ErrNeedsReentry = errors.New("it does not open with the current key and needs re-entry")

// Binding says which form of its name a secret was sealed with.
type Binding string

// The bindings. The oldest envelopes have none, which means [Legacy].
const (
	Scoped Binding = "scoped"
	Legacy Binding = "legacy"
)

// Envelope is a sealed secret as it is stored.
type Envelope struct {
	Binding Binding `json:"aad,omitempty"`
	// Sealed is the ciphertext followed by its tag.
	Sealed []byte `json:"ct"`
	KeyID  string `json:"kid"`
	Nonce  []byte `json:"nonce"`
}

// Check says why the envelope could not be opened by any key, or returns nil.
func (e Envelope) Check() error {
	switch {
	case e.Binding != "" && e.Binding != Scoped && e.Binding != Legacy:
		return errors.New("its aad is neither scoped nor legacy")
	case len(e.KeyID) != keyIDSize || strings.Trim(e.KeyID, "0123456789abcdef") != "":
		return errors.New("its key id is not 8 hex digits")
	case len(e.Nonce) != nonceSize:
		return errors.New("its nonce is not 12 bytes")
	case len(e.Sealed) <= tagSize:
		return errors.New("its ciphertext is too short")
	}
	return nil
}

// Open decrypts an envelope. The context is the additional data that it was sealed with.
func (k *Key) Open(e Envelope, context string) (Secret, error) {
	if err := e.Check(); err != nil {
		return Secret{}, err
	}
	if e.KeyID != k.ID() {
		return Secret{}, ErrNeedsReentry
	}
	plain, err := k.open(e.Nonce, e.Sealed, []byte(context))
	if err != nil {
		return Secret{}, ErrNeedsReentry
	}
	return NewSecret(string(plain)), nil
}

// ParseFile reads the content of a sealed secret file as an envelope.
func ParseFile(content []byte) (Envelope, error) {
	rest, ok := bytes.CutPrefix(content, []byte("BLSF1\n"))
	if !ok || len(rest) < keyIDSize+nonceSize {
		return Envelope{}, errors.New("it is not a sealed secret file")
	}
	keyID, rest := rest[:keyIDSize], rest[keyIDSize:]
	return Envelope{Binding: Scoped, KeyID: string(keyID), Nonce: rest[:nonceSize], Sealed: rest[nonceSize:]}, nil
}
