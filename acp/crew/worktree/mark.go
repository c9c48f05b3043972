package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"battlelab/acp/session"
)

// Mark is a checkout at one moment. It holds no name and no text of any file.
type Mark struct {
	Base string `json:"base"`
	// Stamps are those of the files that differed from Base.
	Stamps []string `json:"stamps,omitempty"`
}

// MarkNow marks the checkout that dir is in, for [ChangesSince].
func MarkNow(ctx context.Context, sessions *session.Manager, dir string) (Mark, error) {
	base, files, err := changesFrom(ctx, sessions, dir, "")
	mark := Mark{Base: base}
	for _, f := range files {
		mark.Stamps = append(mark.Stamps, f.stamp())
	}
	return mark, err
}

// ChangesSince is [Changes] from a mark's commit, without the files that are still as they were at the mark.
// With the zero mark, it is Changes.
func ChangesSince(ctx context.Context, sessions *session.Manager, dir string, mark Mark) ([]File, error) {
	_, files, err := changesFrom(ctx, sessions, dir, mark.Base)
	return slices.DeleteFunc(files, func(f File) bool { return slices.Contains(mark.Stamps, f.stamp()) }), err
}

// Fingerprint stands for what some changed files hold now. Committing them does not alter it.
func Fingerprint(files []File) string {
	sum := sha256.New()
	for _, f := range files {
		sum.Write([]byte(f.stamp()))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// stamp goes by the size and time of a file that is too large to read.
func (f File) stamp() string {
	sum, path := sha256.New(), filepath.Join(f.top, f.name)
	fmt.Fprintf(sum, "%q", f.name)
	if info, err := os.Lstat(path); err == nil {
		content, err := readFile(path)
		if err != nil {
			content = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		fmt.Fprint(sum, info.Mode(), content)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
