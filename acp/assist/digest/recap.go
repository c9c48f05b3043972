package digest

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"battlelab/acp/assist"
)

var recapPrompt = assist.Declare(assist.Prompt{
	ID: string(Recap), Label: "Session recap",
	Default: "You are given the start and the end of a conversation between a user and a coding agent. " +
		"Recap it for the user, who is coming back to it, in three to six short lines: what happened, in order and in the past tense, " +
		"and in the last line how things stand now. Say only what the conversation shows, and quote only its exact words.",
	Shape: `{"lines": ["..."]}`,
})

var quotation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\"([^\"]+)\"|“([^”]+)”|`([^`]+)`") })

func recap(ctx context.Context, a *assist.Assistant, source Source, last Note) (Note, error) {
	const mostLines, longest = 6, 250
	turns := source.Excerpt(Bounds{Head: 4000, Tail: 12_000})
	if len(turns) == 0 {
		return last, ErrNothingSaid
	}
	return askUnlessAnswered(ctx, a, recapPrompt, Conversation{turns}, last, func(reply struct{ Lines []string }) (Note, error) {
		lines := slices.DeleteFunc(reply.Lines, func(line string) bool { return misquotes(line, turns) })
		if lines = Lines(lines, len(lines), longest); len(lines) == 0 {
			return Note{}, errors.New("the model's recap was empty, or quoted what nobody said; try again")
		}
		if len(lines) > mostLines { // the last says how things stand
			lines = slices.Delete(lines, mostLines-1, len(lines)-1)
		}
		return Note{Lines: lines}, nil
	})
}

func misquotes(line string, turns []Turn) bool {
	plain := func(text string) string { return strings.ToLower(assist.OneLine(text)) }
	for _, match := range quotation().FindAllStringSubmatch(line, -1) {
		quoted := strings.TrimRight(plain(strings.Join(match[1:], "")), ".,")
		if !slices.ContainsFunc(turns, func(turn Turn) bool { return strings.Contains(plain(turn.Text), quoted) }) {
			return true
		}
	}
	return false
}
