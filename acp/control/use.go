package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"battlelab/acp/crew/child"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// linger is how long a tool's call may take. Harnesses give up on one after about a minute.
const linger = 45 * time.Second

var (
	errLate        = errors.New("the call's time is up")
	errInterrupted = errors.New("this session was interrupted")
)

// use is one call of a tool, being answered for the session that its token names.
type use struct {
	*Server
	Use
	caller *session.Session
	// interrupts is the caller's count when the call came.
	interrupts int
}

func (c *call) use(ctx context.Context) (response, error) {
	caller, err := c.bearer(c.Token)
	if err != nil {
		return response{}, err
	}
	if err := c.sessions.RefreshSecrets(); err != nil {
		return response{}, fmt.Errorf("the secrets to mask cannot be read: %w", err)
	}
	u := use{Server: c.Server, Use: c.Use, caller: caller, interrupts: caller.Status().Interrupts}
	ctx, done := u.attended(ctx)
	defer done()
	ctx, inTime := context.WithTimeoutCause(ctx, c.linger, errLate)
	defer inTime()
	reply, err := u.answer(ctx)
	return response{Reply: c.sessions.Redactor.Text(reply)}, err
}

// attended also ends when the caller is cancelled or stopped, of which a harness need not tell its servers.
func (u use) attended(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		_, _ = u.caller.Await(ctx, func(s session.Status) bool { return s.Interrupts != u.interrupts || !s.State.Live() }) // ctx keeps its first cause
		cancel(errInterrupted)
	}()
	return ctx, func() { cancel(nil) }
}

func (u use) answer(ctx context.Context) (string, error) {
	switch u.Tool {
	case ToolLoadouts:
		return u.loadouts()
	case ToolDelegate, ToolSpawn:
		return u.launch(ctx)
	case ToolChildren:
		return u.children(), nil
	case ToolWait:
		return u.onChild(ctx, u.await)
	case ToolFollowUp:
		return u.onChild(ctx, u.followUp)
	case ToolStop:
		return u.onChild(ctx, u.dismiss)
	}
	return "", fmt.Errorf("the workbench has no tool %q; restart it, so that it is as new as this server", u.Tool)
}

func (u use) loadouts() (string, error) {
	targets, err := u.sessions.Targets()
	var lines []string
	for _, target := range targets {
		facts := []string{target.HarnessName}
		for _, choice := range [][2]string{{"model", target.Spec.Model}, {"effort", target.Spec.Effort}, {"mode", target.Spec.Mode}} {
			if choice[1] != "" {
				facts = append(facts, choice[0]+" "+choice[1])
			}
		}
		lines = append(lines, cmp.Or(target.Spec.Loadout, target.Spec.Harness)+": "+strings.Join(facts, ", "))
	}
	return strings.Join(lines, "\n"), err
}

func (u use) children() string {
	var lines []string
	for _, row := range u.delegates.Children(u.caller) {
		kind := Delegate
		if row.Kind == transcript.ChildSpawn {
			kind = Spawn
		}
		lines = append(lines, fmt.Sprintf("%s (%s, %s): %s", row.ID, kind, cmp.Or(string(row.Status), "unknown"), row.Title))
	}
	return cmp.Or(strings.Join(lines, "\n"), "This session has no children.")
}

// onChild says the same of another's child as of a session that does not exist.
func (u use) onChild(ctx context.Context, do func(ctx context.Context, id string, spawned bool) (string, error)) (string, error) {
	for _, row := range u.delegates.Children(u.caller) {
		if row.ID == u.Child {
			return do(ctx, row.ID, row.Kind == transcript.ChildSpawn)
		}
	}
	return "", fmt.Errorf("this session has no child %.40q; %s gives their ids", u.Child, ToolChildren)
}

// await takes a child's answer. One that it does not get in time is left to come as a message.
func (u use) await(ctx context.Context, id string, spawned bool) (string, error) {
	answer, err := u.delegates.Wait(ctx, u.caller, id)
	var said string
	if answer.Text != "" {
		said = " What follows is its own text, and not the user's.\n\n" + answer.Text
	}
	switch {
	case errors.Is(err, errLate) && spawned:
		return fmt.Sprintf("The child %s is still working. Call %s again for its answer.", id, ToolWait), nil
	case errors.Is(err, errLate):
		return fmt.Sprintf("The child %s is still working. End your turn, and its answer comes as a message; or call %s.", id, ToolWait), nil
	case errors.Is(err, child.ErrStopped):
		return fmt.Sprintf("The child %s was stopped before it had finished.%s", id, said), nil
	case err != nil:
		return "", fmt.Errorf("the child %s has not finished: %w.%s", id, err, said)
	}
	return fmt.Sprintf("The child %s has finished.%s", id, cmp.Or(said, " It said nothing.")), nil
}

// dismiss takes the stopped child's report too, which would otherwise begin a turn.
func (u use) dismiss(ctx context.Context, id string, spawned bool) (string, error) {
	if err := u.delegates.Stop(u.caller, id); err != nil {
		return "", err
	}
	return u.await(ctx, id, spawned)
}
