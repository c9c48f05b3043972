package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"battlelab/acp/session"
)

var errHungUp = errors.New("the workbench closed before it had answered; `battlelab session show` prints what was kept")

// Client calls one workbench. Each call ends with its context.
type Client struct {
	Socket string
	// Agent is the session whose agent is calling, or "" for the user.
	Agent string
	// Notify, if set, is told when a call has to wait for the user.
	Notify func(notice string)
}

// Send sends a message and gives its outcome once the session has halted, as [session.Session.Exchange] does.
// Without wait, it returns when the message is in the queue.
func (c Client) Send(ctx context.Context, id string, message Message, wait bool) (session.Outcome, error) {
	result, err := c.call(ctx, request{Verb: verbSend, Session: id, Message: message, NoWait: !wait})
	return session.Outcome{Reply: result.Reply, Reason: result.Reason}, err
}

// Wait gives the outcome of the last message once the session has halted.
func (c Client) Wait(ctx context.Context, id string) (session.Outcome, error) {
	result, err := c.call(ctx, request{Verb: verbWait, Session: id})
	return session.Outcome{Reply: result.Reply, Reason: result.Reason}, err
}

// Rename gives a session a title.
func (c Client) Rename(ctx context.Context, id, title string) error {
	_, err := c.call(ctx, request{Verb: verbRename, Session: id, Title: title})
	return err
}

// Archive ends a session's processes and archives it. Without force, it does nothing while work is running,
// and lists that work. For an agent, the user sees the list and decides.
func (c Client) Archive(ctx context.Context, id string, force bool) (running []string, err error) {
	result, err := c.call(ctx, request{Verb: verbArchive, Session: id, Force: force})
	return result.Running, err
}

// Approve returns nil if the caller may go on to do something by itself. The user always may.
func (c Client) Approve(ctx context.Context, proposal Proposal) error {
	switch {
	case c.Agent == "":
		return nil
	case c.Socket == "":
		return errors.New("this was called by an agent, so it needs the user's approval, and the agent runs in no workbench that could ask; the user can run it themselves")
	}
	_, err := c.call(ctx, request{Verb: verbApprove, Propose: proposal})
	if err != nil {
		return fmt.Errorf("an agent needs the user's approval for this: %w", err)
	}
	return nil
}

func (c Client) call(ctx context.Context, req request) (result response, err error) {
	conn, err := dial(ctx, c.Socket)
	if err != nil {
		return result, fmt.Errorf("the workbench cannot be reached: %w", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	req.Agent = c.Agent
	if err := writeLine(conn, req); err != nil {
		return result, cmp.Or(context.Cause(ctx), err)
	}
	for from := lines(conn); ; {
		switch result, err = readLine[response](from); {
		case errors.Is(err, io.EOF):
			return result, cmp.Or(context.Cause(ctx), errHungUp)
		case err != nil:
			return result, cmp.Or(context.Cause(ctx), err)
		case result.Error != "":
			return result, errors.New(result.Error)
		case result.Notice == "":
			return result, nil
		case c.Notify != nil:
			c.Notify(result.Notice)
		}
	}
}
