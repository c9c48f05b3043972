package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"battlelab/acp/crew/child"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// Unattended is for a run that no user watches. Members whose loadouts name no mode are put in one that asks.
type Unattended struct {
	// Granted says that Asked allows all that it can.
	Granted bool
	Asked   func(*session.Session, transcript.Request)
}

// Plan is a run, new or stored, whose remaining members have passed every check that needs no harness.
type Plan struct {
	Run   Run
	Steps []Step

	unattended Unattended
	// retry is the one failed member to try again, or "" for all.
	retry string
}

// Step is a member that has yet to finish.
type Step struct {
	config.Member
	Phase    string
	Spec     session.Spec
	Harness  harness.Harness
	Warnings []string
}

// Place says where the member works.
func (s Step) Place() string {
	switch s.Worktree {
	case "":
		return "in the directory itself"
	case s.Name:
		return "in a new worktree"
	}
	return "in the worktree of " + s.Worktree
}

// InputError is an input that keeps a workflow from starting.
type InputError struct{ Name, Problem string }

func (e *InputError) Error() string { return fmt.Sprintf("the input %q %s", e.Name, e.Problem) }

// Plan prepares a new run in a directory, and starts nothing. An input that is not given takes its default.
func (rs *Runs) Plan(ctx context.Context, w config.Workflow, dir string, given map[string]string, unattended *Unattended) (p Plan, err error) {
	if err := rs.sessions.RefreshSecrets(); err != nil {
		return p, err
	}
	run := Run{Workflow: w, Inputs: map[string]string{}}
	if run.Dir, err = session.Directory(dir); err != nil {
		return p, err
	}
	if err := rs.takeInputs(&run, given); err != nil {
		return p, err
	}
	for _, phase := range w.Phases {
		for _, m := range phase.Members {
			if rs.holdsSecret(m.Prompt) {
				return p, w.Mistake(m, "prompt", errors.New(holdsSecret))
			}
			if m.Worktree != "" && run.Base == "" {
				if run.Base, err = worktree.Head(ctx, rs.sessions, run.Dir); err != nil {
					return p, w.Mistake(m, "worktree", err)
				}
			}
			loadout, err := library.Fill(m.Loadout, run.Inputs)
			if err != nil {
				return p, err
			}
			run.Members = append(run.Members, Member{Name: m.Name, Phase: phase.Name, Loadout: loadout, State: Waiting})
		}
	}
	if rs.holdsSecret(fmt.Sprint(w)) {
		return p, errors.New("the workflow's file " + holdsSecret)
	}
	return rs.plan(run, unattended)
}

const holdsSecret = "holds a stored secret, and a run keeps its text; give the secret through a loadout's env"

func (rs *Runs) holdsSecret(text string) bool { return rs.sessions.Redactor.Mask(text) != text }

func (rs *Runs) takeInputs(run *Run, given map[string]string) error {
	var names []string
	for _, in := range run.Workflow.Inputs {
		names = append(names, in.Name)
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			problems = append(problems, &InputError{name, "is not in this workflow; its inputs are: " + cmp.Or(strings.Join(names, ", "), "none")})
		}
	}
	for _, in := range run.Workflow.Inputs {
		value, isGiven := given[in.Name]
		if !isGiven {
			value = in.Default
		}
		if rs.holdsSecret(value) || rs.holdsSecret(in.Default) {
			problems = append(problems, &InputError{in.Name, holdsSecret})
		} else if in.Required && strings.TrimSpace(value) == "" {
			problems = append(problems, &InputError{in.Name, "is required; give it a value"})
		}
		run.Inputs[in.Name] = rs.sessions.Redactor.Text(value)
	}
	return errors.Join(problems...)
}

// PlanRest prepares to go on with a run: with every unfinished member, or, of those that failed, only with retry.
// Loadouts are read afresh, so that mending one mends the run.
func (rs *Runs) PlanRest(id, retry string, unattended *Unattended) (Plan, error) {
	run, err := rs.Find(id)
	if err := cmp.Or(err, run.refusal(retry)); err != nil {
		return Plan{}, err
	}
	p, err := rs.plan(run, unattended)
	p.retry = retry
	return p, err
}

func (r Run) refusal(retry string) error {
	switch m := r.member(retry); {
	case r.Elsewhere:
		return errElsewhere
	case r.State == Done:
		return errors.New("this run is done; start the workflow again for a new one")
	case r.Forgotten:
		return errors.New("this project keeps no transcripts, so the run's inputs and answers were not stored; start the workflow again")
	case retry == "":
	case m == nil:
		return fmt.Errorf("this run has no member named %q", retry)
	case !m.Retriable():
		return fmt.Errorf("%s is %s; only a member that failed or was cut short can be retried", retry, m.State)
	}
	return nil
}

func (rs *Runs) plan(run Run, unattended *Unattended) (Plan, error) {
	p := Plan{Run: run}
	if unattended != nil {
		p.unattended, p.Run.Ask = *unattended, true
	}
	for _, phase := range run.Workflow.Phases {
		for _, m := range phase.Members {
			if run.member(m.Name).State == Done {
				continue
			}
			step := Step{Member: m, Phase: phase.Name}
			step.Loadout = run.member(m.Name).Loadout
			if err := rs.route(&step, p); err != nil {
				return Plan{}, run.Workflow.Mistake(m, "loadout", err)
			}
			p.Steps = append(p.Steps, step)
		}
	}
	return p, nil
}

func (rs *Runs) route(step *Step, p Plan) (err error) {
	if step.Spec, err = rs.sessions.Loadout(step.Loadout); err != nil {
		return err
	}
	if step.Harness, err = rs.sessions.Catalog.Find(step.Spec.Harness); err != nil {
		return err
	}
	step.Spec.Dir, step.Spec.Ask, step.Spec.Granted = p.Run.Dir, p.Run.Ask, p.unattended.Granted
	step.Spec.Title = rs.sessions.Redactor.Text(step.Name + " · " + p.Run.Workflow.Name)
	described, err := rs.sessions.Describe(step.Spec)
	step.Warnings = slices.DeleteFunc(described.Warnings, func(warning string) bool { return warning == session.ComposerCarries })
	return err
}

func (p Plan) check(ctx context.Context, sessions *session.Manager) error {
	var specs []session.Spec
	for _, step := range p.Steps {
		specs = append(specs, step.Spec)
	}
	return child.Check(ctx, sessions, specs...)
}
