package harness

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
)

const (
	// LongestPrompt is the most bytes, as JSON, of a message that [Reader.Prompts] gives.
	LongestPrompt = 64 << 10
	// longestRecord is the most of a line that is decoded, once its long strings are gone.
	longestRecord = 1 << 20
	// longestOther is the most of a string that is neither a message nor a path. It spares us decoding pictures.
	longestOther = 256
	// lineHead is the part of a line that tells what kind of record it is.
	lineHead = 512
	// elided stands for a string that was too long. It is a noncharacter, which no text has.
	elided = "\uffff"
)

// sieve picks lines out of logs in constant memory, however long they are.
type sieve struct {
	in *bufio.Reader

	line []byte
	// opened is where in line the string under way began, or -1. size is its length so far, which line may not have all of.
	opened, size int
	// most is the length beyond which that string is elided.
	most int
	// escaping is set after a backslash that escapes whatever comes next.
	escaping bool
}

func newSieve() *sieve { return &sieve{in: bufio.NewReaderSize(nil, 128<<10)} }

// each visits the lines of JSON for whose head keep gives a length, with every string longer than that elided.
func (s *sieve) each(ctx context.Context, r io.Reader, keep func(head []byte) int, visit func(line []byte)) error {
	s.in.Reset(r)
	for ctx.Err() == nil {
		piece, err := s.in.ReadSlice('\n')
		longest := keep(piece[:min(len(piece), lineHead)])
		s.line, s.opened, s.escaping = s.line[:0], -1, false
		for {
			if longest > 0 && len(s.line) <= longestRecord {
				s.add(piece, longest)
			}
			if !errors.Is(err, bufio.ErrBufferFull) {
				break
			}
			piece, err = s.in.ReadSlice('\n')
		}
		switch {
		case errors.Is(err, io.EOF): // a last line may still be being written
			return nil
		case err != nil:
			return err
		case longest > 0 && len(s.line) <= longestRecord:
			visit(s.line)
		}
	}
	return context.Cause(ctx)
}

func (s *sieve) add(piece []byte, longest int) {
	for len(piece) > 0 {
		text, rest, quote := bytes.Cut(piece, []byte{'"'})
		slashes := len(text) - len(bytes.TrimRight(text, `\`))
		escaped := (slashes%2 == 1) != (slashes == len(text) && s.escaping)
		s.escaping = escaped && !quote
		if quote && escaped {
			text, quote = piece[:len(text)+1], false
		}
		if s.size += len(text); s.opened < 0 || s.size <= s.most {
			s.line = append(s.line, text...)
		}
		switch piece = rest; {
		case !quote:
		case s.opened < 0:
			if s.most = longest; !endsInTextKey(s.line) {
				s.most = min(longest, longestOther)
			}
			s.line = append(s.line, '"')
			s.opened, s.size = len(s.line), 0
		case s.size > s.most:
			s.line, s.opened = append(s.line[:s.opened], elided+`"`...), -1
		default:
			s.line, s.opened = append(s.line, '"'), -1
		}
	}
}

func endsInTextKey(line []byte) bool {
	line = bytes.TrimRight(line, " ")
	return slices.ContainsFunc([]string{`"text":`, `"content":`, `"displayContent":`, `"message":`, `"prompt":`, `"cwd":`}, func(key string) bool {
		return bytes.HasSuffix(line, []byte(key))
	})
}
