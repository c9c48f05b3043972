package bundle

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"battlelab/vault"
)

// Bundle is an exported library, open for import. The caller closes it.
type Bundle struct {
	manifest manifest
	archive  *zip.ReadCloser
	secrets  map[string]vault.Secret
}

// Open reads an export and checks its limits. Its secrets stay sealed.
func Open(path string) (*Bundle, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return nil, fmt.Errorf("%s is not a whole library export; make one with `battlelab library export`", path)
	}
	if err != nil {
		return nil, err
	}
	b := &Bundle{archive: archive}
	if err := b.readManifest(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot import %s: %w", path, err), archive.Close())
	}
	return b, nil
}

// Close releases the file.
func (b *Bundle) Close() error { return b.archive.Close() }

// Sealed reports whether the bundle has secrets, which [Bundle.Unlock] opens.
func (b *Bundle) Sealed() bool { return len(b.manifest.Secrets) > 0 }

// Unlock makes the secrets part of the import.
func (b *Bundle) Unlock(passphrase vault.Secret) (err error) {
	b.secrets, err = vault.OpenBundle(b.manifest.Secrets, passphrase)
	return err
}

func (b *Bundle) readManifest() error {
	data, err := b.read(manifestName, maxManifest)
	if err != nil {
		return damaged(err)
	}
	// The version comes first, as a newer file need not have this form.
	var head struct {
		Version int `json:"battlelab_library"`
	}
	switch err := json.Unmarshal(data, &head); {
	case head.Version > version:
		return fmt.Errorf("it is of version %d, from a newer program; update battlelab", head.Version)
	case err != nil || head.Version < 1:
		return damaged(cmp.Or(err, errors.New("it has no version")))
	}
	if err := json.Unmarshal(data, &b.manifest); err != nil {
		return damaged(err)
	}
	return damaged(b.checkLimits())
}

func damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the export is damaged (%w); export it again", cause)
}

func (b *Bundle) checkLimits() error {
	m := b.manifest
	if len(m.Templates)+len(m.Variables)+len(m.Collections) > maxRecords {
		return fmt.Errorf("it has more than %d records", maxRecords)
	}
	var total int64
	for _, t := range m.Templates {
		for _, picture := range t.Pictures {
			size, err := b.size(picture.Entry, maxPicture)
			if err != nil {
				return err
			}
			if total += size; total > maxPictures {
				return fmt.Errorf("its images come to more than %d GiB", maxPictures>>30)
			}
		}
	}
	return nil
}

// size can be trusted, as the zip reader refuses an entry that outgrows what it claims.
func (b *Bundle) size(entry string, limit int64) (int64, error) {
	info, err := fs.Stat(b.archive, entry)
	if err != nil {
		return 0, err
	}
	if info.Size() < 0 || info.Size() > limit {
		return 0, fmt.Errorf("%s is larger than %d MiB", entry, limit>>20)
	}
	return info.Size(), nil
}

func (b *Bundle) read(entry string, limit int64) ([]byte, error) {
	if _, err := b.size(entry, limit); err != nil {
		return nil, err
	}
	file, err := b.archive.Open(entry)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
