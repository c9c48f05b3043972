package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"syscall"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// TailSize is how much of the end of a background command's output is read.
const TailSize = 256 << 10

// ChildUpdate is a child as it is now.
type ChildUpdate struct {
	Child transcript.Child
	// Entries is what has changed of an agent's conversation, and Output the end of a shell's.
	Entries []transcript.Entry
	Output  string
	// Problem is why there is neither.
	Problem error
}

// ChildView follows one child.
type ChildView struct {
	session *Session
	id      string
	changed <-chan struct{}
	last    transcript.Child
	seen    transcript.Revision

	below harness.Below
	// read is the conversation as it was last read from the harness's files.
	read []transcript.Entry
}

// View starts following a child. It does no I/O.
func (s *Session) View(child string) *ChildView { return &ChildView{session: s, id: child} }

// Next gives the child at once, and from then on when it may have changed. Call it from one goroutine at a time.
func (v *ChildView) Next(ctx context.Context) (ChildUpdate, error) {
	s := v.session
	if v.changed != nil {
		var again <-chan time.Time
		if v.last.Running() {
			again = time.After(pollEvery)
		}
		select {
		case <-v.changed:
		case <-again:
		case <-ctx.Done():
			return ChildUpdate{}, context.Cause(ctx)
		}
	}
	_, v.changed = s.watch()
	update, onDisk := v.fromMemory()
	if v.last = update.Child; onDisk {
		update.Problem = s.manager.scrub(v.fromDisk(&update))
	}
	return update, nil
}

func (v *ChildView) fromMemory() (update ChildUpdate, onDisk bool) {
	s := v.session
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.tree.byID[v.id]
	if n == nil {
		return ChildUpdate{Problem: errors.New("the session has no such child")}, false
	}
	update.Child = n.Child
	switch {
	case n.Kind == transcript.ChildShell && n.Output == "":
		in := s.root
		if above := s.tree.byID[n.Parent]; above != nil && above.talk != nil {
			in = above.talk
		}
		onDisk = true // unless the conversation has its call
		for seq := in.Len() - 1; seq >= 0 && update.Output == ""; seq-- {
			if entry := in.At(seq); entry.Tool != nil && entry.Tool.ID == n.Call {
				update.Output, onDisk = lastPart(entry.Text, len(entry.Text) > TailSize), false
			}
		}
	case n.Kind == transcript.ChildAgent && n.Streams && n.talk != nil && v.read == nil:
		update.Entries, v.seen = n.talk.Since(v.seen)
	default:
		return update, n.Kind != transcript.ChildWorkflow && !n.Kind.Attached()
	}
	return update, onDisk
}

func (v *ChildView) fromDisk(update *ChildUpdate) (err error) {
	s := v.session
	if v.below == nil {
		if err := s.unveil(); err != nil {
			return err
		}
		v.below = s.below()
	}
	if update.Child.Kind == transcript.ChildShell {
		update.Output, err = v.shellOutput(update.Child)
		return err
	}
	if v.below == nil {
		return errors.New("this agent's conversation was not kept")
	}
	past, err := v.below.Conversation(v.id)
	if err != nil {
		return err
	}
	// A reader ends every turn, also one that is still running.
	if n := len(past.Moments); n > 0 && update.Child.Running() {
		if _, ends := past.Moments[n-1].Event.(transcript.TurnEnded); ends {
			past.Moments = past.Moments[:n-1]
		}
	}
	for seq, entry := range s.play(past.Moments) {
		if entry.Tool != nil && entry.Tool.Status == transcript.Cancelled && update.Child.Running() {
			entry.Tool.Status = transcript.InProgress
		}
		if seq == len(v.read) {
			v.read = append(v.read, transcript.Entry{})
		}
		was := v.read[seq]
		if entry.Rewrites = was.Rewrites; entry.Kind == was.Kind && entry.Text == was.Text && reflect.DeepEqual(entry.Tool, was.Tool) {
			continue
		}
		if !strings.HasPrefix(entry.Text, was.Text) {
			entry.Rewrites++
		}
		v.read[seq], update.Entries = entry, append(update.Entries, entry)
	}
	return nil
}

// tail reads the end of a shell's output, however large the file is.
func (m *Manager) tail(shell transcript.Child) (string, error) {
	file, err := os.OpenFile(shell.Output, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", fmt.Errorf("its output cannot be read: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", errors.New("its output is not in a plain file")
	}
	// More is read than is shown, so that a secret that the cut runs through is still recognised.
	from := max(info.Size()-2*TailSize, 0)
	raw, err := io.ReadAll(io.NewSectionReader(file, from, info.Size()-from))
	return m.shown(shell, string(raw), from > 0), err
}

// shown is the end of a shell's raw output, masked.
func (m *Manager) shown(shell transcript.Child, raw string, cut bool) string {
	stream := m.Redactor.Stream()
	text := stream.Write(raw).Text
	if !shell.Running() {
		text += stream.Flush().Text
	}
	return lastPart(text, cut || len(text) > TailSize)
}

// lastPart is the end of a text, from the start of a line where it is cut.
func lastPart(text string, cut bool) string {
	text = text[max(len(text)-TailSize, 0):]
	if _, rest, found := strings.Cut(text, "\n"); cut && found && rest != "" {
		return rest
	}
	return strings.ToValidUTF8(text, "")
}
