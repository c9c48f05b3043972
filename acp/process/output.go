package process

import (
	"bytes"
	"errors"
	"io"
	"os"
	"time"
)

const (
	drainWait = 200 * time.Millisecond
	// drainSize is the most that a pipe can hold.
	drainSize = 1 << 20
)

// output is a pipe from the program that ends once the program has, even if some stray process still holds
// it open. What was written until then is never lost, however long the reader takes to come for it.
type output struct {
	pipe *os.File
	rest io.Reader
}

func (o *output) Read(p []byte) (int, error) {
	if o.rest == nil {
		n, err := o.pipe.Read(p)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		_ = o.pipe.SetReadDeadline(time.Now().Add(drainWait))
		rest, _ := io.ReadAll(io.LimitReader(o.pipe, drainSize))
		o.rest = bytes.NewReader(rest)
	}
	return o.rest.Read(p)
}

func (o *output) Close() error { return o.pipe.Close() }

// finish tells the reader that nothing more is to be waited for.
func (o *output) finish() {
	_ = o.pipe.SetReadDeadline(time.Now()) // it may be closed already
}
