// Package inquiry answers a question about the user's own sessions from what a search of the Logbook finds.
package inquiry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/lazy"
	"battlelab/store/registry"
)

// In characters.
const (
	longestQuestion = 1000
	longestAnswer   = 2000
	longestReason   = 200
)

// ErrCredential refuses a question before anything is searched or sent.
var ErrCredential = errors.New("the question looks like it holds a credential, so nothing was sent; ask again without it")

var prompt = assist.Declare(assist.Prompt{
	ID: "ask", Label: "Ask the Logbook",
	Default: `The user asks a question about their own sessions with coding agents. A search has found the sessions below, ` +
		`each with a few excerpts; some may have nothing to do with the question. Answer from the excerpts alone, in one to three ` +
		`plain sentences, in the language of the question. If they do not hold the answer, say so and do not guess. ` +
		`In the answer, call a session by its title and never by its id. Then list the sessions that bear on the question, the best first, ` +
		`each with the seq of the excerpt that shows it and a few words on why.`,
	Shape: `{"answer": "...", "sessions": [{"id": "...", "seq": 0, "why": "..."}]}`,
})

// Answer is what came of a question.
type Answer struct {
	Question, Text string
	Links          []Link
	// Offered counts the sessions that the model was shown. With none, no model was asked.
	Offered int
	// LeftOut counts the messages and titles that were not sent because they look like they hold a credential.
	LeftOut int
}

// Link is a place in a session that was offered.
type Link struct {
	session.Hit
	Why string
}

// Basis says what the answer rests on.
func (a Answer) Basis() string {
	basis := "Nothing was sent."
	if a.Offered == 1 {
		basis = "From excerpts of 1 session."
	} else if a.Offered > 1 {
		basis = fmt.Sprintf("From excerpts of %d sessions.", a.Offered)
	}
	if a.LeftOut > 0 {
		basis += fmt.Sprintf(" Left out as likely credentials: %d (a pattern match, no guarantee).", a.LeftOut)
	}
	return basis
}

type input struct {
	Question string  `json:"question"`
	Now      string  `json:"now"`
	Sessions []offer `json:"sessions"`
}

type reply struct {
	Answer   string
	Sessions []citation
}

type citation struct {
	ID, Why string
	Seq     *int
}

// Ask answers from the sessions within a filter that are neither archived nor excluded. It calls the model once, or not at all.
func Ask(ctx context.Context, a *assist.Assistant, question string, filter registry.Filter) (Answer, error) {
	question, err := check(a.Sessions, question)
	if err != nil {
		return Answer{}, err
	}
	assist.Report(ctx, "Searching the Logbook")
	now := time.Now()
	s, err := newSearch(a.Sessions, filter)
	if err != nil {
		return Answer{}, err
	}
	offers, err := s.gather(ctx, parse(question, now))
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Question: question, Offered: len(offers), LeftOut: s.leftOut}
	if len(offers) == 0 {
		answer.Text = "Nothing matches the question. Try words that the conversation itself used. Archived and excluded sessions are not searched."
		return answer, nil
	}
	said, err := assist.Ask[reply](ctx, a, prompt, input{question, now.Format(moment), offers})
	if err != nil {
		return Answer{}, err
	}
	tidy := func(text string, most int) string {
		return assist.Shorten(assist.OneLine(dropStrangers(text, said.Sessions, offers, s.stored)), most)
	}
	if answer.Text = tidy(said.Answer, longestAnswer); answer.Text == "" {
		return Answer{}, errors.New("the model gave no answer; ask again")
	}
	for _, cited := range said.Sessions {
		o := offered(offers, cited.ID)
		if o != nil && !slices.ContainsFunc(answer.Links, func(l Link) bool { return l.Status.ID == o.ID }) {
			answer.Links = append(answer.Links, Link{o.hit(cited.Seq), tidy(cited.Why, longestReason)})
		}
	}
	return answer, nil
}

// check gives the question masked. The secrets are read afresh here too, since excerpts are cut before they are sent.
func check(sessions *session.Manager, question string) (string, error) {
	if err := sessions.RereadSecrets(); err != nil {
		return "", fmt.Errorf("nothing was sent, as the secrets to mask cannot be read: %w", err)
	}
	masked := sessions.Redactor.Text(question)
	switch question = assist.OneLine(masked); {
	case question == "":
		return "", errors.New("the question is empty; type one first")
	case utf8.RuneCountInString(question) > longestQuestion:
		return "", fmt.Errorf("a question holds at most %d characters; shorten it", longestQuestion)
	case redact.HoldsCredential(masked), redact.HoldsCredential(question):
		return "", ErrCredential
	}
	return question, nil
}

func offered(offers []offer, id string) *offer {
	if i := slices.IndexFunc(offers, func(o offer) bool { return strings.EqualFold(o.ID, strings.TrimSpace(id)) }); i >= 0 {
		return &offers[i]
	}
	return nil
}

var idShape = lazy.Regexp(`(?i)\b[a-z2-7]{12}\b`)

// dropStrangers takes the ids of sessions that were not offered out of a text. A word such as "dependencies" has the
// shape of an id, so one without a digit goes only if it is a stored session's, or the model cited it as one.
func dropStrangers(text string, cited []citation, offers []offer, stored map[string]bool) string {
	return idShape().ReplaceAllStringFunc(text, func(word string) string {
		claimed := stored[strings.ToLower(word)] || slices.ContainsFunc(cited, func(c citation) bool { return strings.EqualFold(c.ID, word) })
		madeUp := strings.ContainsAny(word, "234567") && !slices.ContainsFunc(offers, func(o offer) bool { return o.quotes(word) })
		if offered(offers, word) == nil && (claimed || madeUp) {
			return "[unknown session]"
		}
		return word
	})
}
