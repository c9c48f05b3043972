package library

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"battlelab/vault"
)

// MinSecret is the fewest characters in a secret.
const MinSecret = 8

// recipe is what it takes to assemble a message again with its secrets in it.
type recipe struct {
	template Template
	texts    map[string]string
	typed    map[string]vault.Secret
}

// HasSecrets reports whether the template has a secret field. Such a message is sent by way of
// [Library.Unseal], and is never inserted into a draft or kept in a stored queue.
func (m Message) HasSecrets() bool { return m.recipe != nil }

func mask(name string) string { return "[secret: " + name + "]" }

var maskForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[secret(?:: ` + nameForm + `)?\]`) })

// HoldsMask reports whether text holds "[secret: name]" or "[secret]", as a restored or copied message may.
func HoldsMask(text string) bool { return maskForm().MatchString(text) }

// ReplaceMasks puts one text in the place of every mask.
func ReplaceMasks(text, with string) string { return maskForm().ReplaceAllLiteralString(text, with) }

// Unseal gives the true text of a message and every secret of its template, opening the stored ones
// at this moment. If one is missing or does not open, the error holds a [FieldError].
func (l *Library) Unseal(m Message) (text vault.Secret, values []vault.Secret, err error) {
	if !m.HasSecrets() {
		return vault.NewSecret(m.Text), nil, nil
	}
	resolved, stored := maps.Clone(m.recipe.texts), sync.OnceValue(l.readKeyring)
	for _, field := range m.recipe.template.Fields {
		if field.Kind != KindSecret {
			continue
		}
		secret, typed := m.recipe.typed[field.Name]
		if field.Source == FromLibrary {
			secret, err = stored().open(field.Name)
		} else if !typed {
			err = ErrRequired
		}
		if err != nil {
			return vault.Secret{}, nil, &FieldError{Name: field.Name, Err: err}
		}
		resolved[field.Name], values = secret.Reveal(), append(values, secret)
	}
	plain, tooLong := compose(m.recipe.template, resolved)
	if tooLong != nil {
		return vault.Secret{}, nil, tooLong
	}
	return vault.NewSecret(plain.Text), values, nil
}

// OpenSecret gives the value of a global secret.
func (l *Library) OpenSecret(name string) (vault.Secret, error) {
	secret, err := l.readKeyring().open(name)
	if err != nil {
		return vault.Secret{}, fmt.Errorf("%q %w", name, err)
	}
	return secret, nil
}

// keyring is the variables and the key, as they were at one moment.
type keyring struct {
	variables Snapshot
	key       *vault.Key
	keyErr    error
}

func (l *Library) readKeyring() *keyring {
	file, fault := l.readVariables()
	key, err := vault.ReadKey(l.paths.Key)
	return &keyring{variables: Snapshot{Variables: file.Variables, variablesFault: fault}, key: key, keyErr: err}
}

func (k *keyring) open(name string) (vault.Secret, error) {
	v, err := k.variables.valueFor(Field{Name: name, Kind: KindSecret})
	if err != nil {
		return vault.Secret{}, err
	}
	if k.keyErr != nil {
		return vault.Secret{}, fmt.Errorf("%w: %w", ErrNeedsReentry, k.keyErr)
	}
	secret, err := k.key.Open(*v.Secret, v.sealedWith(v.Secret.Binding))
	if err != nil {
		return vault.Secret{}, needsReentry(name)
	}
	return secret, nil
}

func needsReentry(name string) error {
	return fmt.Errorf("%w, as the key was lost or replaced; enter it again with `%s`", ErrNeedsReentry, setCommand(name, KindSecret))
}

// CheckSecret says why a value cannot be stored as a secret, without quoting it, or returns nil.
func CheckSecret(secret vault.Secret) error {
	_, err := normaliseSecret(secret, MaxValue)
	return err
}

func normaliseSecret(secret vault.Secret, limit int) (vault.Secret, error) {
	value := secret.Reveal()
	switch err := (textRule{limit: limit}).apply("the secret", &value); {
	case err != nil:
		return vault.Secret{}, err
	case utf8.RuneCountInString(value) < MinSecret:
		return vault.Secret{}, fmt.Errorf("the secret is too short; it needs at least %d characters", MinSecret)
	case value != strings.TrimSpace(value):
		return vault.Secret{}, errors.New("the secret starts or ends with white space; take that off")
	}
	return vault.NewSecret(value), nil
}
