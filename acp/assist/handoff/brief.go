package handoff

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"battlelab/acp/assist"
	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
)

var briefPrompt = assist.Declare(assist.Prompt{
	ID: "handoff_brief", Label: "Handoff brief",
	Default: "You are given the end of a conversation between a user and a coding agent. Another agent takes over, and will see only what you write. " +
		"Give the goal and how the work stands in at most 800 characters, then up to eight open items and up to eight next steps, of one short sentence each. " +
		"Name files, commands and the user's decisions exactly. Say only what the conversation shows.",
	Shape: `{"state": "...", "open_items": ["..."], "next_steps": ["..."]}`,
})

type draft struct {
	digest.Source
	sizes    sizes
	sessions *session.Manager
}

func begin(sessions *session.Manager, id string) (d draft, err error) {
	d.sessions = sessions
	if d.sizes, err = sizesIn(sessions.Env); err == nil {
		d.Source, err = digest.Read(sessions, id)
	}
	return d, err
}

func (d draft) brief(text string) *Brief {
	return &Brief{Text: text, sessions: d.sessions, from: d.Source}
}

// header leaves most of even the smallest brief to the rest.
func (d draft) header() string {
	line := func(text string) string { return digest.Line(d.Mask(text), 200) }
	s, share := d.Status, d.sizes.bytes/8
	header := fmt.Sprintf("# Handoff\n\nFrom: %s, session %s\n", digest.Start(line(s.Harness.Name), share), s.ID)
	if title := digest.Start(line(s.Title), share); title != "" {
		header += "Title: " + title + "\n"
	}
	if dir := d.Mask(s.Dir); len(dir) <= d.sizes.bytes/4 { // half a path would mislead
		header += "Directory: " + dir + "\n"
	}
	return header
}

// Quick copies a session's recent turns, with no call to a model.
func Quick(sessions *session.Manager, id string) (*Brief, error) {
	d, err := begin(sessions, id)
	if err != nil {
		return nil, err
	}
	return d.quick()
}

func (d draft) quick() (*Brief, error) {
	header := d.header() + "\n## Recent turns"
	for room := d.sizes.bytes - len(header); ; {
		turns := d.Excerpt(digest.Bounds{Tail: room, Turns: d.sizes.turns, Previewed: true})
		if len(turns) == 0 {
			return nil, digest.ErrNothingSaid
		}
		var text strings.Builder
		text.WriteString(header)
		for _, turn := range turns {
			fmt.Fprintf(&text, "\n\n[%s] %s", turn.Role, turn.Text)
		}
		if text.Len() <= d.sizes.bytes {
			return d.brief(text.String()), nil
		}
		room -= text.Len() - d.sizes.bytes // what the labels took
	}
}

type account struct {
	State     string
	OpenItems []string `json:"open_items"`
	NextSteps []string `json:"next_steps"`
}

// Written has the model write a short brief. With no model, or no usable reply, it gives a quick handoff with a notice.
func Written(ctx context.Context, a *assist.Assistant, id string) (*Brief, error) {
	d, err := begin(a.Sessions, id)
	if err != nil {
		return nil, err
	}
	turns := d.Excerpt(digest.Bounds{Tail: d.sizes.input})
	if len(turns) == 0 {
		return nil, digest.ErrNothingSaid
	}
	reply, failure := assist.Ask[account](ctx, a, briefPrompt, digest.Conversation{Turns: turns})
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case failure == nil && strings.TrimSpace(reply.State) != "":
		return d.brief(d.layOut(reply)), nil
	case failure == nil:
		failure = errors.New("the model did not say how the work stands")
	}
	brief, err := Quick(a.Sessions, id)
	if err == nil {
		brief.Notice = "This is a quick handoff instead: " + failure.Error()
	}
	return brief, err
}

func (d draft) layOut(reply account) string {
	list := func(heading string, items []string) string {
		if items = digest.Lines(items, 8, 200); items == nil {
			return ""
		}
		return "\n\n## " + heading + "\n\n- " + strings.Join(items, "\n- ")
	}
	text := d.header() + "\n## State\n\n" + digest.Line(reply.State, 800) + list("Open items", reply.OpenItems) + list("Next steps", reply.NextSteps)
	return digest.Start(d.Mask(text), d.sizes.bytes)
}
