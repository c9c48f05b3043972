package harness

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/store/lazy"
)

// ErrNoTranscript means that a harness has no file for a conversation, or none that we can make sense of.
var ErrNoTranscript = errors.New("the harness has no transcript of this conversation")

// Reader reads the conversations that a harness keeps on disk, on whichever route they ran. It never writes.
type Reader interface {
	// List finds the conversations that a person has begun, reading little of each.
	List(ctx context.Context, scope Scope) ([]Summary, error)
	// Open finds a conversation's transcript. dir is where it ran.
	Open(conversation, dir string) (Transcript, error)
	// InUse gives the ids of the conversations that some process of the harness has open, ours too.
	InUse() []string
	// Prompts visits, one at a time, the user's messages in conversations that are no subagent's. It holds little in memory.
	// After an error, it has still visited all that it could read.
	Prompts(ctx context.Context, recent Recent, visit func(Prompt)) error
	// Archived gives the ids of the conversations that have been put away.
	Archived(ctx context.Context) ([]string, error)
}

// Transcript follows one conversation. It is for one goroutine at a time.
type Transcript interface {
	// Read gives all of the conversation so far. Reading again costs little beyond what is new.
	Read() (Past, error)
}

// Summary is a conversation in a list. Its text is raw.
type Summary struct {
	ID, Dir string
	// Title is the harness's name for it, if any, and Opening the user's first message.
	Title, Opening string
	// Parent is the conversation that it was forked from, if that is known.
	Parent  string
	Updated time.Time
}

// Scope says where conversations must have run to be listed. The zero value is anywhere.
type Scope struct {
	Dirs []string
	// Below takes in the directories inside those.
	Below bool
}

// Holds reports whether a directory is in the scope.
func (s Scope) Holds(dir string) bool {
	if IsConsultDir(dir) {
		return false
	}
	return s.Dirs == nil || slices.ContainsFunc(s.Dirs, func(root string) bool {
		return dir == root || s.Below && strings.HasPrefix(dir, root+"/")
	})
}

var notInSlug = lazy.Regexp(`[^a-zA-Z0-9]`)

// slug is the name that Claude and Qwen give to a directory's folder. Claude ends a very long one with a hash.
func slug(dir string) string {
	name := notInSlug().ReplaceAllString(dir, "-")
	return name[:min(len(name), 200)]
}

// maySlug reports whether a folder with this name may hold conversations of the scope.
func (s Scope) maySlug(name string) bool {
	return s.Dirs == nil || slices.ContainsFunc(s.Dirs, func(root string) bool {
		// They count a character beyond the basic plane as two, so only the letters are compared.
		letters, wanted := strings.ReplaceAll(slug(name), "-", ""), strings.ReplaceAll(slug(root), "-", "")
		return letters == wanted || (s.Below || len(root) > 200) && strings.HasPrefix(letters, wanted)
	})
}

// Reader returns the harness's reader for a user's environment, or nil if only its ACP route can tell what it has.
func (h Harness) Reader(env []string) Reader {
	if h.reader == nil {
		return nil
	}
	return h.reader(slices.Concat(env, h.Env))
}

// folder is the value of a variable, or else a path below the home.
func (e environ) folder(override string, belowHome ...string) string {
	return cmp.Or(e.get(override), filepath.Join(e.get("HOME"), filepath.Join(belowHome...)))
}

// Read is a conversation's transcript as it is now.
func Read(reader Reader, conversation, dir string) (Past, error) {
	file, err := reader.Open(conversation, dir)
	if err != nil {
		return Past{}, err
	}
	return file.Read()
}
