package digest

import (
	"context"
	"errors"
	"strings"

	"battlelab/acp/assist"
)

var titlePrompt = assist.Declare(assist.Prompt{
	ID: "session_title", Label: "Session title", Cheap: true,
	Default: "You are given the start and the end of a conversation between a user and a coding agent. " +
		"Name the work in at most six words, in the user's language, so that it stands out in a list of such conversations.",
	Shape: `{"title": "..."}`,
})

// Conversation is a model's input that needs nothing but an excerpt.
type Conversation struct {
	Turns []Turn `json:"turns"`
}

// Title asks the cheap model for a name of at most six words. It renames nothing.
func Title(ctx context.Context, a *assist.Assistant, id string) (string, error) {
	const mostWords, longest = 6, 80
	source, err := Read(a.Sessions, id)
	if err != nil {
		return "", err
	}
	turns := source.Excerpt(Bounds{Head: 3000, Tail: 3000})
	if len(turns) == 0 {
		return "", ErrNothingSaid
	}
	reply, err := assist.Ask[struct{ Title string }](ctx, a, titlePrompt, Conversation{turns})
	if err != nil {
		return "", err
	}
	words := strings.Fields(strings.Trim(reply.Title, "\"'“”`*# \t\n"))
	title := strings.TrimRight(Line(strings.Join(words[:min(len(words), mostWords)], " "), longest), ".,;: ")
	if title == "" {
		return "", errors.New("the model gave no name; try again")
	}
	return title, nil
}
