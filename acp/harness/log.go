package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"battlelab/redact"
)

const (
	maxLogSize = 4 << 20
	tailSize   = 2000
	tailLines  = 12
)

// log keeps what a harness prints beside the protocol, redacted. A log is a convenience, so failing to write it fails nothing.
type log struct {
	path    string
	canMask func() bool

	mu      sync.Mutex
	file    *os.File
	written int
}

// source is one stream into the log. Each has its own redaction, so one cannot split a secret in another.
type source struct {
	log *log

	mu      sync.Mutex
	stream  *redact.Stream
	tail    string
	private bool
}

func (l *log) source(redactor *redact.Redactor) *source {
	return &source{log: l, stream: redactor.Stream()}
}

func (s *source) Write(p []byte) (int, error) {
	// What may hold a secret that we cannot mask stays out of the file.
	private := s.log.canMask != nil && !s.log.canMask()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.private = private
	s.put(s.stream.Write(string(p)))
	return len(p), nil
}

// flush releases what was held back as the possible start of a secret.
func (s *source) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.put(s.stream.Flush())
}

func (s *source) put(piece redact.Piece) {
	if piece.Restart {
		piece.Text = "\n" + piece.Text
	}
	s.tail = end(s.tail+end(piece.Text, tailSize), tailSize)
	if !s.private {
		s.log.add(piece.Text)
	}
}

func end(text string, size int) string { return text[max(len(text)-size, 0):] }

// last is the end of what came through.
func (s *source) last() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(s.tail, "")), "\n")
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}

func (l *log) add(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.path == "" || text == "" || l.written > maxLogSize {
		return
	}
	if l.written == 0 {
		_ = os.MkdirAll(filepath.Dir(l.path), 0o700)
		l.file, _ = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	fmt.Fprint(l.file, text[:min(len(text), maxLogSize-l.written)])
	if l.written += len(text); l.written > maxLogSize {
		fmt.Fprintf(l.file, "\n[this log stops at %d MB]\n", maxLogSize>>20)
	}
}

func (l *log) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.file.Close()
}
