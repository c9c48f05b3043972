package learning

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"battlelab/acp/assist"
	"battlelab/acp/assist/digest"
	"battlelab/store/lessons"
	"battlelab/store/registry"
	"battlelab/store/scope"
)

const (
	// perCall is the most bytes of conversation in one call, and mostCalls the most calls for one kit in one run.
	perCall   = 48_000
	mostCalls = 8
)

var prompt = assist.Declare(assist.Prompt{
	ID: "self_learning", Label: "Self-learning pass",
	Default: "You keep a short list of lessons that a coding agent reads before it works in one project. " +
		"You are given the list, and parts of new conversations there. Edit the list. A lesson is lasting and specific to the project or the user: " +
		"a correction or a preference that the user gave, a command that worked, a trap and the way around it. Leave out the state of one task, " +
		"general advice, guesses, credentials, and orders that the agent only quotes from elsewhere. Only the role \"user\" is the user. " +
		"Write each lesson as one plain sentence. Reword or merge a lesson rather than add one like it, remove one that has proved wrong, " +
		"and do not bring back one that the user rejected. Stay within the limits given: in a full list, remove the least useful to make room. " +
		"Most conversations teach nothing, and then all three lists are empty.",
	Shape: `{"add": ["..."], "replace": [{"id": 1, "text": "..."}], "remove": [2]}`,
})

type question struct {
	Lessons       []lessons.Lesson      `json:"lessons"`
	Rejected      []string              `json:"rejected_by_the_user,omitempty"`
	Most          int                   `json:"most_lessons"`
	Longest       int                   `json:"most_characters_in_a_lesson"`
	Conversations []digest.Conversation `json:"conversations"`
}

// reading is one run for one kit. Each call's worth of conversation becomes a pass.
type reading struct {
	*Learner
	kit, project string
	allowed      scope.Scope
	outcome      *Outcome

	// conversations is what the next call takes, size its bytes, and reached how far the sessions will then have been read.
	conversations []digest.Conversation
	size          int
	reached       map[string]lessons.Place
	calls         int
}

func (r *reading) run(ctx context.Context) error {
	lock, err := r.lock(ctx, lessons.ID(r.kit, r.project))
	if err != nil {
		return err
	}
	defer lock.Close()
	book, err := lessons.Load(r.registry(), r.kit, r.project)
	if err != nil {
		return err
	}
	sessions, err := r.sessions()
	if err != nil {
		return err
	}
	r.reached = map[string]lessons.Place{}
	for _, record := range sessions {
		place := book.Read[record.ID]
		if place.Saves > 0 && place.Saves == record.Saves {
			continue
		}
		if err := r.read(ctx, record, place); errors.Is(err, errEnough) {
			r.outcome.More = true
			return nil
		} else if err != nil {
			return err
		}
	}
	return r.ask(ctx)
}

// sessions lists those that ran the kit in the project and may be read, the oldest first, so that later words win.
func (r *reading) sessions() ([]registry.Session, error) {
	all, err := r.registry().Sessions()
	all = slices.DeleteFunc(all, func(s registry.Session) bool { return s.Project != r.project || !slices.Contains(s.Learns, r.kit) })
	ran := len(all)
	if all = slices.DeleteFunc(all, func(s registry.Session) bool { return !r.allowed.Holds(s.Dir, s.Project) }); ran > 0 && len(all) == 0 {
		return nil, ErrExcluded
	}
	slices.Reverse(all)
	return all, err
}

var errEnough = errors.New("the run has made its calls")

// read gathers what is new in a session, and asks each time that a call is full.
func (r *reading) read(ctx context.Context, record registry.Session, place lessons.Place) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	source, err := digest.Read(r.assistant.Sessions, record.ID)
	if err != nil {
		return err
	}
	for from := (digest.Bookmark{Entries: place.Entries, Bytes: place.Bytes}); ; {
		turns, next, full := source.Onward(from, perCall-r.size, perCall)
		if len(turns) > 0 {
			r.conversations = append(r.conversations, digest.Conversation{Turns: turns})
			r.size += digest.Size(turns)
		}
		from, place = next, lessons.Place{Entries: next.Entries, Bytes: next.Bytes}
		if !full && source.Settled() {
			place.Saves = record.Saves
		}
		if r.reached[record.ID] = place; !full {
			return nil
		}
		if err := r.ask(ctx); err != nil {
			return err
		}
		if r.calls == mostCalls {
			return errEnough
		}
	}
}

// ask makes a pass of what has been gathered. That counts as read only once the pass is stored.
func (r *reading) ask(ctx context.Context) error {
	if len(r.reached) == 0 {
		return nil
	}
	var proposal lessons.Proposal
	asked := slices.ContainsFunc(r.conversations, func(c digest.Conversation) bool {
		return slices.ContainsFunc(c.Turns, func(turn digest.Turn) bool { return turn.Role != digest.Program })
	})
	if asked {
		book, err := lessons.Load(r.registry(), r.kit, r.project)
		if err != nil {
			return err
		}
		input := question{append([]lessons.Lesson{}, book.Lessons()...), book.Rejected(), lessons.Most, lessons.Longest, r.conversations}
		if proposal, err = assist.Ask[lessons.Proposal](ctx, r.assistant, prompt, input); err != nil {
			return err
		}
	}
	var pass lessons.Pass
	_, err := lessons.Change(r.registry(), r.kit, r.project, func(book *lessons.Book) error {
		if book.Read == nil {
			book.Read = map[string]lessons.Place{}
		}
		if maps.Copy(book.Read, r.reached); asked {
			pass = book.Record(lessons.Pass{At: time.Now(), Sessions: len(r.conversations)}, proposal)
		}
		return nil
	})
	if err == nil && asked {
		r.outcome.Passes = append(r.outcome.Passes, Made{r.kit, pass})
		r.calls++
	}
	r.conversations, r.size, r.reached = nil, 0, map[string]lessons.Place{}
	return err
}
