package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// Past is a conversation as its harness has it. All of its text is raw.
type Past struct {
	// Moments has each user's message whole, and a [transcript.TurnEnded] after every turn.
	Moments []Moment
	// Title is the harness's name for the conversation, if it gave one.
	Title string
	// Parent is the conversation that this one was forked from, if that is known.
	Parent string
	Usage  transcript.Usage
	// Model, Effort and Mode are the values last in force, as the ACP route's options spell them, or "".
	Model, Effort, Mode string
}

// Moment is an event and its time, which a replay does not have.
type Moment struct {
	At time.Time
	transcript.Event
}

// Typed gives the text of a moment that is a message from the user.
func (m Moment) Typed() (string, bool) {
	chunk, ok := m.Event.(transcript.Chunk)
	return chunk.Text, ok && chunk.Kind == transcript.KindUser
}

// Opening is the user's first message.
func (p Past) Opening() string {
	for _, moment := range p.Moments {
		if text, typed := moment.Typed(); typed {
			return text
		}
	}
	return ""
}

// story builds a [Past], and draws the ends of turns where the harness marks none.
type story struct {
	Past
	dir string
	// now is the time of what is being added, and last that of the latest moment.
	now, last time.Time
	// inTurn is set from a prompt to its end, and answered while the latest moment is a reply.
	inTurn, answered bool
}

func (s *story) add(event transcript.Event) {
	s.Moments, s.last = append(s.Moments, Moment{s.now, event}), s.now
	chunk, _ := event.(transcript.Chunk)
	_, compacted := event.(transcript.Compaction)
	s.answered = chunk.Kind == transcript.KindAgent || compacted
}

// say adds a whole message or thought.
func (s *story) say(kind transcript.Kind, text string) {
	if strings.TrimSpace(text) != "" {
		s.add(transcript.Chunk{Kind: kind, Message: strconv.Itoa(len(s.Moments)), Text: text})
	}
}

// untyped matches what harnesses say in the user's name.
var untyped = lazy.Regexp(`^\s*(<(system-reminder|task-notification|local-command-\w+|bash-(input|stdout|stderr)|` +
	`session_context|state_snapshot|environment_context|user_instructions)>|\[Request interrupted by user|\[Function Response: )`)

// prompt begins a turn, unless nobody typed the text.
func (s *story) prompt(text string) {
	if strings.TrimSpace(text) == "" || untyped().MatchString(text) {
		return
	}
	s.settle()
	s.say(transcript.KindUser, withoutPreface(text))
	s.inTurn = true
}

func (s *story) end(reason transcript.StopReason) {
	s.close(s.now, transcript.TurnEnded{Reason: reason})
}

func (s *story) fail(cause string) {
	s.close(s.now, transcript.TurnEnded{Reason: transcript.StopError, Err: errors.New(cause)})
}

// settle ends a turn that has no end of its own. One that stops at a reply was finished.
func (s *story) settle() {
	reason := transcript.StopUnfinished
	if s.answered {
		reason = transcript.StopDone
	}
	s.close(s.last, transcript.TurnEnded{Reason: reason})
}

func (s *story) close(at time.Time, ended transcript.TurnEnded) {
	if s.inTurn {
		s.Moments, s.inTurn = append(s.Moments, Moment{at, ended}), false
	}
}

// compacted is part of the turn only if that was still under way.
func (s *story) compacted(summary string) {
	if s.answered {
		s.settle()
	}
	s.add(transcript.Compaction{ID: strconv.Itoa(len(s.Moments)), Status: transcript.Completed, Summary: summary})
}

// uses notes how full the context is. Zero is never news.
func (s *story) uses(tokens int) { s.Usage.Used = cmp.Or(tokens, s.Usage.Used) }

// told is the story so far, which can go on afterwards.
func (s *story) told() Past {
	whole := *s
	whole.Moments = slices.Clip(whole.Moments)
	whole.settle()
	if titledByPreface(whole.Title) {
		whole.Title = ""
	}
	return whole.Past
}

// Replay gathers what a harness sends while it reopens a conversation. The zero value is empty.
type Replay struct {
	story   story
	message string
	typing  []string
}

// Add takes the replay's next event.
func (r *Replay) Add(event transcript.Event) {
	switch e := event.(type) {
	case transcript.Chunk:
		if e.Kind != transcript.KindUser || e.Message != r.message {
			r.flush()
		}
		if e.Kind != transcript.KindUser {
			r.story.add(e)
		} else if !untyped().MatchString(e.Text) {
			r.message, r.typing = e.Message, append(r.typing, e.Text)
		}
	case transcript.ToolUpdate, transcript.Picture, transcript.Plan, transcript.Compaction:
		r.flush()
		r.story.add(e)
	case transcript.Title:
		r.story.Title = string(e)
	}
}

func (r *Replay) flush() {
	r.story.prompt(strings.Join(r.typing, ""))
	r.typing = nil
}

// Past is the conversation that the replay adds up to.
func (r *Replay) Past() Past {
	r.flush()
	return r.story.told()
}

// blocks is a message's content, which may also be written as a bare string.
type blocks[T any] []T

func (b *blocks[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte(`[{"type":"text","text":`), data, []byte("}]"))
	}
	_ = json.Unmarshal(data, (*[]T)(b)) // what has another shape stays zero
	return nil
}

// lines joins the texts that are not empty.
func lines[T any](parts []T, text func(T) string) string {
	var texts []string
	for _, part := range parts {
		if one := text(part); one != "" {
			texts = append(texts, one)
		}
	}
	return strings.Join(texts, "\n")
}

// pictured stands for a message's picture.
const pictured = "[image]"

// orPicture is a message's text, or a stand-in if a picture is all that it has.
func orPicture(text string, hasPicture bool) string {
	if hasPicture && strings.TrimSpace(text) == "" {
		return pictured
	}
	return text
}
