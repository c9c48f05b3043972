package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"battlelab/acp/assist"
	"battlelab/acp/control"
	"battlelab/acp/crew/workflow"
	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// workflowFlags serve the commands that drive a run.
type workflowFlags struct {
	set   []string
	dir   string
	allow bool
}

type planner func(*sessionConsole, *workflow.Runs, *workflow.Unattended, []string) (workflow.Plan, error)

func (f *workflowFlags) driving(cmd *cobra.Command, plan planner) *cobra.Command {
	cmd.Flags().BoolVar(&f.allow, "allow", false, "allow, once each, whatever the members ask to do")
	cmd.RunE = onRuns(func(c *sessionConsole, runs *workflow.Runs, args []string) error {
		var mu sync.Mutex
		var rejected []string
		p, err := plan(c, runs, &workflow.Unattended{Granted: f.allow, Asked: func(s *session.Session, request transcript.Request) {
			mu.Lock()
			defer mu.Unlock()
			if !c.answer(s, request, f.allow) {
				rejected = append(rejected, request.Subject())
			}
		}}, args)
		if err != nil {
			return err
		}
		run, err := f.drive(c, runs, p)
		if err != nil {
			return err
		}
		if len(rejected) > 0 && !f.allow {
			c.warn("pass --allow to let the members act")
		}
		return errors.Join(unfinished(run), printResult(c, run, rejected))
	})
	return withJSON(cmd)
}

func onRuns(action func(*sessionConsole, *workflow.Runs, []string) error) func(*cobra.Command, []string) error {
	return onSessions(func(c *sessionConsole, args []string) error {
		runs := workflow.New(assist.New(c.sessions))
		defer runs.Close()
		return action(c, runs, args)
	})
}

func (f *workflowFlags) planNew(c *sessionConsole, runs *workflow.Runs, unattended *workflow.Unattended, args []string) (p workflow.Plan, err error) {
	values := map[string]string{}
	for _, setting := range f.set {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return p, misused("--set takes INPUT=VALUE, and one has no =")
		}
		values[name] = value
	}
	w, err := config.LoadWorkflow(c.paths, args[0])
	if err != nil {
		return p, err
	}
	p, err = runs.Plan(c.ctx, w, f.dir, values, unattended)
	if _, ok := errors.AsType[*workflow.InputError](err); ok {
		err = misused("%v\n--set INPUT=VALUE gives an input", err)
	}
	return p, err
}

func planRest(_ *sessionConsole, runs *workflow.Runs, unattended *workflow.Unattended, args []string) (workflow.Plan, error) {
	return runs.PlanRest(args[0], strings.Join(args[1:], ""), unattended)
}

func (f *workflowFlags) drive(c *sessionConsole, runs *workflow.Runs, p workflow.Plan) (run workflow.Run, err error) {
	for _, step := range p.Steps {
		for _, warning := range step.Warnings {
			c.warn(step.Name + ": " + warning)
		}
		e := errand{sessionConsole: c, runFlags: &runFlags{allow: f.allow}}
		if e.assembled.Text, err = library.Fill(step.Prompt, p.Run.Slots()); err != nil {
			return run, err
		}
		proposal := control.Proposal{Act: control.Launch, Loadout: step.Spec.Loadout, Harness: step.Harness.Name, Dir: step.Spec.Dir}
		if err := e.approve(proposal, step.Harness, step.Spec.Mode); err != nil {
			return run, err
		}
	}
	if run, err = runs.Start(c.ctx, p, nil); err != nil {
		return run, err
	}
	c.warn("run " + run.ID)
	told := map[string]workflow.State{}
	for next := runs.Follow(run.ID); ; {
		for _, m := range run.Members {
			if m.State != told[m.Name] && m.State != workflow.Waiting {
				c.warn(fmt.Sprintf("%s: %s (%s) %s", m.Phase, m.Name, m.Loadout, m.State))
			}
			told[m.Name] = m.State
		}
		if run.State != workflow.Running {
			return run, nil
		}
		// Progress is a courtesy: whatever ends it, the run is waited for.
		now, err := next(c.ctx)
		if err != nil || now.State != workflow.Running {
			now = runs.Wait(c.ctx, run.ID)
		}
		run = now
	}
}

func unfinished(run workflow.Run) error {
	if run.State == workflow.Done && run.Problem == "" {
		return nil
	}
	var causes strings.Builder
	if run.Problem != "" {
		causes.WriteString(run.Problem + "\n")
	}
	for _, m := range run.Members {
		if m.State == workflow.Failed {
			fmt.Fprintf(&causes, "%s failed: %s\n", m.Name, m.Cause)
		}
	}
	return fmt.Errorf("%sthe run is %s; `battlelab workflow continue %s` goes on from there", &causes, run.Standing(), run.ID)
}

func printResult(c *sessionConsole, run workflow.Run, rejected []string) (err error) {
	if c.asJSON {
		view := viewOfRun(run)
		view.Rejected = rejected
		return maskedJSON(c.console, view)
	}
	for i, m := range run.Members {
		if m.Branch != "" && slices.IndexFunc(run.Members, func(first workflow.Member) bool { return first.Branch == m.Branch }) == i {
			c.warn(fmt.Sprintf("the worktree of %s is %s, on the branch %s", m.Name, c.paths.Abbreviate(m.Dir), m.Branch))
		}
	}
	for i, m := range run.Result() {
		if len(run.Result()) > 1 {
			m.Answer = strings.Repeat("\n", min(i, 1)) + "## " + m.Name + "\n\n" + m.Answer
		}
		err = errors.Join(err, c.printf("%s\n", m.Answer))
	}
	return err
}
