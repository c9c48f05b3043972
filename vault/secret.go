// Package vault seals and opens the secrets that battlelab shares with the BattleLab web app.
//
// [ReadKey] loads the key file. [Key.Seal] turns a [Secret] into an [Envelope] to store, and [Key.Open] turns it back.
// A Secret cannot be printed, logged or marshalled; its value comes out only through
// [Secret.Reveal], so searching for that name finds every place where one is in the clear.
//
// Secrets are sealed with AES-256-GCM under the key file's 32 bytes. Whoever can read that
// file, which includes any program running as the user, can open them.
package vault

import (
	"errors"
	"fmt"
	"io"
)

// Secret is a value that must not be shown or stored. The zero Secret is empty.
type Secret struct {
	// A closure, because fmt reaches into unexported fields by reflection without calling Format.
	reveal func() string
}

// NewSecret wraps a value.
func NewSecret(value string) Secret { return Secret{reveal: func() string { return value }} }

// Reveal returns the value in the clear.
func (s Secret) Reveal() string {
	if s.reveal == nil {
		return ""
	}
	return s.reveal()
}

// Format prints a mask, whatever the verb.
func (Secret) Format(to fmt.State, _ rune) { _, _ = io.WriteString(to, "[secret]") }

// MarshalText always fails, and with it every encoder that is handed a Secret.
func (Secret) MarshalText() ([]byte, error) {
	return nil, errors.New("a secret cannot be marshalled")
}
