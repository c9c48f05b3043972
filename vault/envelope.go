package vault

import (
	"bytes"
	"crypto/rand"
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

// Seal encrypts a secret. The context is its scoped name, without which it will not open.
func (k *Key) Seal(secret Secret, context string) (*Envelope, error) {
	if k == nil {
		return nil, errors.New("there is no key file to seal the secret with; try again")
	}
	e := &Envelope{Binding: Scoped, KeyID: k.id, Nonce: make([]byte, nonceSize)}
	rand.Read(e.Nonce)
	e.Sealed = k.gcm().Seal(nil, e.Nonce, []byte(secret.Reveal()), []byte(context))
	return e, e.Check()
}

// Open decrypts an envelope. The context is the additional data that it was sealed with.
func (k *Key) Open(e Envelope, context string) (Secret, error) {
	plain, err := k.decrypt(e, context)
	if err != nil {
		return Secret{}, err
	}
	return NewSecret(string(plain)), nil
}

// Fits reports whether an envelope would open, and leaves its value nowhere.
func (k *Key) Fits(e Envelope, context string) bool {
	plain, err := k.decrypt(e, context)
	clear(plain)
	return err == nil
}

func (k *Key) decrypt(e Envelope, context string) ([]byte, error) {
	if err := e.Check(); err != nil {
		return nil, err
	}
	if e.KeyID != k.ID() {
		return nil, ErrNeedsReentry
	}
	plain, err := k.gcm().Open(nil, e.Nonce, e.Sealed, []byte(context))
	if err != nil {
		return nil, ErrNeedsReentry
	}
	return plain, nil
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
