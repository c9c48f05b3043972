package digest

import (
	"slices"
	"strings"

	"battlelab/store/transcript"
)

// Program is the role of a message that a supervisor, an agent or a handoff wrote. Its text is [NotTheUsers].
const Program Role = "program"

// NotTheUsers stands for such a message, which is no word of the user's and may quote tool output or another session.
const NotTheUsers = "[left out: a program wrote this message]"

// Bookmark is where reading goes on: after so many entries, and so many bytes of the next one's masked text.
type Bookmark struct{ Entries, Bytes int }

// framing is what a turn costs beside its text, so that many short ones are bounded too.
const framing = 32

// Size is the room that turns take.
func Size(turns []Turn) (size int) {
	for _, turn := range turns {
		size += framing + len(turn.Text)
	}
	return size
}

// Onward gives what was said after a bookmark, masked and in order, and the bookmark to go on from. It skips nothing:
// full says that the next words did not fit in room bytes, and only a text longer than longest is split.
// A turn that is still running waits until it has ended.
func (s Source) Onward(from Bookmark, room, longest int) (turns []Turn, next Bookmark, full bool) {
	ended, next := s.ended(), from
	// The bookmark stays on the last words: their entry may yet be completed, and the mark of a cut-off turn after it is not stored.
	for seq := from.Entries; seq < len(ended); seq++ {
		role, text := s.words(ended[seq])
		read := 0
		if seq == from.Entries {
			read = from.Bytes
		}
		if read >= len(text) {
			continue
		}
		read = breakBefore(text, read)
		text, room = text[read:], room-framing
		if len(text) > room {
			if at := breakBefore(text, max(room, 0)); at > 0 && len(text)+framing > longest {
				turns, next = append(turns, Turn{role, text[:at]}), Bookmark{seq, read + at}
			}
			return turns, next, true
		}
		turns, next, room = append(turns, Turn{role, text}), Bookmark{seq, read + len(text)}, room-len(text)
	}
	return turns, next, false
}

// Settled reports whether [Source.Onward] reaches the last entry.
func (s Source) Settled() bool { return len(s.ended()) == len(s.Entries) }

func (s Source) ended() []transcript.Entry {
	entries := s.Entries
	if s.Status.State.Busy() || s.Status.Elsewhere != nil {
		for len(entries) > 0 && entries[len(entries)-1].Kind != transcript.KindTurnEnd {
			entries = entries[:len(entries)-1]
		}
	}
	if open := slices.IndexFunc(entries, func(e transcript.Entry) bool { return e.Open }); open >= 0 {
		return entries[:open]
	}
	return entries
}

func (s Source) words(entry transcript.Entry) (Role, string) {
	text := strings.TrimSpace(entry.Text)
	switch {
	case !entry.At.IsZero() && entry.At.Before(s.Status.Created): // a fork's copy of what was said in its parent
		return "", ""
	case entry.Kind == transcript.KindAgent:
		return Agent, s.safe(text, false)
	case entry.Kind != transcript.KindUser:
		return "", ""
	case entry.Author == "" || entry.Author == transcript.ByUser || entry.Author == transcript.ByTemplate:
		return User, s.safe(text, false)
	}
	return Program, NotTheUsers
}
