package session

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"battlelab/redact"
	"battlelab/store/registry"
)

// Exposed counts the places where text that we stored earlier holds a secret that is known now.
func (m *Manager) Exposed(ctx context.Context) (hits int, err error) { return m.sweep(ctx, false) }

// Erase masks those places in the files themselves, leaves no trace of what was there, and says how many they were.
// It cannot be undone, so call it only when the user has asked for it.
func (m *Manager) Erase(ctx context.Context) (hits int, err error) { return m.sweep(ctx, true) }

func (m *Manager) sweep(ctx context.Context, erasing bool) (hits int, err error) {
	if err := m.knowSecrets(); err != nil || m.nothingStored() {
		return 0, err
	}
	counted := func(mask func(string) string) func(string) string {
		return func(text string) string {
			masked := mask(text)
			if masked != text {
				hits += max(strings.Count(masked, redact.Placeholder)-strings.Count(text, redact.Placeholder), 1)
			}
			return masked
		}
	}
	masks := registry.Masks{Text: counted(m.Redactor.Mask), Title: counted(m.maskTitle)}
	if erasing {
		err = m.registry.Erase(ctx, masks)
	} else {
		err = m.registry.Inspect(ctx, masks)
	}
	dir := filepath.Dir(m.logPath(""))
	logs, _ := os.ReadDir(dir) // there is no folder until a harness prints something
	for _, log := range logs {
		if ctx.Err() != nil {
			return hits, context.Cause(ctx)
		}
		if failure := sweepLog(filepath.Join(dir, log.Name()), masks.Text, erasing); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return hits, err
}

// sweepLog overwrites in place and keeps the length, since a running harness's log is being added to at its end.
func sweepLog(path string, mask func(string) string, erasing bool) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	masked := mask(string(text))
	if err != nil || !erasing || masked == string(text) {
		return err
	}
	_, err = file.WriteAt([]byte(masked+strings.Repeat(" ", max(len(text)-len(masked), 0))), 0)
	return errors.Join(err, file.Sync())
}
