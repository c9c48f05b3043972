package digest

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

var reviewPrompt = assist.Declare(assist.Prompt{
	ID: string(Review), Label: "Session review",
	Default: "You are given the end of a conversation between a user and a coding agent, and how it stands. This is triage, not code review. " +
		"Say in one sentence what the agent is doing or has done, and whether the user has to step in: because the agent asks something, " +
		"waits for approval, has failed, or is going in circles. Work that is finished or going well needs nobody. If the user is needed, say what for.",
	Shape: `{"summary": "...", "intervention_required": false, "reason": "..."}`,
})

// standing has nothing that differs between an idle session and a detached one, so that a restart costs no call.
type standing struct {
	Turns    []Turn   `json:"turns"`
	Working  bool     `json:"working"`
	Waiting  bool     `json:"waiting_for_an_answer"`
	Requests []string `json:"requests,omitempty"`
	Ending   string   `json:"last_turn_ended,omitempty"`
	Screen   string   `json:"screen,omitempty"`
}

type finding struct {
	Summary, Reason string
	NeedsYou        *bool `json:"intervention_required"`
}

func review(ctx context.Context, a *assist.Assistant, source Source, last Note) (Note, error) {
	input := source.standing()
	if len(input.Turns) == 0 {
		return last, ErrNothingSaid
	}
	return askUnlessAnswered(ctx, a, reviewPrompt, input, last, func(reply finding) (Note, error) {
		note := Note{Lines: Lines([]string{reply.Summary}, 1, 200)}
		if note.Lines == nil || reply.NeedsYou == nil {
			return note, errors.New("the model's review lacks its summary or its finding; try again")
		}
		if note.NeedsYou = *reply.NeedsYou; note.NeedsYou {
			note.Reason = Line(reply.Reason, 280)
		}
		return note, nil
	})
}

func (s Source) standing() standing {
	const ofTurns, ofScreen, ofDetail = 20_000, 4000, 500
	state := s.Status.State
	now := standing{Turns: s.Excerpt(Bounds{Tail: ofTurns}), Working: state == session.Working, Waiting: state == session.NeedsYou}
	if !slices.ContainsFunc(now.Turns, func(turn Turn) bool { return turn.Role == Screen }) {
		now.Screen = End(s.safe(s.screen(), false), ofScreen)
	}
	for _, request := range s.Status.Requests {
		now.Requests = append(now.Requests, Start(s.safe(cmp.Or(request.Call.Title, "a question"), false), ofDetail))
	}
	for _, entry := range slices.Backward(s.Entries) {
		if entry.End != nil {
			now.Ending = Start(assist.OneLine(string(entry.End.Reason)+" "+s.safe(entry.Text, false)), ofDetail)
		}
		if entry.End != nil || entry.Kind == transcript.KindUser {
			break
		}
	}
	return now
}
