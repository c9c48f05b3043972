package library

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"battlelab/vault"
)

// Secrets opens every stored secret, in every scope, so that each can be redacted. That includes
// secret files that hold text, but not a secret that needs re-entry, which nobody can read.
//
// An error means that there may be secrets beyond those returned with it. Damage that cannot
// hide one, such as an invalid text variable or an unknown key, is not an error.
func (l *Library) Secrets() ([]vault.Secret, error) {
	doc, fault := l.readDocument(l.paths.Variables, "variables", variablesVersion)
	if fault != nil {
		return nil, fault
	}
	if doc.members == nil {
		return nil, nil
	}
	key, err := vault.ReadKey(l.paths.Key)
	if err != nil {
		return nil, err
	}
	var secrets []vault.Secret
	var problems []error
	for i, record := range doc.records {
		opened, err := l.openRecord(key, record)
		if err != nil {
			problems = append(problems, fmt.Errorf("the secret in variable %d cannot be read: %w", i+1, err))
		}
		secrets = append(secrets, opened...)
	}
	if fault := l.damage(l.paths.Variables, problems); fault != nil {
		return secrets, fault
	}
	return secrets, nil
}

// sealedRecord is as much of a variable as it takes to open it.
type sealedRecord struct {
	Identity
	Secret *vault.Envelope `json:"secret"`
	File   *SecretFile     `json:"file"`
	Ref    Scope           `json:"ref"`
	Unset  bool            `json:"unset"`
}

func (l *Library) openRecord(key *vault.Key, record jsontext.Value) ([]vault.Secret, error) {
	var keys object
	if err := decode(record, &keys, undecoded); err != nil || isPlainText(keys) {
		return nil, err
	}
	var r sealedRecord
	if err := cmp.Or(decode(record, &r, undecoded), r.normalise()); err != nil {
		return nil, err
	}
	switch {
	case r.Secret != nil && r.File != nil:
		return nil, errors.New("it has both an envelope and a file")
	case r.Secret != nil:
		secret, err := key.Open(*r.Secret, r.sealedWith(r.Secret.Binding))
		if errors.Is(err, vault.ErrNeedsReentry) {
			return nil, nil
		}
		return textOnly(secret, err)
	case r.File != nil:
		return textOnly(l.openSecretFile(key, r.Identity, r.File.Revision))
	}
	return nil, require(r.Ref != "" || r.Unset, "it has no envelope")
}

func isPlainText(keys object) bool {
	kind := KindText
	if keys["kind"] != nil && decode(keys["kind"], &kind) != nil {
		return false
	}
	return kind == KindText && keys["secret"] == nil && keys["file"] == nil
}

func textOnly(secret vault.Secret, err error) ([]vault.Secret, error) {
	if err != nil || !utf8.ValidString(secret.Reveal()) {
		return nil, err
	}
	return []vault.Secret{secret}, nil
}

func (id Identity) sealedWith(binding vault.Binding) string {
	if binding == vault.Scoped {
		return id.scopedName()
	}
	return id.Name
}

func (l *Library) openSecretFile(key *vault.Key, id Identity, revision int) (vault.Secret, error) {
	// The id becomes part of a path.
	if err := recordIDShape.check("the id", id.ID); err != nil {
		return vault.Secret{}, err
	}
	name := filepath.Join("secret-files", fmt.Sprintf("%s.%d.bin", id.ID, revision))
	content, err := readRegular(filepath.Join(filepath.Dir(l.paths.Variables), name), 4*maxSecretFile)
	if err != nil {
		return vault.Secret{}, fmt.Errorf("%s: %w", name, err)
	}
	envelope, err := vault.ParseFile(content)
	if err != nil {
		return vault.Secret{}, fmt.Errorf("%s: %w", name, err)
	}
	return key.Open(envelope, fmt.Sprintf("secret_file:%s:%s:%d", id.scopedName(), id.ID, revision))
}
