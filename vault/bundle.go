package vault

import (
	"bytes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/text/unicode/norm"
)

// ErrPassphrase means that a well-formed bundle does not open.
var ErrPassphrase = errors.New("the passphrase is wrong, or the sealed secrets were altered")

const (
	bundleVersion = 1
	minPassphrase = 8

	// A bundle names its own cost, so these bound the time and memory that opening one can take.
	maxPasses    = 10
	maxMemoryKiB = 256 << 10
	maxLanes     = 16
)

// bundleHeader starts a bundle, big-endian, and is the additional data for the ciphertext that follows.
type bundleHeader struct {
	Version   uint8
	Passes    uint8
	Lanes     uint8
	MemoryKiB uint32
	Salt      [16]byte
	Nonce     [chacha20poly1305.NonceSizeX]byte
}

// SealBundle seals named secrets under a passphrase, with Argon2id and XChaCha20-Poly1305.
func SealBundle(secrets map[string]Secret, passphrase Secret) ([]byte, error) {
	if utf8.RuneCountInString(passphrase.Reveal()) < minPassphrase {
		return nil, fmt.Errorf("the passphrase is too short; give one of at least %d characters", minPassphrase)
	}
	values := make(map[string]string, len(secrets))
	for name, secret := range secrets {
		values[name] = secret.Reveal()
	}
	plain, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	// The cost is RFC 9106's second recommendation.
	header := bundleHeader{Version: bundleVersion, Passes: 3, Lanes: 4, MemoryKiB: 64 << 10}
	rand.Read(header.Salt[:])
	rand.Read(header.Nonce[:])
	start, err := binary.Append(nil, binary.BigEndian, header)
	if err != nil {
		return nil, err
	}
	aead, err := header.cipher(passphrase)
	if err != nil {
		return nil, err
	}
	return aead.Seal(bytes.Clone(start), header.Nonce[:], plain, start), nil
}

// OpenBundle reverses [SealBundle].
func OpenBundle(bundle []byte, passphrase Secret) (map[string]Secret, error) {
	var header bundleHeader
	size, err := binary.Decode(bundle, binary.BigEndian, &header)
	if err != nil {
		return nil, errors.New("the sealed secrets are cut short; export them again")
	}
	aead, err := header.cipher(passphrase)
	if err != nil {
		return nil, err
	}
	plain, err := aead.Open(nil, header.Nonce[:], bundle[size:], bundle[:size])
	if err != nil {
		return nil, ErrPassphrase
	}
	var values map[string]string
	if json.Unmarshal(plain, &values) != nil { // its error could quote a secret
		return nil, errors.New("the sealed secrets are damaged; export them again")
	}
	secrets := make(map[string]Secret, len(values))
	for name, value := range values {
		secrets[name] = NewSecret(value)
	}
	return secrets, nil
}

func (h bundleHeader) cipher(passphrase Secret) (cipher.AEAD, error) {
	switch {
	case h.Version != bundleVersion:
		return nil, fmt.Errorf("the secrets are sealed in version %d; update battlelab to open them", h.Version)
	case h.Passes < 1 || h.Passes > maxPasses || h.Lanes < 1 || h.Lanes > maxLanes || h.MemoryKiB > maxMemoryKiB:
		return nil, errors.New("the sealed secrets name a cost that is out of range; export them again")
	}
	// Another machine's keyboard may compose an accent differently.
	typed := norm.NFC.String(passphrase.Reveal())
	key := argon2.IDKey([]byte(typed), h.Salt[:], uint32(h.Passes), h.MemoryKiB, h.Lanes, chacha20poly1305.KeySize)
	return chacha20poly1305.NewX(key)
}
