// Package typed gathers the messages that the user typed lately, which is all that an analysis may read.
package typed

import (
	"context"
	"fmt"
	"time"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/scope"
)

// Gathered is what an analysis may read.
type Gathered struct {
	// Messages are distinct, masked and cut, the newest first.
	Messages []Message
	// Days is how far back they go at most. Sessions and Total count where and how often they were typed.
	Days, Sessions, Total int
	// Withheld counts the distinct messages left out because they look like they hold a credential.
	Withheld int
	// Notes are sentences on what could not be read or was left out.
	Notes []string
}

// Message is a text, how often it was typed, and in how many sessions.
type Message struct {
	Text     string `json:"text"`
	Count    int    `json:"count"`
	Sessions int    `json:"sessions"`
}

// Gather reads our own history and the harnesses' transcripts. It fails if the secret store, or anything
// that says what may be read, cannot be read itself.
func Gather(ctx context.Context, sessions *session.Manager, now time.Time) (Gathered, error) {
	folders, err := scope.Load(sessions.Paths)
	if err != nil {
		return Gathered{}, err
	}
	away, err := putAway(ctx, metadataPath(sessions))
	if err != nil {
		return Gathered{}, err
	}
	held := map[[2]string]bool{}
	written, err := sessions.Writings(ctx, now.Add(-days*24*time.Hour), func(place session.Place) bool {
		key := [2]string{place.Dir, place.Project}
		if _, known := held[key]; !known {
			held[key] = folders.Holds(place.Dir, place.Project)
		}
		return held[key] && !away[place.Harness+":"+place.Conversation]
	})
	if err != nil {
		return Gathered{}, err
	}
	all := tally(written.Messages)
	for _, err := range written.Unread {
		all.Notes = append(all.Notes, err.Error()+".")
	}
	if written.Unvouched > 0 {
		all.Notes = append(all.Notes, fmt.Sprintf("Conversations left out because battlelab cannot tell who wrote what, or where a secret is: %d.", written.Unvouched))
	}
	if written.TooLong > 0 {
		all.Notes = append(all.Notes, fmt.Sprintf("Messages left out for being over %d KB: %d.", harness.LongestPrompt>>10, written.TooLong))
	}
	return all, nil
}
