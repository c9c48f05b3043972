package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// LargestFile is the most bytes in a file whose lines are compared.
const LargestFile = 4 << 20

// Kind is what happened to a file.
type Kind string

// The kinds.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
	Renamed  Kind = "renamed"
)

// File is one changed file.
type File struct {
	// Path, from the top of the repository, is safe to show. So is From, the old path of a renamed file.
	Path    string `json:"path"`
	From    string `json:"from,omitempty"`
	Kind    Kind   `json:"kind"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Binary is set where there are no lines to compare, and Note then says why: "binary", "too large" or "repository".
	// For other files, Note tells of a change of mode.
	Binary bool   `json:"binary,omitempty"`
	Note   string `json:"note,omitempty"`

	// name is the path as it is on disk below top, and blob the old content.
	top, name, blob string
}

// Changes lists what differs in the checkout that dir is in: from its base for a worktree, and otherwise from HEAD.
// Committed, uncommitted and new files count alike; ignored and copied ones do not.
func Changes(ctx context.Context, sessions *session.Manager, dir string) ([]File, error) {
	_, files, err := changesFrom(ctx, sessions, dir, "")
	return files, err
}

// changesFrom takes "" for the checkout's own base, and gives the one that it used.
func changesFrom(ctx context.Context, sessions *session.Manager, dir, base string) (string, []File, error) {
	g, err := checkoutOf(ctx, sessions, dir)
	if err != nil {
		return "", nil, err
	}
	w, _, err := Of(sessions, g.dir)
	if err = cmp.Or(err, sessions.RefreshSecrets()); err != nil {
		return "", nil, err
	}
	if w.Root != g.dir {
		w = Worktree{}
	}
	if base = cmp.Or(base, w.Base); base == "" {
		if base, err = g.commit(ctx, "HEAD"); err == nil && base == "" {
			base, err = g.line(ctx, "hash-object", "-t", "tree", "--stdin")
		}
		if err != nil {
			return "", nil, err
		}
	}
	d, err := newDraft(ctx, g, w.Copied)
	if err != nil {
		return "", nil, err
	}
	defer d.close()
	files, err := d.changes(ctx, base)
	return base, files, err
}

func (d *draft) changes(ctx context.Context, base string) ([]File, error) {
	fields, err := d.list(ctx, "-c", "core.bigFileThreshold="+strconv.Itoa(LargestFile), "-c", "diff.autoRefreshIndex=true",
		"diff", "-z", "--raw", "--numstat", "--no-abbrev", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", base, "--")
	if err != nil {
		return nil, err
	}
	files := d.parse(fields)
	for _, path := range d.nested {
		files = append(files, File{Path: shown(d.sessions, path), Kind: Added, Binary: true, Note: "repository", top: d.dir, name: path})
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.name, b.name) })
	return files, nil
}

// parse reads the raw records, and then the counts.
func (d *draft) parse(fields []string) (files []File) {
	next := func() (field string) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	places := map[string]int{}
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		var before, after, newBlob, status string
		f := File{Kind: Modified, top: d.dir}
		_, _ = fmt.Sscan(next()[1:], &before, &after, &f.blob, &newBlob, &status) // the format is fixed
		switch f.name = next(); {
		case status == "A":
			f.Kind, f.blob = Added, ""
		case status == "D":
			f.Kind = Deleted
		case strings.HasPrefix(status, "R"):
			f.Kind, f.From, f.name = Renamed, shown(d.sessions, f.name), next()
		}
		const submodule = "160000"
		if before == submodule || after == submodule {
			f.Binary, f.Note = true, "repository"
		} else if before != after && f.Kind != Added && f.Kind != Deleted {
			f.Note = "mode " + before + " to " + after
		}
		f.Path, places[f.name] = shown(d.sessions, f.name), len(files)
		files = append(files, f)
	}
	for len(fields) > 0 {
		added, rest, _ := strings.Cut(next(), "\t")
		removed, name, _ := strings.Cut(rest, "\t")
		if name == "" {
			_, name = next(), next()
		}
		i, listed := places[name]
		if !listed || files[i].Binary {
			continue
		}
		f := &files[i]
		if f.Binary = added == "-"; !f.Binary {
			f.Added, _ = strconv.Atoi(added)
			f.Removed, _ = strconv.Atoi(removed)
		} else if info, err := os.Lstat(filepath.Join(d.dir, name)); err == nil && info.Size() > LargestFile {
			f.Note = "too large"
		} else {
			f.Note = "binary"
		}
	}
	return files
}

// Patch reads both sides of a file that [Changes] listed, masked. For a Binary one, both are empty.
func Patch(ctx context.Context, sessions *session.Manager, dir string, file File) (transcript.Diff, error) {
	diff := transcript.Diff{Path: file.Path, Created: file.Kind == Added}
	if file.Binary {
		return diff, nil
	}
	g, err := checkoutOf(ctx, sessions, dir)
	if err = cmp.Or(err, sessions.RefreshSecrets()); err != nil {
		return diff, err
	}
	var before, after string
	if file.blob != "" {
		before, err = g.run(ctx, "cat-file", "blob", file.blob)
	}
	if err == nil && file.Kind != Deleted {
		after, err = readFile(filepath.Join(g.dir, file.name))
	}
	if err != nil {
		return diff, fmt.Errorf("%s cannot be read: %s", file.Path, shown(sessions, err.Error()))
	}
	// Control characters are made visible, since taking them out could hide a change.
	safe := func(text string) string { return sessions.Revealed(strings.ReplaceAll(text, "\r\n", "\n")) }
	diff.Old, diff.New = safe(before), safe(after)
	return diff, nil
}

// readFile reads what git would store: for a link, where it leads, and not what is there.
func readFile(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case info.Mode()&os.ModeSymlink != 0:
		return os.Readlink(path)
	case !info.Mode().IsRegular() || info.Size() > LargestFile:
		return "", fmt.Errorf("it is not a plain file of at most %d MiB", LargestFile>>20)
	}
	content, err := os.ReadFile(path)
	return string(content), err
}
