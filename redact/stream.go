package redact

// A Piece is the next part of a stream's result.
type Piece struct {
	// Restart tells the consumer to drop its current unfinished line before it appends Text.
	Restart bool
	Text    string
}

// A Stream cleans and masks one text that arrives in chunks. However the text is cut, its pieces
// add up to [Redactor.Text] of the whole. A Stream is for one goroutine at a time.
type Stream struct {
	redactor *Redactor
	cleaner  cleaner
	masker   masker
}

// Write returns all that is now safe to show. It holds back only what could be the start of a
// secret, an escape sequence or a character. Once a secret is known that is often the last letter,
// since base64 can begin with many.
func (s *Stream) Write(chunk string) Piece { return s.feed(s.redactor.index.Load(), chunk, false) }

// Flush releases what is held. The stream stays usable: if the text released turns out to have been
// the start of a secret, the rest of that secret is still masked.
func (s *Stream) Flush() Piece { return s.feed(s.redactor.index.Load(), "", true) }

// Held reports whether text is waiting for the next Write or Flush.
func (s *Stream) Held() bool { return s.cleaner.unfinished != "" || s.masker.held() }

func (s *Stream) feed(x *index, chunk string, last bool) Piece {
	rest := s.cleaner.unfinished + chunk
	s.cleaner.unfinished = ""
	var out joiner
	restart := false
	for {
		var text string
		text, rest = s.cleaner.clean(rest, last)
		overwritten := rest != ""
		out.add(s.masker.mask(x, text, last || overwritten))
		if !overwritten {
			return Piece{Restart: restart, Text: out.String()}
		}
		s.masker.overwrite()
		if !out.dropLine() {
			restart = true
		}
	}
}

// A masker is the state that masking carries from one chunk to the next.
type masker struct {
	tail    string // the text from the first place where a secret may yet start
	done    int    // bytes of tail that are already out, as text or under a placeholder
	covered int    // bytes of tail that are under the last placeholder
	fresh   []byte // text after tail that has not been looked at
}

// longTail is where a masker stops rereading its tail for every chunk, which for a secret file
// arriving word by word would take quadratic time.
const longTail = 16 << 10

func (m *masker) held() bool { return m.done < len(m.tail) || len(m.fresh) > 0 }

// overwrite follows a flush whose last line is dropped. A secret that began there goes on as after a line break,
// under a new placeholder.
func (m *masker) overwrite() {
	if m.tail != "" {
		m.tail += "\n"
	}
	m.done, m.covered = len(m.tail), 0
}

// mask returns the masked text as far as it is decided, or all of it for the last chunk.
func (m *masker) mask(x *index, chunk string, last bool) string {
	if x == nil {
		return chunk
	}
	if !last && len(m.tail) > longTail && len(m.fresh)+len(chunk) < len(m.tail)/8 {
		m.fresh = append(m.fresh, chunk...)
		return ""
	}
	text := m.tail + string(m.fresh) + chunk
	var out joiner
	undecided := len(text)
	for start := range x.candidates(text) {
		found := x.match(text, start)
		if found.open {
			undecided = min(undecided, start)
			if !last {
				break
			}
		}
		if found.end <= m.done {
			continue
		}
		if start >= m.covered || m.covered < m.done {
			out.add(text[m.done:max(start, m.done)])
			out.add(Placeholder)
		}
		m.done, m.covered = found.end, found.end
	}
	safe := max(m.done, undecided)
	if last {
		safe = len(text)
	}
	out.add(text[m.done:safe])
	*m = masker{tail: text[undecided:], done: safe - undecided, covered: max(m.covered-undecided, 0)}
	return out.String()
}
