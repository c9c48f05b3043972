package terminal

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/process"
)

const (
	maxBacklog = 8 << 20
	// maxReplies is how many answers may wait for a program that asks without reading.
	maxReplies = 1024
)

// An outbox writes to the program in order, so that nobody else waits for it to read.
type outbox struct {
	pty process.PTY

	mu      sync.Mutex
	queue   []*parcel // the first is being written
	bytes   int
	replies int
}

// A parcel is written with nothing else in between, unless its ctx ends first.
type parcel struct {
	ctx   context.Context
	bytes string
	reply bool
	done  chan error // may be nil
}

func (o *outbox) reply(bytes string) {
	o.post(&parcel{ctx: context.Background(), bytes: bytes, reply: true})
}

func (o *outbox) post(p *parcel) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if p.reply {
		if o.replies == maxReplies {
			return
		}
		o.replies++
	}
	o.bytes += len(p.bytes)
	if o.queue = append(o.queue, p); len(o.queue) == 1 {
		go o.deliver(p)
	}
}

func (o *outbox) backlog() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.bytes
}

func (o *outbox) deliver(first *parcel) {
	for p := first; p != nil; p = o.after(p) {
		err := o.write(p)
		if p.done != nil {
			p.done <- err
		}
	}
}

func (o *outbox) after(p *parcel) (next *parcel) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bytes -= len(p.bytes)
	if p.reply {
		o.replies--
	}
	o.queue[0] = nil
	if o.queue = o.queue[1:]; len(o.queue) == 0 {
		return nil
	}
	return o.queue[0]
}

func (o *outbox) write(p *parcel) error {
	if err := p.ctx.Err(); err != nil {
		return err
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(p.ctx, func() {
		_ = o.pty.SetWriteDeadline(time.Now()) // it may be closed already
		close(interrupted)
	})
	n, err := o.pty.WriteString(p.bytes)
	if !stop() {
		<-interrupted
		_ = o.pty.SetWriteDeadline(time.Time{})
		_, _ = o.pty.WriteString(pasteCloser(p.bytes, n))
		return p.ctx.Err()
	}
	if err != nil {
		return ErrExited
	}
	return nil
}

// pasteCloser is what must follow the first n bytes, or the program would take all later keys for pasted text.
func pasteCloser(bytes string, n int) string {
	const opener, closer = ansi.BracketedPasteStart, ansi.BracketedPasteEnd
	start := strings.LastIndex(bytes[:min(len(bytes), n+len(opener)-1)], opener)
	if start < 0 {
		return ""
	}
	sent := 0
	if end := strings.Index(bytes[start:], closer); end >= 0 {
		sent = min(max(n-start-end, 0), len(closer))
	}
	return bytes[n:max(n, start+len(opener))] + closer[sent:]
}

// A writer posts parcels and waits for each.
type writer struct {
	ctx    context.Context
	outbox *outbox
}

func (w writer) Write(bytes []byte) (int, error) {
	p := &parcel{ctx: w.ctx, bytes: string(bytes), done: make(chan error, 1)}
	w.outbox.post(p)
	select {
	case err := <-p.done:
		if err != nil {
			return 0, err
		}
		return len(bytes), nil
	case <-w.ctx.Done():
		return 0, w.ctx.Err()
	}
}
