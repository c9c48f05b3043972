// Package typed gathers the messages that the user typed lately, which is all that an analysis may read.
package typed

import (
	"context"
	"errors"
	"time"

	"battlelab/acp/session"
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

// Gather reads our own history and the harnesses' transcripts.
func Gather(context.Context, *session.Manager, time.Time) (Gathered, error) {
	return Gathered{}, errors.New("messages cannot be gathered yet")
}
