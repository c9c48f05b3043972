package control

import (
	"context"
	"fmt"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// call is one request, being answered.
type call struct {
	*Server
	request
	notify func(notice string)
}

func (c *call) answer(ctx context.Context) (response, error) {
	switch c.Verb {
	case verbList:
		return c.list(), nil
	case verbRename:
		return response{}, c.sessions.Rename(c.Session, c.Title)
	case verbApprove:
		return response{}, c.approve(ctx, c.Propose)
	case verbUse:
		return c.use(ctx)
	case verbSend:
		return c.onSession(ctx, c.send)
	case verbWait:
		return c.onSession(ctx, c.wait)
	case verbArchive:
		return c.onSession(ctx, c.archive)
	}
	return response{}, fmt.Errorf("the workbench does not know %q; restart it, so that it is as new as this command", c.Verb)
}

func (c *call) onSession(ctx context.Context, do func(context.Context, *session.Session) (response, error)) (response, error) {
	s, err := c.sessions.Open(c.Session)
	if err != nil {
		return response{}, err
	}
	return do(ctx, s)
}

func (c *call) list() (result response) {
	for _, status := range c.sessions.Live() {
		result.Sessions = append(result.Sessions, Summarise(status))
	}
	return result
}

func (c *call) send(ctx context.Context, s *session.Session) (response, error) {
	message, err := c.Message.Assemble(c.library, c.Agent != "")
	if err != nil {
		return response{}, err
	}
	if err := c.approve(ctx, Propose(Send, s.Status()).With(message)); err != nil {
		return response{}, err
	}
	receipt, err := c.post(ctx, s, message)
	if err != nil {
		return response{}, err
	}
	if c.NoWait {
		_ = s.Flush() // a failure shows in the workbench, and the message goes all the same
		return response{}, nil
	}
	return c.halted(ctx, s, receipt.Halt, receipt.Outcome)
}

func (c *call) post(ctx context.Context, s *session.Session, message session.Message) (*session.Receipt, error) {
	if c.Message.Template != "" {
		c.posting.Lock()
		defer c.posting.Unlock()
	}
	return s.Post(ctx, message)
}

func (c *call) wait(ctx context.Context, s *session.Session) (response, error) {
	return c.halted(ctx, s, s.Halt, s.LastOutcome)
}

// halted waits for the session to halt. What its agent asks meanwhile is for the user in the workbench.
func (c *call) halted(ctx context.Context, s *session.Session,
	halt func(context.Context, func(transcript.Request)) error, read func() (session.Outcome, error),
) (response, error) {
	err := halt(ctx, func(request transcript.Request) {
		c.notify("the session needs you in the workbench: " + request.Subject())
	})
	if err != nil {
		return response{}, err
	}
	outcome, err := read()
	_ = s.Flush() // a failure shows in the workbench, and the reply is good all the same
	return response{Reply: outcome.Reply, Reason: outcome.Reason}, err
}

func (c *call) archive(ctx context.Context, s *session.Session) (response, error) {
	proposal := Propose(Archive, s.Status())
	if proposal.Running = s.Running(); proposal.Running != nil && !c.Force && c.Agent == "" {
		return response{Running: proposal.Running}, nil
	}
	if err := c.approve(ctx, proposal); err != nil {
		return response{}, err
	}
	// The caller may be among the processes that this ends.
	return response{}, c.sessions.Archive(context.WithoutCancel(ctx), s.ID())
}

// approve waits for the user's yes, unless the user is the caller.
func (c *call) approve(ctx context.Context, proposal Proposal) error {
	if c.Agent == "" {
		return nil
	}
	return c.ask(ctx, c.Agent, proposal, func() { c.notify("waiting for the user to approve this in the workbench") })
}

// ask puts an agent's proposal to the user, and calls waiting as it does so.
func (s *Server) ask(ctx context.Context, agent string, proposal Proposal, waiting func()) error {
	if err := proposal.check(); err != nil {
		return err
	}
	proposal.Asker = "session " + agent
	if asker, err := s.sessions.Find(agent); err == nil {
		proposal.Asker = fmt.Sprintf("%s in %q", asker.Harness.Name, asker.Name())
	}
	_ = s.sessions.RefreshSecrets() // a failure shows in the workbench
	proposal.Dir = s.sessions.Paths.Abbreviate(proposal.Dir)
	waiting()
	return s.Approvals.Ask(ctx, proposal.shown(s.sessions.Revealed))
}
