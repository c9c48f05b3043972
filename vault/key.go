package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

const (
	keySize   = 32
	keyIDSize = 8
	nonceSize = 12
	tagSize   = 16
)

// Key seals and opens secrets. A nil *Key stands for a key file that does not exist, and opens nothing.
type Key struct {
	id string
	// A closure for the same reason as in [Secret].
	gcm func() cipher.AEAD
}

// NewKeyFile returns the content for a key file that does not exist yet.
func NewKeyFile() []byte {
	raw := make([]byte, keySize)
	rand.Read(raw)
	return raw
}

// ReadKey loads a key file. No file is no error, as it is only made with the first secret: the key is then nil.
func ReadKey(path string) (*Key, error) {
	raw, err := readKeyFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilnil // A nil key is usable.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the key file %s: %w; restore it, or move it aside and enter the secrets again", path, err)
	}
	block, err := aes.NewCipher(raw)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(raw)
	return &Key{id: hex.EncodeToString(sum[:])[:keyIDSize], gcm: func() cipher.AEAD { return gcm }}, nil
}

func readKeyFile(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ELOOP) {
		return nil, errors.New("it is a symbolic link")
	}
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() != keySize:
		return nil, fmt.Errorf("it holds %d bytes, not %d", info.Size(), keySize)
	}
	raw := make([]byte, keySize)
	_, err = io.ReadFull(file, raw)
	return raw, err
}

// ID is the fingerprint by which an envelope names its key, or "" for a nil key.
func (k *Key) ID() string {
	if k == nil {
		return ""
	}
	return k.id
}
