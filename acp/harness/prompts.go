package harness

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Prompt is a message that a harness holds to be a person's. Its text is raw.
type Prompt struct {
	Source
	At   time.Time
	Text string
	// TooLong is set, and Text empty, for one beyond [LongestPrompt].
	TooLong bool
}

// Source is the conversation that a prompt is in.
type Source struct {
	ID, Dir string
	// Parent is the conversation that it was forked from, if that is known.
	Parent string
	// Ours is set where the harness noted that battlelab began it.
	Ours bool
}

// Recent chooses conversations: those that have changed since a time, and some by id. A reader may give more.
type Recent struct {
	Since time.Time
	Also  []string
}

func (r Recent) has(file fs.FileInfo) bool {
	const named = 8 // the least of an id that any harness puts in a file's name
	return !file.ModTime().Before(r.Since) ||
		slices.ContainsFunc(r.Also, func(id string) bool { return strings.Contains(file.Name(), id[:min(len(id), named)]) })
}

// promptLog is how one file is searched for prompts.
type promptLog struct {
	// keep is for [sieve.each], and passes the lines that fold needs.
	keep func(head []byte) int
	fold fold
	// source is asked at each prompt, and turns down a subagent's.
	source func(*story) (Source, bool)
}

// keepIf passes a line that may be a prompt.
func keepIf(may bool) int {
	if may {
		return LongestPrompt
	}
	return 0
}

// siftLogs searches files on several cores. One that cannot be read does not stop the rest.
func siftLogs(ctx context.Context, recent Recent, paths []string, open func(path string) promptLog, visit func(Prompt)) error {
	const mostWorkers = 8
	failures := make([]error, len(paths))
	var next atomic.Int64
	var turn sync.Mutex
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(paths)) {
		workers.Go(func() {
			lines := newSieve()
			for i := int(next.Add(1)) - 1; i < len(paths) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				info, err := os.Stat(paths[i])
				if err == nil && info.Mode().IsRegular() && recent.has(info) {
					err = open(paths[i]).sift(ctx, lines, paths[i], func(prompt Prompt) {
						turn.Lock()
						defer turn.Unlock()
						visit(prompt)
					})
				}
				if !errors.Is(err, fs.ErrNotExist) {
					failures[i] = err
				}
			}
		})
	}
	workers.Wait()
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return failures[i]
	}
	return context.Cause(ctx)
}

func (l promptLog) sift(ctx context.Context, lines *sieve, path string, visit func(Prompt)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var s story
	return lines.each(ctx, file, l.keep, func(line []byte) {
		s.Moments = s.Moments[:0]
		l.fold(&s, line)
		for _, moment := range s.Moments {
			if text, typed := moment.Typed(); typed {
				if source, ok := l.source(&s); ok {
					source.offer(moment.At, text, visit)
				}
			}
		}
	})
}

func (s Source) offer(at time.Time, text string, visit func(Prompt)) {
	switch {
	case s.ID == "" || !(Scope{}).Holds(s.Dir) || untyped().MatchString(text):
	case strings.Contains(text, elided):
		visit(Prompt{Source: s, At: at, TooLong: true})
	default:
		visit(Prompt{Source: s, At: at, Text: withoutPreface(text)})
	}
}

// listable fails for a folder that is there and cannot be read, of which glob says nothing.
func listable(folder string) error {
	if _, err := os.ReadDir(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func logName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".jsonl") }
