package redact

import "io"

// Writer returns a writer that masks what passes through it to out and, like [Redactor.Mask], changes nothing else.
// Closing it writes what it still holds.
func (r *Redactor) Writer(out io.Writer) io.WriteCloser { return &writer{redactor: r, out: out} }

type writer struct {
	redactor *Redactor
	out      io.Writer
	masker   masker
}

func (w *writer) Write(p []byte) (int, error) { return len(p), w.pass(string(p), false) }

func (w *writer) Close() error { return w.pass("", true) }

func (w *writer) pass(chunk string, last bool) error {
	_, err := io.WriteString(w.out, w.masker.mask(w.redactor.index.Load(), chunk, last))
	return err
}
