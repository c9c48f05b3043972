package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"battlelab/acp/control"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// runFlags serve `run`, and `session send`, which is `run --resume`.
type runFlags struct {
	launch            launchFlags
	message           messageFlags
	resume, dir, mode string
	allow, noWait     bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [TEXT | -] (--harness NAME | --loadout NAME | --resume SESSION)",
		Short: "Send one message, wait until the session halts, and print the reply",
		Long: `Send one message, wait until the session halts, and print the reply. The session stays in the rail.

Unless --mode or the loadout names a mode, the harness is put in one that asks before acting.
What it asks is rejected unless --allow is given.`,
		Example: `  battlelab run --harness claude "Explain main.go"
  git diff | battlelab run --harness codex -
  battlelab run --harness claude --template review --set pr=42 --allow`,
		Args: cobra.MaximumNArgs(1),
		RunE: onConsole(f.run),
	}
	f.launch.register(cmd)
	cmd.Flags().StringVar(&f.resume, "resume", "", "send to this session: its id, or a unique prefix of it")
	cmd.Flags().StringVar(&f.dir, "dir", ".", "the directory to work in")
	cmd.MarkFlagsOneRequired("harness", "loadout", "resume")
	cmd.MarkFlagsMutuallyExclusive("harness", "loadout", "resume")
	cmd.MarkFlagsMutuallyExclusive("resume", "dir")
	return f.register(cmd)
}

func (f *runFlags) register(cmd *cobra.Command) *cobra.Command {
	f.message.register(cmd)
	cmd.Flags().StringVar(&f.mode, "mode", "", "the harness's mode")
	cmd.Flags().BoolVar(&f.allow, "allow", false, "allow, once each, whatever the agent asks to do")
	return withJSON(cmd)
}

// errand is one message on its way.
type errand struct {
	*sessionConsole
	*runFlags
	// given is the message for a workbench to assemble, and assembled the same for a harness of our own.
	given     control.Message
	assembled session.Message
}

func (f *runFlags) run(c *console, args []string) (err error) {
	e := errand{runFlags: f}
	if e.given, err = f.message.read(c, args); err != nil {
		return err
	}
	return c.withSessions(func(c *sessionConsole) (err error) {
		e.sessionConsole = c
		if e.assembled, err = e.given.Assemble(c.library, c.caller.Session != ""); err != nil {
			return err
		}
		if f.launch.harness == "" && f.launch.loadout == "" {
			return e.toExisting()
		}
		return e.toNew()
	})
}

func (e *errand) toNew() error {
	spec, err := e.launch.spec(e.sessions, e.dir)
	if err != nil {
		return err
	}
	h, err := e.sessions.Catalog.Find(spec.Harness)
	if err != nil {
		return err
	}
	if spec.Dir, err = session.Directory(spec.Dir); err != nil {
		return err
	}
	spec.Choices = e.choices(spec.Choices)
	described, err := e.sessions.Describe(spec)
	if err != nil {
		return err
	}
	for _, warning := range described.Warnings {
		if warning != session.ComposerCarries {
			e.warn(warning)
		}
	}
	if err := e.approve(control.Proposal{Act: control.Launch, Harness: h.Name, Dir: spec.Dir}, h, spec.Mode); err != nil {
		return err
	}
	s, err := e.sessions.Launch(spec)
	if err != nil {
		return err
	}
	return e.exchange(s)
}

func (f *runFlags) choices(c session.Choices) session.Choices {
	c.Mode, c.Ask, c.Granted = cmp.Or(f.mode, c.Mode), true, f.allow
	if f.launch.terminal {
		c.Route = session.TerminalRoute
	}
	return c
}

// approve has an agent's workbench ask the user before this process starts a harness in a mode.
func (e *errand) approve(proposal control.Proposal, h harness.Harness, mode string) error {
	if proposal = proposal.In(h, mode); e.allow {
		proposal.Mode, proposal.Unasked = proposal.Mode+", with --allow", true
	}
	return e.workbench(e.caller.Socket).Approve(e.ctx, proposal.With(e.assembled))
}

// exchange delivers the message to a harness that this process runs.
func (e *errand) exchange(s *session.Session) error {
	result := runResult{Session: s.ID()}
	outcome, err := s.Exchange(e.ctx, e.assembled, func(request transcript.Request) {
		if !e.answer(s, request, e.allow) {
			result.Rejected = append(result.Rejected, request.Subject())
		}
	})
	if len(result.Rejected) > 0 && !e.allow {
		e.warn("pass --allow to let the agent act")
	}
	status := s.Status()
	if e.mode == "" && !e.allow {
		e.warnIfUnasked(status)
	}
	if err != nil && status.LastTurn == nil {
		return err
	}
	return e.report(result, outcome, err)
}

type runResult struct {
	Session    string                `json:"session"`
	Reply      string                `json:"reply"`
	StopReason transcript.StopReason `json:"stop_reason"`
	Rejected   []string              `json:"rejected,omitempty"`
	Error      string                `json:"error,omitempty"`
}

// report prints what came of a message, and passes its failure on. If no turn began, that failure is all there is.
func (c *console) report(result runResult, outcome session.Outcome, failure error) (err error) {
	if failure != nil && outcome.Reason == "" {
		return failure
	}
	result.Reply, result.StopReason = outcome.Reply, outcome.Reason
	if failure != nil {
		result.Error = failure.Error()
	}
	if c.asJSON {
		err = maskedJSON(c, result)
	} else if result.Reply != "" {
		_, err = fmt.Fprintln(os.Stdout, c.redactor.Text(result.Reply))
	}
	return errors.Join(failure, err)
}
