// Package approve puts to the user what agents ask to do through battlelab's commands and tools.
//
// A request never opens by itself, and opens on Refuse, so nothing that the user was typing can allow it.
package approve

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/control"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
)

// Review is the key that opens the oldest request.
var Review = keys.Declare("approve.review", "Review what an agent asks for", "prefix v").Hint("an agent asks")

// Inbox holds the requests that wait.
type Inbox struct {
	host    pane.Host
	ring    func(news string) tea.Cmd
	waiting []*control.Approval
}

// New returns an empty inbox, which calls ring when a request arrives.
func New(host pane.Host, ring func(news string) tea.Cmd) *Inbox {
	return &Inbox{host: host, ring: ring}
}

// Follow keeps the inbox up to date until ctx ends. With no approvals, it stays empty.
func (in *Inbox) Follow(ctx context.Context, approvals *control.Approvals) tea.Cmd {
	if approvals == nil {
		return nil
	}
	next := func() ([]*control.Approval, error) { return approvals.Next(ctx) }
	return pane.Async(next, func(waiting []*control.Approval, err error) tea.Cmd {
		if err != nil {
			if ctx.Err() == nil {
				in.host.Fail(err)
			}
			return nil
		}
		var ring tea.Cmd
		if n := len(waiting); n > 0 && !slices.Contains(in.waiting, waiting[n-1]) {
			ring = in.ring("an agent needs your approval")
		}
		in.waiting = waiting
		return tea.Batch(ring, in.Follow(ctx, approvals))
	})
}

// Count is how many requests wait.
func (in *Inbox) Count() int { return len(in.waiting) }

// Bindings offers [Review] while there is something to review.
func (in *Inbox) Bindings() []keys.Binding {
	if len(in.waiting) == 0 {
		return nil
	}
	return []keys.Binding{Review.Do(in.Open)}
}

// Open shows the oldest request, if there is one.
func (in *Inbox) Open() tea.Cmd {
	if len(in.waiting) > 0 {
		in.host.Open(newSheet(in, in.waiting[0]))
	}
	return nil
}

func (in *Inbox) answer(request *control.Approval, allow bool) {
	request.Answer(allow)
	in.waiting = slices.DeleteFunc(in.waiting, func(other *control.Approval) bool { return other == request })
}
