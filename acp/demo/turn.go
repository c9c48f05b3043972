package demo

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// A turn is what a scene plays on. Once it is cancelled or has failed its methods do nothing,
// so a scene reads straight through like a script.
type turn struct {
	*session
	ctx         context.Context
	cancel      context.CancelFunc
	prompt      prompt
	interrupted <-chan struct{} // by steering
	said        int             // bytes
	err         error
}

const (
	beat      = 8   // paces between two steps of a scene
	maxChunks = 200 // in one message, so that echoing a long prompt does not take minutes
)

func (t *turn) over() bool { return t.ctx.Err() != nil || t.err != nil }

// lasting is the context for updates that must go out even after a cancel.
func (t *turn) lasting() context.Context { return context.WithoutCancel(t.ctx) }

func (t *turn) update(update sdk.SessionUpdate) {
	if !t.over() {
		t.send(t.ctx, update)
	}
}

func (t *turn) pause(paces int) {
	if t.pace <= 0 || t.over() {
		return
	}
	select {
	case <-time.After(time.Duration(paces) * t.pace):
	case <-t.ctx.Done():
	}
}

// say streams one message of Markdown.
func (t *turn) say(text string) {
	t.stream(text, func(id *sdk.MessageId, chunk sdk.ContentBlock) sdk.SessionUpdate {
		return sdk.SessionUpdate{AgentMessageChunk: &sdk.SessionUpdateAgentMessageChunk{MessageId: id, Content: chunk}}
	})
}

func (t *turn) think(text string) {
	if t.current(effortOption) == "low" {
		return
	}
	t.stream(text, func(id *sdk.MessageId, chunk sdk.ContentBlock) sdk.SessionUpdate {
		return sdk.SessionUpdate{AgentThoughtChunk: &sdk.SessionUpdateAgentThoughtChunk{MessageId: id, Content: chunk}}
	})
}

func (t *turn) stream(text string, wrap func(*sdk.MessageId, sdk.ContentBlock) sdk.SessionUpdate) {
	id := sdk.MessageId(rand.Text())
	words := strings.SplitAfter(text, " ")
	for some := range slices.Chunk(words, len(words)/maxChunks+1) {
		if t.over() {
			return
		}
		chunk := strings.Join(some, "")
		t.said += len(chunk)
		t.update(wrap(&id, sdk.TextBlock(chunk)))
		t.pause(1)
	}
}

// plan shows steps with the first done ones completed, and the next one under way if working.
func (t *turn) plan(steps []string, done int, working bool) {
	entries := make([]sdk.PlanEntry, len(steps))
	for i, step := range steps {
		entries[i] = sdk.PlanEntry{Content: step, Priority: sdk.PlanEntryPriorityMedium, Status: sdk.PlanEntryStatusPending}
		if i < done {
			entries[i].Status = sdk.PlanEntryStatusCompleted
		} else if i == done && working {
			entries[i].Status = sdk.PlanEntryStatusInProgress
		}
	}
	t.update(sdk.UpdatePlan(entries...))
}
