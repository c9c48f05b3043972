package library

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sys/unix"

	"battlelab/vault"
)

// Secrets opens every stored secret, in every scope, so that each can be redacted. That includes
// secret files, text or not, but not a secret that needs re-entry, which nobody can read.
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
		return oneSecret(secret, err)
	case r.File != nil:
		envelope, context, err := l.readSecretFile(r.Identity, r.File.Revision)
		if err != nil {
			return nil, err
		}
		return oneSecret(key.Open(envelope, context))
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

func oneSecret(secret vault.Secret, err error) ([]vault.Secret, error) {
	if err != nil {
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

func (l *Library) secretFiles() string {
	return filepath.Join(filepath.Dir(l.paths.Variables), "secret-files")
}

func (l *Library) secretFilePath(id string, revision int) string {
	return filepath.Join(l.secretFiles(), fmt.Sprintf("%s.%d.bin", id, revision))
}

// readSecretFile returns a secret file's envelope, and what it was sealed with.
func (l *Library) readSecretFile(id Identity, revision int) (envelope vault.Envelope, context string, err error) {
	// The id becomes part of a path.
	if err := recordIDShape.check("the id", id.ID); err != nil {
		return vault.Envelope{}, "", err
	}
	path := l.secretFilePath(id.ID, revision)
	content, err := readRegular(path, 4*maxSecretFile)
	if err == nil {
		envelope, err = vault.ParseFile(content)
	}
	if err != nil {
		return vault.Envelope{}, "", fmt.Errorf("secret-files/%s: %w", filepath.Base(path), err)
	}
	return envelope, fmt.Sprintf("secret_file:%s:%s:%d", id.scopedName(), id.ID, revision), nil
}

// unopenable returns the scoped names of the secrets that need re-entry.
func (l *Library) unopenable(variables []Variable) set[string] {
	// A key file that cannot be used opens as little as none.
	key, _ := vault.ReadKey(l.paths.Key)
	names := set[string]{}
	for _, v := range variables {
		switch {
		case v.Secret != nil:
			names[v.scopedName()] = !key.Fits(*v.Secret, v.sealedWith(v.Secret.Binding))
		case v.File != nil:
			envelope, context, err := l.readSecretFile(v.Identity, v.File.Revision)
			names[v.scopedName()] = err != nil || !key.Fits(envelope, context)
		}
	}
	return names
}

// SecretsStamp changes whenever what [Library.Secrets] reads may have changed. It costs three stat calls:
// a secret file is never rewritten, so its folder stands for it.
func (l *Library) SecretsStamp() string {
	var stamp []byte
	for _, path := range []string{l.paths.Variables, l.paths.Key, l.secretFiles()} {
		var info unix.Stat_t
		err := unix.Stat(path, &info)
		stamp = fmt.Appendln(stamp, err, info.Ino, info.Size, info.Mode, info.Mtim, info.Ctim)
	}
	return string(stamp)
}
