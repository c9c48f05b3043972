package library

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"battlelab/store"
	"battlelab/vault"
)

// UpgradeWarning is what to say before the first write, where [Snapshot.NeedsUpgrade].
const UpgradeWarning = "This moves the variables file to version 4, which an older BattleLab web app cannot open. " +
	"An exact, private backup is kept beside it."

// Migrate moves an older variable store to the current version, as any accepted write does, and returns
// the path of the backup. Where there is nothing to move, it changes nothing and returns "".
func (l *Library) Migrate() (backupPath string, err error) {
	err = l.changeVariables(func(file *variableFile) error {
		if file.Version == variablesVersion {
			return errUnchanged
		}
		backupPath = l.backupPath(file.content)
		return nil
	})
	if err != nil {
		return "", err
	}
	return backupPath, nil
}

// changeVariables writes the file as change leaves it, unless change fails. Change sees
// an older file's records in their current form, and its Version as it was.
func (l *Library) changeVariables(change func(*variableFile) error) error {
	return l.locked(l.paths.Variables, func() error {
		file, fault := l.readVariables()
		if fault != nil {
			return fault
		}
		if file.Version < variablesVersion {
			file.upgradeRecords()
		}
		if err := change(&file); err != nil {
			return err
		}
		secrets, err := store.Lock(filepath.Join(l.paths.SharedLocks, "secrets.lock"), secretsPatience)
		if err != nil {
			return err
		}
		defer secrets.Close()
		if file.Version < variablesVersion {
			if err := l.backUp(file.content); err != nil {
				return fmt.Errorf("cannot upgrade %s: %w", l.paths.Abbreviate(l.paths.Variables), err)
			}
		}
		file.Version = variablesVersion
		slices.SortFunc(file.Variables, storedOrder)
		return writeStore(l, l.paths.Variables, file)
	})
}

func storedOrder(a, b Variable) int {
	return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.project(), b.project()), cmp.Compare(a.Name, b.Name))
}

// upgradeRecords adds what reading has not filled in already.
func (f *variableFile) upgradeRecords() {
	for i := range f.Variables {
		v := &f.Variables[i]
		v.ID = newID()
		f.Identities = append(f.Identities, v.Identity)
		if v.Secret != nil {
			v.Secret.Binding = cmp.Or(v.Secret.Binding, vault.Legacy)
		}
	}
}

// newID is a version 4 UUID without its dashes.
func newID() string {
	var id [16]byte
	rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return hex.EncodeToString(id[:])
}

func (l *Library) backupPath(content []byte) string {
	return fmt.Sprintf("%s.pre-v4-%x", l.paths.Variables, sha256.Sum256(content))
}

func (l *Library) backUp(content []byte) error {
	if isLink(l.paths.Variables) {
		return errors.New("it is a symbolic link; put the file itself there, or name it in AGENT_SESSIONS_TEMPLATE_VARS")
	}
	backup := l.backupPath(content)
	if err := store.KeepAs(l.paths.Variables, backup); !errors.Is(err, fs.ErrExist) {
		return err
	}
	if kept, _ := readRegular(backup, maxStoreSize); isLink(backup) || !bytes.Equal(kept, content) {
		return fmt.Errorf("%s is not the backup that its name claims; move it aside", l.paths.Abbreviate(backup))
	}
	return os.Chmod(backup, 0o600)
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// sealingKey reads the key, and creates it for the first secret.
func (l *Library) sealingKey() (*vault.Key, error) {
	if key, err := vault.ReadKey(l.paths.Key); key != nil || err != nil {
		return key, err
	}
	if err := store.CreateFile(l.paths.Key, vault.NewKeyFile()); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot create the key file %s: %w; check its folder", l.paths.Abbreviate(l.paths.Key), err)
	}
	return vault.ReadKey(l.paths.Key)
}
