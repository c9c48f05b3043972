package acp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
)

// MaxLine is the longest message that a harness may send.
const MaxLine = 64 << 20

var errLineTooLong = fmt.Errorf("it sent a line of more than %d MB", MaxLine>>20)

// transport is JSON-RPC over lines. The SDK's own hangs up on a burst or a long line; this one
// has no queue on the way in, so a busy reader slows the harness down instead.
type transport struct {
	out io.Writer

	mu      sync.Mutex
	outbox  []outgoing
	writing bool
	lastID  int
	waiting map[int]func(json.RawMessage, error)
	closed  error
}

type outgoing struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  any               `json:"params,omitempty"`
	Result  any               `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

// send never blocks, even on a harness that has stopped reading.
func (t *transport) send(message outgoing) {
	message.Version = "2.0"
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outbox = append(t.outbox, message)
	if !t.writing {
		t.writing = true
		go t.write()
	}
}

func (t *transport) write() {
	encoder := json.NewEncoder(t.out)
	encoder.SetEscapeHTML(false)
	for {
		t.mu.Lock()
		batch := t.outbox
		t.outbox, t.writing = nil, len(batch) > 0
		t.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, message := range batch {
			_ = encoder.Encode(message) // a broken pipe means an exit, which the reader reports
		}
	}
}

// request sends a request. The pump calls done, so a response takes its place among the updates.
func request[Params, Result any](t *transport, method string, params Params, done func(Result, error)) {
	deliver := func(raw json.RawMessage, err error) {
		var result Result
		if err == nil && given(raw) {
			if err = json.Unmarshal(raw, &result); err != nil {
				err = fmt.Errorf("its answer to %s is not valid: %w", method, err)
			}
		}
		done(result, err)
	}
	t.mu.Lock()
	closed := t.closed
	t.lastID++
	id := t.lastID
	if closed == nil {
		t.waiting[id] = deliver
	}
	t.mu.Unlock()
	if closed != nil {
		go deliver(nil, closed)
		return
	}
	t.send(outgoing{ID: strconv.AppendInt(nil, int64(id), 10), Method: method, Params: params})
}

// call sends a request and waits until the pump has given a good result to apply.
// A result that comes after ctx has ended is still applied, since the harness has acted on the request.
func call[Params, Result any](ctx context.Context, t *transport, method string, params Params, apply func(Result)) error {
	finished := make(chan error, 1)
	request(t, method, params, func(result Result, err error) {
		if err == nil {
			apply(result)
		}
		finished <- err
	})
	select {
	case err := <-finished:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// answered hands a response to whoever waits for it, and reports whether anyone did.
func (t *transport) answered(id, result, failure json.RawMessage) bool {
	n, _ := strconv.Atoi(string(bytes.Trim(id, `"`)))
	t.mu.Lock()
	done := t.waiting[n]
	delete(t.waiting, n)
	t.mu.Unlock()
	switch {
	case done == nil:
	case given(failure):
		done(nil, refusal(failure))
	default:
		done(result, nil)
	}
	return done != nil
}

// close fails the requests that are waiting, and all later ones.
func (t *transport) close(cause error) {
	t.mu.Lock()
	waiting := t.waiting
	t.waiting, t.closed = nil, cause
	t.mu.Unlock()
	for _, done := range waiting {
		done(nil, cause)
	}
}

// readLines calls each for every line until the input ends. Unlike a Scanner, it keeps no large buffer after a long line.
func readLines(in io.Reader, each func(line []byte)) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	var parts [][]byte
	size := 0
	for {
		line, err := reader.ReadSlice('\n')
		if size += len(line); size > MaxLine {
			return errLineTooLong
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			parts = append(parts, bytes.Clone(line))
			continue
		}
		if parts != nil {
			line = bytes.Join(append(parts, line), nil)
		}
		parts, size = nil, 0
		if line = bytes.TrimSpace(line); len(line) > 0 {
			each(line)
		}
		if err != nil {
			return nil //nolint:nilerr // however the pipe ended, the exit status says more
		}
	}
}
