package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"battlelab/acp/crew/workflow"
	"battlelab/store/config"
)

func workflowCommand() *cobra.Command {
	var f workflowFlags
	run := f.driving(&cobra.Command{
		Use: "run NAME", Short: "Run a workflow, and print its last phase's answers", Args: cobra.ExactArgs(1),
		Long: `Run a workflow, and print its last phase's answers. Ctrl+C pauses the run.

Unless its loadout names a mode, each member is put in one that asks before acting.
What it asks is rejected unless --allow is given.`,
		Example: `  battlelab workflow run implement-review-fix --set task="Add a --quiet flag" --allow`,
	}, f.planNew)
	run.Flags().StringArrayVar(&f.set, "set", nil, "give an input, as `INPUT=VALUE`")
	run.Flags().StringVar(&f.dir, "dir", ".", "the directory to work in")
	return group("workflow", "Run several sessions in phases",
		withJSON(&cobra.Command{Use: "list", Short: "List the workflows", Args: cobra.NoArgs, RunE: onConsole(listWorkflows)}),
		run,
		withJSON(&cobra.Command{Use: "runs", Short: "List the runs, newest first", Args: cobra.NoArgs, RunE: onRuns(listRuns)}),
		withJSON(&cobra.Command{Use: "show RUN", Short: "Show a run's members and their answers", Args: cobra.ExactArgs(1), RunE: onRuns(showRun)}),
		f.driving(&cobra.Command{Use: "continue RUN", Short: "Go on with a run, without redoing finished members", Args: cobra.ExactArgs(1)}, planRest),
		f.driving(&cobra.Command{Use: "retry RUN MEMBER", Short: "Try one failed member again, and go on", Args: cobra.ExactArgs(2)}, planRest),
		&cobra.Command{
			Use: "cancel RUN", Short: "Cancel a paused or failed run", Args: cobra.ExactArgs(1),
			RunE: onRuns(func(c *sessionConsole, runs *workflow.Runs, args []string) error {
				if c.caller.Session != "" {
					return errors.New("only the user cancels a run; ask them to")
				}
				return runs.Cancel(args[0])
			}),
		},
	)
}

type workflowView struct {
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	BuiltIn     bool           `json:"built_in"`
	Inputs      []config.Input `json:"inputs"`
	Phases      []config.Phase `json:"phases"`
	Problem     string         `json:"problem,omitempty"`
}

func listWorkflows(c *console, _ []string) error {
	all, err := config.Workflows(c.paths)
	if err := errors.Join(err, c.unmaskable); err != nil {
		return err
	}
	var views []workflowView
	rows := [][]string{{"NAME", "INPUTS", "DESCRIPTION"}}
	for _, w := range all {
		view, inputs := workflowView{w.Name, w.Name, w.Description, w.BuiltIn, w.Inputs, w.Phases, ""}, ""
		if w.Problem != nil {
			view.Problem = w.Problem.Error()
			w.Description = "✗ " + view.Problem
		}
		for _, in := range w.Inputs {
			if !in.Required {
				in.Name = "[" + in.Name + "]"
			}
			inputs += in.Name + " "
		}
		views, rows = append(views, view), append(rows, []string{w.Name, inputs, w.Description})
	}
	if c.asJSON {
		return maskedJSON(c, views)
	}
	return c.printTable(rows)
}

type runView struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Session string            `json:"session"`
	Dir     string            `json:"dir"`
	State   workflow.State    `json:"state"`
	Phase   string            `json:"phase"`
	Started time.Time         `json:"started"`
	Inputs  map[string]string `json:"inputs"`
	Members []workflow.Member `json:"members"`
	// Result has the last phase's answers by member, once the run is done.
	Result   map[string]string `json:"result"`
	Rejected []string          `json:"rejected,omitempty"`
}

func viewOfRun(run workflow.Run) runView {
	view := runView{
		ID: run.ID, Name: run.Workflow.Name, Session: run.Session, Dir: run.Dir, State: run.State, Phase: run.Phase().Name,
		Started: run.Started, Inputs: run.Inputs, Members: run.Members, Result: map[string]string{},
	}
	for _, m := range run.Result() {
		view.Result[m.Name] = m.Answer
	}
	return view
}

func listRuns(c *sessionConsole, runs *workflow.Runs, _ []string) error {
	all, err := runs.All()
	if err != nil {
		return err
	}
	var views []runView
	rows := [][]string{{"ID", "WORKFLOW", "STATE", "STARTED", "DIRECTORY"}}
	for _, run := range all {
		views = append(views, viewOfRun(run))
		rows = append(rows, []string{run.ID, run.Workflow.Name, run.Standing(), localMinute(run.Started), c.paths.Abbreviate(run.Dir)})
	}
	if c.asJSON {
		return maskedJSON(c.console, views)
	}
	return c.printTable(rows)
}

func showRun(c *sessionConsole, runs *workflow.Runs, args []string) error {
	run, err := runs.Find(args[0])
	if err != nil {
		return err
	} else if c.asJSON {
		return maskedJSON(c.console, viewOfRun(run))
	}
	err = c.printf("%s: %s\n", run.Workflow.Name, run.Standing())
	for _, m := range run.Members {
		err = errors.Join(err, c.printf("\n## %s: %s (%s) %s\n", m.Phase, m.Name, m.Loadout, m.State))
		if said := m.Answer + m.Cause; said != "" {
			err = errors.Join(err, c.printf("\n%s\n", said))
		}
	}
	return err
}
