package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"battlelab/acp/harness"
	"battlelab/acp/session"
)

const (
	// maxProposed is more than anybody reads before they answer.
	maxProposed = 256 << 10
	maxWaiting  = 32
)

var (
	errRefused = errors.New("the user refused this; do not try it again unless they ask")
	errTooMany = fmt.Errorf("%d requests are already waiting for the user; try again once they have answered", maxWaiting)
)

// Act is what an agent may do only with the user's approval.
type Act string

// The acts. All but Archive send a message.
const (
	Send     Act = "send"
	Resume   Act = "resume"
	Launch   Act = "launch"
	Archive  Act = "archive"
	Delegate Act = "delegate"
	Spawn    Act = "spawn"
)

// Proposal is an act as the user sees it before answering.
type Proposal struct {
	Act Act `json:"act"`
	// Asker is filled in by the workbench. Target is the session's title, or "" for a launch.
	Asker   string `json:"-"`
	Target  string `json:"target,omitempty"`
	Loadout string `json:"loadout,omitempty"`
	Harness string `json:"harness"`
	Dir     string `json:"dir"`
	Mode    string `json:"mode,omitempty"`
	// Unasked is set if the session would act without the user being asked.
	Unasked bool     `json:"unasked,omitempty"`
	Text    string   `json:"text,omitempty"`
	Images  []string `json:"images,omitempty"`
	// Check is a command that runs once the session has halted.
	Check string `json:"check,omitempty"`
	// Running is what an archive would cut short.
	Running []string `json:"running,omitempty"`
}

// Propose describes an act on a session that exists.
func Propose(act Act, target session.Status) Proposal {
	return Proposal{Act: act, Target: target.Name(), Loadout: target.Loadout, Harness: target.Harness.Name, Dir: target.Dir, Mode: target.Mode, Unasked: target.Unasked}
}

// In adds the mode of a launch. With none named, the launch must ask for one that asks.
func (p Proposal) In(h harness.Harness, mode string) Proposal {
	p.Mode, p.Unasked = cmp.Or(mode, "one that asks, if the harness has one"), h.Unasked(mode)
	return p
}

// With adds the message, in which a template's secrets are masks.
func (p Proposal) With(message session.Message) Proposal {
	p.Text = message.Body()
	for _, image := range message.Images {
		p.Images = append(p.Images, image.Name)
	}
	return p
}

func (p Proposal) check() error {
	if len(p.Text) > maxProposed {
		return fmt.Errorf("an agent's message is shown for approval, so it may be at most %d KiB; put the text in a file and name that", maxProposed>>10)
	}
	return nil
}

func (p Proposal) shown(show func(string) string) Proposal {
	for _, text := range []*string{&p.Asker, &p.Target, &p.Loadout, &p.Harness, &p.Dir, &p.Mode, &p.Text, &p.Check} {
		*text = show(*text)
	}
	for _, list := range [][]string{p.Images, p.Running} {
		for i := range list {
			list[i] = show(list[i])
		}
	}
	return p
}

// Approval is a proposal that waits for its answer. Its text is safe to draw.
type Approval struct {
	Proposal
	answer chan bool
}

// Answer lets the caller go on, or refuses it. Only the first answer counts.
func (a *Approval) Answer(allow bool) {
	select {
	case a.answer <- allow:
	default:
	}
}

// Approvals is the line of proposals between the callers and the screen.
type Approvals struct {
	changed chan struct{}
	failed  chan error

	mu      sync.Mutex
	waiting []*Approval
}

// NewApprovals returns an empty line.
func NewApprovals() *Approvals {
	return &Approvals{changed: make(chan struct{}, 1), failed: make(chan error, 1)}
}

// Ask returns nil once the user has allowed a proposal. The end of ctx withdraws it.
func (q *Approvals) Ask(ctx context.Context, proposal Proposal) error {
	a, full := &Approval{Proposal: proposal, answer: make(chan bool, 1)}, false
	q.change(func() {
		if full = len(q.waiting) >= maxWaiting; !full {
			q.waiting = append(q.waiting, a)
		}
	})
	if full {
		return errTooMany
	}
	defer q.change(func() { q.waiting = slices.DeleteFunc(q.waiting, func(other *Approval) bool { return other == a }) })
	select {
	case allowed := <-a.answer:
		if !allowed {
			return errRefused
		}
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (q *Approvals) change(edit func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	edit()
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

// Next waits for a change, and gives all that is waiting, the oldest first. It fails if nobody can reach the workbench.
func (q *Approvals) Next(ctx context.Context) ([]*Approval, error) {
	select {
	case <-q.changed:
	case err := <-q.failed:
		return nil, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.waiting), nil
}
