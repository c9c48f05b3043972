package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"battlelab/acp/control"
	"battlelab/acp/session"
	"battlelab/store/registry"
)

// lookAgain spaces out the looks at a session that another command holds. One that is killed announces nothing.
const lookAgain = 50 * time.Millisecond

func sessionSendCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "send S [TEXT | -]",
		Short: "Send a message to a session, wait until it halts, and print the reply",
		Long: `Send a message to a session, wait until it halts, and print the reply.

A session that is live in a workbench gets the message there, and what its agent asks is for you to answer there.
Any other is resumed for this message, as by run --resume.`,
		Example: `  battlelab session send k3f "Now add a test"
  battlelab session send k3f --template review --set pr=42 --no-wait`,
		Args: cobra.RangeArgs(1, 2),
		RunE: onConsole(func(c *console, args []string) error {
			f.resume = args[0]
			return f.run(c, args[1:])
		}),
	}
	cmd.Flags().BoolVar(&f.noWait, "no-wait", false, "if the session is live in a workbench, return once the message is queued")
	return f.register(cmd)
}

// reach finds a session, and waits while another command has it. It is then in a workbench, or free.
// willWait says that the caller goes on to wait for the session to halt.
func (c *sessionConsole) reach(ctx context.Context, prefix string, willWait bool) (control.Summary, error) {
	for told := false; ; told = true {
		target, err := control.Find(ctx, c.sessions, prefix)
		if err == nil && target.ID == c.caller.Session && (willWait || target.Socket == "") {
			err = errors.New("an agent cannot wait for its own session, which halts only after this command has ended")
		}
		if err != nil || target.Pid == 0 || target.Socket != "" {
			return target, err
		}
		if prefix = target.ID; !told {
			c.warn(fmt.Sprintf("waiting for another command (process %d) to finish with the session", target.Pid))
		}
		if err := pause(ctx); err != nil {
			return target, err
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(lookAgain):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// toExisting delivers the message wherever the session is live, and resumes it only if that is nowhere.
func (e *errand) toExisting() error {
	for approved := false; ; approved = true {
		target, err := e.reach(e.ctx, e.resume, !e.noWait)
		if err != nil {
			return err
		}
		if e.resume = target.ID; target.Socket != "" {
			return e.toWorkbench(target)
		}
		s, err := e.sessions.Open(target.ID)
		if err == nil && !approved {
			err = e.approve(control.Propose(control.Resume, s.Status()), *s.Status().Harness, e.mode)
		}
		if err != nil {
			return err
		}
		// Started before the send, so that a command which loses the race leaves nothing in the queue.
		s.Start(e.choices(session.Choices{}))
		status, err := s.Await(e.ctx, func(status session.Status) bool { return status.State != session.Starting })
		if err = cmp.Or(err, status.Problem); err == nil {
			return e.exchange(s)
		}
		if !errors.Is(err, registry.ErrHeld) {
			return err
		}
		if err := pause(e.ctx); err != nil {
			return err
		}
	}
}

func (e *errand) toWorkbench(target control.Summary) error {
	if e.mode != "" && e.mode != target.Mode {
		return errors.New("the session is live in a workbench, so nothing was sent; change its mode there, or leave out --mode")
	}
	if e.allow {
		e.warn("--allow has no effect: the session is live in a workbench, and its requests are for you to answer there")
	}
	outcome, err := e.workbench(target.Socket).Send(e.ctx, target.ID, e.given, !e.noWait)
	return e.report(runResult{Session: target.ID}, outcome, err)
}

func sessionWaitCommand() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "wait S",
		Short: "Wait until a session has halted, and print its last reply",
		Args:  cobra.ExactArgs(1),
		RunE:  onSessions(func(c *sessionConsole, args []string) error { return c.wait(args[0], timeout) }),
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "fail if it has not halted after this long, such as 90s or 10m")
	return withJSON(cmd)
}

func (c *sessionConsole) wait(prefix string, timeout time.Duration) error {
	if timeout < 0 {
		return misused("--timeout cannot be negative")
	}
	ctx := c.ctx
	if timeout > 0 {
		var done context.CancelFunc
		ctx, done = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the session has not halted after %v; it was left as it is", timeout))
		defer done()
	}
	target, err := c.reach(ctx, prefix, true)
	if err != nil {
		return err
	}
	var outcome session.Outcome
	if target.Socket != "" {
		outcome, err = c.workbench(target.Socket).Wait(ctx, target.ID)
	} else {
		var s *session.Session
		if s, err = c.sessions.Open(target.ID); err == nil {
			outcome, err = s.LastOutcome()
		}
	}
	return c.report(runResult{Session: target.ID}, outcome, err)
}
