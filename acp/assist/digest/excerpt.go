// Package digest has a model name, recap and review a session.
//
// [Read], then [Source.Excerpt] or [Source.Onward], is the one way from a conversation to a bounded part of what was said in it.
package digest

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// ErrNothingSaid means that a session has no words to work on.
var ErrNothingSaid = errors.New("nothing has been said in this session yet; send a message first")

// Role says whose words a turn has.
type Role string

// The roles. Screen is the terminal of a program whose replies we cannot read, and Gap stands for what an excerpt skips.
const (
	User   Role = "user"
	Agent  Role = "agent"
	Screen Role = "screen"
	Gap    Role = "gap"
)

// LeftOut stands for a paragraph that looks like it holds a credential.
const LeftOut = "[left out: this may hold a credential]"

// Turn is a user's message, or all that the agent said before the next. It has no thoughts and no tool calls.
type Turn struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
}

// Bounds say how much of a conversation an excerpt has.
type Bounds struct {
	// Head and Tail are the most bytes of text from its start and from its end.
	Head, Tail int
	// Turns, unless it is 0, is the most turns from its end.
	Turns int
	// Previewed keeps what only looks like a credential, for text that the user reads before it goes anywhere.
	Previewed bool
}

// Source is a session at one moment.
type Source struct {
	Status   session.Status
	Entries  []transcript.Entry
	Redactor *redact.Redactor

	// masker also knows the endpoint's own key, and told the credentials that the session gave away. [Read] sets both.
	masker func(string) string
	told   func() redact.Told
}

// Read takes a session, live or not, with the secret store read afresh: a secret must be known before a cut halves it.
func Read(sessions *session.Manager, id string) (Source, error) {
	masker, err := assist.New(sessions).Masker()
	if err != nil {
		return Source{}, err
	}
	status, entries, err := sessions.Read(id)
	s := Source{Status: status, Entries: entries, Redactor: sessions.Redactor, masker: masker}
	s.told = sync.OnceValue(func() redact.Told {
		told := Told(entries)
		told.Learn(s.screen())
		return told
	})
	return s, err
}

// Mask cleans a text, and leaves "[secret]" for each known secret and for each mask that names one.
func Mask(redactor *redact.Redactor, text string) string {
	return library.ReplaceMasks(redactor.Text(text), redact.Placeholder)
}

// Excerpt gives the user's and the agent's words in order, masked and then cut to the bounds.
func (s Source) Excerpt(bounds Bounds) []Turn {
	all := s.speeches()
	var tail []Turn
	from, whole := len(all), true
	for room := bounds.Tail; from > 0 && whole && (bounds.Turns == 0 || len(tail) < bounds.Turns); {
		text := s.safe(all[from-1].text(), bounds.Previewed)
		kept := End(text, room)
		if whole, room = kept == text, room-len(kept); kept != "" {
			tail = append(tail, Turn{all[from-1].role, kept})
		}
		if whole {
			from--
		}
	}
	slices.Reverse(tail)
	if bounds.Head == 0 || from == 0 {
		return tail
	}

	var head []Turn
	room := bounds.Head
	for i, speech := range all[:from] {
		text := s.safe(speech.text(), bounds.Previewed)
		kept := Start(text, room)
		if room -= len(kept); kept != "" {
			head = append(head, Turn{speech.role, kept})
		}
		if kept != text {
			break
		}
		if i == from-1 { // the two ends meet, and the head has all of the turn that the tail cut
			return append(head, tail[len(tail)-(len(all)-from):]...)
		}
	}
	return slices.Concat(head, []Turn{{Gap, ellipsis}}, tail)
}

type speech struct {
	role  Role
	parts []string
}

func (s speech) text() string { return strings.Join(s.parts, "\n\n") }

func (s Source) speeches() (all []speech) {
	replied := false
	for _, entry := range s.Entries {
		switch text := strings.TrimSpace(entry.Text); {
		case text == "":
		case entry.Kind == transcript.KindUser:
			all = append(all, speech{User, []string{text}})
		case entry.Kind != transcript.KindAgent:
		case replied && all[len(all)-1].role == Agent:
			all[len(all)-1].parts = append(all[len(all)-1].parts, text)
		default:
			all, replied = append(all, speech{Agent, []string{text}}), true
		}
	}
	if replied {
		return all
	}
	if screen := s.screen(); screen != "" {
		all = append(all, speech{Screen, []string{screen}})
	}
	return all
}

func (s Source) screen() string {
	if s.Status.Screen == nil {
		return ""
	}
	return strings.TrimSpace(s.Status.Screen.Output())
}
