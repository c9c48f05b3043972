package supervisor

import (
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	mostFiles   = 50_000
	largestRead = 1 << 20
)

// fingerprint stands for the files in a directory. Those written since a time count by their content, so writing the same again is no change.
func fingerprint(ctx context.Context, env []string, dir string, since time.Time) uint64 {
	sum := fnv.New64a()
	for _, name := range files(ctx, env, dir) {
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil || ctx.Err() != nil {
			continue
		}
		fmt.Fprintln(sum, name, info.Size(), info.Mode())
		if info.Mode().IsRegular() && info.Size() <= largestRead && info.ModTime().After(since) {
			data, _ := os.ReadFile(path) // one that cannot be read counts by its size
			sum.Write(data)
		} else {
			fmt.Fprintln(sum, info.ModTime().UnixNano())
		}
	}
	return sum.Sum64()
}

// files leaves out what git ignores, or outside a repository the hidden folders and node_modules.
func files(ctx context.Context, env []string, dir string) (names []string) {
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	git.Dir, git.Env = dir, env
	if out, err := git.Output(); err == nil && len(out) > 0 {
		return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case len(names) == mostFiles || ctx.Err() != nil:
			return fs.SkipAll
		case err != nil || name == ".":
		case !entry.IsDir():
			names = append(names, name)
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	return names
}
