package control

import (
	"context"
	"errors"
	"fmt"

	"battlelab/acp/assist/digest"
	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func (u use) launch(ctx context.Context) (string, error) {
	task := delegate.Task{Loadout: u.Loadout, Dir: u.Dir, Text: u.Text, Spawn: u.Tool == ToolSpawn}
	spec, err := u.delegates.Plan(u.caller, task)
	if err != nil {
		return "", err
	}
	h, err := u.sessions.Catalog.Find(spec.Harness)
	if err != nil {
		return "", err
	}
	spec.Ask = true // or a harness's own default could act unasked, where the user was shown no mode
	proposal := Proposal{Act: Delegate, Loadout: spec.Loadout, Harness: h.Name, Dir: spec.Dir, Text: u.Text}.In(h, spec.Mode)
	if task.Spawn {
		proposal.Act = Spawn
	}
	return u.approved(ctx, proposal, task.Spawn, func(ctx context.Context) (string, error) {
		opened, err := u.delegates.Launch(ctx, u.caller, task, spec)
		if err != nil {
			return "", err
		}
		return opened.ID(), nil
	})
}

// followUp needs approval as a launch does, since the child may be allowed more than its parent.
func (u use) followUp(ctx context.Context, id string, spawned bool) (string, error) {
	if err := (session.Message{Text: u.Text}).Check(); err != nil {
		return "", err
	}
	target, err := u.sessions.Open(id)
	if err != nil {
		return "", err
	}
	proposal := Propose(Send, target.Status())
	proposal.Text = u.Text
	return u.approved(ctx, proposal, spawned, func(ctx context.Context) (string, error) {
		return id, u.delegates.Send(ctx, u.caller, id, delegate.Task{Text: u.Text})
	})
}

// approved puts a child to work, by send, once the user allows it. The question outlives a call whose time is up, and no other.
func (u use) approved(call context.Context, proposal Proposal, spawned bool, send func(context.Context) (id string, err error)) (string, error) {
	type outcome struct {
		id  string
		err error
	}
	sent := make(chan outcome)
	ctx, withdraw := u.attended(u.ctx)
	// A caller that ends its turn to wait for the user has not given its own answer yet.
	settled := u.caller.Promise()
	u.running.Go(func() {
		defer settled()
		defer withdraw()
		var o outcome
		if o.err = u.ask(ctx, u.caller.ID(), proposal, func() {}); o.err == nil {
			o.id, o.err = send(ctx)
		}
		select {
		case sent <- o:
		case <-call.Done():
			if o.err != nil && ctx.Err() == nil {
				u.tellLate(o.err)
			}
		}
	})
	select {
	case o := <-sent:
		switch {
		case o.err != nil:
			return "", o.err
		case spawned:
			return fmt.Sprintf("The child %s is at work. Its answer is not sent to you; %s gets it.", o.id, ToolWait), nil
		}
		return u.await(call, o.id, false)
	case <-call.Done():
	}
	if err := context.Cause(call); !errors.Is(err, errLate) {
		withdraw()
		return "", err
	}
	pending := "The user has not answered yet. The request stays open, so do not repeat it. Once your turn has ended, a message brings "
	if spawned {
		return pending + fmt.Sprintf("a refusal; if they allow it, %s shows the child at work.", ToolChildren), nil
	}
	return pending + "the child's answer, or the refusal.", nil
}

// tellLate reports a refusal or a failure whose call has returned.
func (u use) tellLate(err error) {
	const longest = 80
	mask := u.sessions.Redactor.Text
	text := fmt.Sprintf("Your call of %s (“%s”) was not carried out: %s", u.Tool, digest.Line(mask(u.Text), longest), mask(err.Error()))
	u.caller.Report(session.Message{Text: text, Author: transcript.ByDelegate}, false)
}
