package harness

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"battlelab/acp"
	"battlelab/acp/process"
	"battlelab/store/lazy"
)

// fold adds a line of a harness's log to a story.
type fold func(s *story, line []byte)

// logFile is a transcript that grows by whole lines of JSON.
type logFile struct {
	path string
	// begin gives the story that the file's first line continues, and the fold for this reading of it.
	begin func() (story, fold, error)

	story  story
	fold   fold
	read   fs.FileInfo
	offset int64
}

func newLog(path string, newFold func() fold) *logFile {
	return &logFile{path: path, begin: func() (story, fold, error) { return story{}, newFold(), nil }}
}

func (l *logFile) Read() (Past, error) {
	if err := l.advance(-1); err != nil {
		return Past{}, err
	}
	if len(l.story.Moments) == 0 {
		return Past{}, ErrNoTranscript
	}
	return l.story.told(), nil
}

// advance folds the lines that are new, up to an offset unless that is negative.
func (l *logFile) advance(limit int64) error {
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if l.read == nil || !os.SameFile(l.read, info) || info.Size() < l.offset {
		if l.story, l.fold, err = l.begin(); err != nil {
			return err
		}
		l.offset = 0
	}
	if l.read = info; limit < 0 {
		limit = info.Size()
	}
	return eachLine(io.NewSectionReader(file, l.offset, limit-l.offset), func(line []byte) bool {
		l.fold(&l.story, line)
		l.offset += int64(len(line))
		return true
	})
}

// eachLine visits whole lines of any length, while visit says to. A last line that is still being written is left out.
func eachLine(r io.Reader, visit func(line []byte) bool) error {
	in := bufio.NewReaderSize(r, 32<<10)
	var long []byte
	for {
		line, err := in.ReadSlice('\n')
		if len(long) > 0 || errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, line...)
			line = long
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !visit(line):
			return nil
		default:
			long = long[:0]
		}
	}
}

// mentions looks for any of some words, which is far cheaper than decoding a line to find that it is of no use.
func mentions(line []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(line, []byte(word)) })
}

// skim reads a log up to the user's first message, and then those of its last lines that mention titleWord, if there is one.
func skim(path string, f fold, titleWord string) (summary Summary, begun bool) {
	const head, tail = 8 << 20, 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return summary, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return summary, false
	}
	var s story
	_ = eachLine(io.LimitReader(file, head), func(line []byte) bool { // what cannot be read is not listed
		f(&s, line)
		return !s.inTurn
	})
	if begun = s.inTurn || s.Parent != ""; begun && titleWord != "" {
		_ = eachLine(io.NewSectionReader(file, max(info.Size()-tail, 0), tail), func(line []byte) bool { // a title is optional
			if mentions(line, titleWord) {
				f(&s, line)
			}
			return true
		})
	}
	return Summary{Dir: s.dir, Title: s.Title, Opening: s.Opening(), Parent: s.Parent, Updated: info.ModTime()}, begun
}

// summarise looks at files on every core, and keeps the conversations that are in a scope.
func summarise(ctx context.Context, scope Scope, paths []string, look func(path string) (Summary, bool)) ([]Summary, error) {
	all := make([]Summary, len(paths))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(paths) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if summary, ok := look(paths[i]); ok && scope.Holds(summary.Dir) {
					all[i] = summary
				}
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(all, func(s Summary) bool { return s.ID == "" }), context.Cause(ctx)
}

// glob matches a pattern below a folder, whose own name is taken as it is.
func glob(root, pattern string) []string {
	found, _ := fs.Glob(os.DirFS(root), pattern) // only a bad pattern fails
	for i := range found {
		found[i] = filepath.Join(root, found[i])
	}
	return found
}

var plainID = lazy.Regexp(`^[\w-]+$`)

// find gives the file for a pattern in which ID stands for a conversation's id.
func find(root, pattern, id string) (string, error) {
	if plainID().MatchString(id) {
		if found := glob(root, strings.Replace(pattern, "ID", id, 1)); len(found) > 0 {
			return found[0], nil
		}
	}
	return "", ErrNoTranscript
}

// projectLogs is the layout that Claude and Qwen share: a folder for each directory, and a note for each live process.
type projectLogs struct {
	projects, notes string
	// inside leads from a directory's folder to its logs.
	inside    string
	titleWord string
	newFold   func() fold
}

func (p projectLogs) List(ctx context.Context, scope Scope) ([]Summary, error) {
	var paths []string
	for _, folder := range glob(p.projects, "*") {
		if scope.maySlug(filepath.Base(folder)) {
			paths = append(paths, glob(folder, p.inside+"*.jsonl")...)
		}
	}
	return summarise(ctx, scope, paths, func(path string) (Summary, bool) {
		summary, begun := skim(path, p.newFold(), p.titleWord)
		summary.ID = strings.TrimSuffix(filepath.Base(path), ".jsonl")
		return summary, begun
	})
}

func (p projectLogs) Open(conversation, dir string) (Transcript, error) {
	path, err := p.path(conversation, dir)
	return newLog(path, p.newFold), err
}

func (p projectLogs) path(conversation, dir string) (string, error) {
	path, err := find(p.projects, slug(dir)+"/"+p.inside+"ID.jsonl", conversation)
	if err != nil {
		path, err = find(p.projects, "*/"+p.inside+"ID.jsonl", conversation)
	}
	return path, err
}

func (p projectLogs) InUse() (ids []string) {
	for _, path := range glob(p.notes, "*.json") {
		data, _ := os.ReadFile(path) // its process may just have ended
		note := acp.Peek[struct {
			Pid                  int
			SessionID, ProcStart string
		}](data)
		// Qwen puts the boot's id before the time.
		if process.Alive(note.Pid, note.ProcStart[strings.LastIndexByte(note.ProcStart, ':')+1:]) {
			ids = append(ids, note.SessionID)
		}
	}
	return ids
}
