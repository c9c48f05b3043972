package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"battlelab/acp"
	"battlelab/acp/process"
	"battlelab/redact"
	"battlelab/store/transcript"
)

// Launch is what starting a harness takes.
type Launch struct {
	Dir string
	// Env is the environment to inherit.
	Env    []string
	Marker Marker
	// Version is battlelab's own.
	Version  string
	Redactor *redact.Redactor
	// CanMask, if set, brings the redactor up to date and reports whether it knows every secret.
	CanMask func() bool
	// Started, if set, is called as soon as there is a process.
	Started func(process.Trace)
	// LogFile gets what the harness prints beside the protocol. It may be "".
	LogFile string
	// Ask makes a harness whose settings decide that ask before it acts.
	Ask    bool
	Handle func(child string, event transcript.Event)
}

// Conn is a running harness that has passed its checks.
type Conn struct {
	*acp.Client
	Agent acp.Agent
	// Preface is the instructions, where they have to go ahead of a message.
	Preface string

	harness       Harness
	command       process.Command
	log           *log
	stderr, stray *source
}

// Connect checks the ACP route and starts it. A route that is not ready gives a [*NotReady].
func (h Harness) Connect(ctx context.Context, launch Launch) (*Conn, error) {
	f := h.fitting(launch, h.ACP, false)
	program, interpreter, err := h.locate(f.env)
	if err != nil {
		return nil, err
	}
	if err := h.checkNode(ctx, interpreter, f.env); err != nil {
		return nil, err
	}
	f.args = append([]string{program}, h.ACP[1:]...)
	if err := h.equip(f); err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", h.Name, err)
	}
	c := &Conn{harness: h, Preface: f.preface, log: &log{path: launch.LogFile, canMask: launch.CanMask}}
	c.stderr, c.stray = c.log.source(launch.Redactor), c.log.source(launch.Redactor)
	c.command = process.Command{Args: f.args, Env: append(f.env, "PWD="+launch.Dir), Dir: launch.Dir}
	if h.newDialect != nil {
		h.dialect = h.newDialect()
	}
	c.Client, err = acp.Start(acp.Config{
		Command: c.command, Dialect: h.dialect, Meta: h.meta, Instructions: f.inProtocol, Servers: f.Servers,
		Handle: func(child string, event transcript.Event) {
			if title, _ := event.(transcript.Title); !titledByPreface(string(title)) {
				launch.Handle(child, event)
			}
		},
		Stderr: c.stderr, Stray: c.stray,
	})
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", h.Name, err)
	}
	if launch.Started != nil {
		launch.Started(c.Trace())
	}
	c.Agent, err = c.Initialize(ctx, launch.Version)
	if older(c.Agent.Version, h.minVersion) {
		err = &NotReady{
			Reason: fmt.Sprintf("%s is version %s, and battlelab needs %s or later", h.ACP[0], c.Agent.Version, h.minVersion),
			Advice: "Update it:", Command: h.Install + "@latest",
		}
	}
	if err != nil {
		return nil, c.Abandon(err)
	}
	if !c.Agent.Instructs {
		c.Preface = cmp.Or(f.preface, f.inProtocol)
	}
	return c, nil
}

// Stop ends the harness and all that it started.
func (c *Conn) Stop() {
	c.Client.Stop()
	c.stderr.flush()
	c.stray.flush()
	c.log.close()
}

// Abandon stops a harness that failed to start, and explains the failure.
func (c *Conn) Abandon(err error) error {
	c.Stop()
	if _, explained := errors.AsType[*NotReady](err); explained {
		return err
	}
	return c.Explain("did not start", err)
}

// Explain turns a failure into a message for the user: the way to sign in, or else what happened with the harness's last words.
func (c *Conn) Explain(what string, err error) error {
	h := c.harness
	if errors.Is(err, acp.ErrSignIn) {
		problem := &NotReady{Reason: h.Name + " is not signed in", Advice: "Sign in:", Command: h.SignIn}
		if refusal, ok := errors.AsType[*acp.Refusal](err); ok {
			problem.Reason += " (" + refusal.Message + ")"
		}
		if h.SignIn == "" {
			problem.Advice = "Sign in with its own program, then try again."
		}
		return problem
	}
	err = fmt.Errorf("%s %s: %w", h.Name, what, err)
	last := cmp.Or(c.stderr.last(), c.stray.last())
	if _, answered := errors.AsType[*acp.Refusal](err); answered || last == "" {
		return err
	}
	return fmt.Errorf("%w\n\nIts last output:\n%s", err, last)
}

// AsksInEveryMode reports whether the user's settings make the harness ask whatever its mode. It may take a second.
func (c *Conn) AsksInEveryMode(ctx context.Context) bool {
	return c.harness.asks != nil && c.harness.asks(ctx, c.command)
}
