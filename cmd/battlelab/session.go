package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"battlelab/acp/assist"
	"battlelab/acp/control"
	selflearning "battlelab/acp/crew/learning"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/acp/session/export"
	"battlelab/store/transcript"
)

func sessionCommand() *cobra.Command {
	one := func(use, short string, action func(*sessionConsole, control.Summary) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: onSession(action)}
	}
	return group("session", "List, read, send to and file sessions; S is an id or a unique prefix of one",
		withJSON(&cobra.Command{Use: "list", Short: "List the sessions, the last active first", Args: cobra.NoArgs, RunE: onSessions(listSessions)}),
		withJSON(one("show S", "Print a session's state and its conversation", showSession)),
		withJSON(one("export S", "Print a session's conversation as Markdown", exportSession)),
		sessionSendCommand(), sessionWaitCommand(), sessionArchiveCommand(), sessionImportCommand(),
		one("unarchive S", "Bring a session back from the archive", func(c *sessionConsole, s control.Summary) error { return c.sessions.Unarchive(s.ID) }),
		&cobra.Command{Use: "rename S TITLE", Short: "Give a session a title that its harness no longer changes", Args: cobra.ExactArgs(2), RunE: onSessions(renameSession)})
}

// sessionConsole is a command at work on sessions.
type sessionConsole struct {
	*console
	sessions *session.Manager
	// caller is the agent that ran the command, if one did.
	caller harness.Marker
}

func (c *console) withSessions(action func(*sessionConsole) error) (err error) {
	sessions, err := c.sessions()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sessions.Close()) }()
	if err := unmaskable(sessions.SecretsProblem()); err != nil {
		return err
	}
	return action(&sessionConsole{console: c, sessions: sessions, caller: harness.MarkerIn(c.env)})
}

func onSessions(action func(*sessionConsole, []string) error) func(*cobra.Command, []string) error {
	return onConsole(func(c *console, args []string) error {
		return c.withSessions(func(c *sessionConsole) error { return action(c, args) })
	})
}

// onSession is for a command whose argument names a session.
func onSession(action func(*sessionConsole, control.Summary) error) func(*cobra.Command, []string) error {
	return onSessions(func(c *sessionConsole, args []string) error {
		target, err := control.Find(c.ctx, c.sessions, args[0])
		if err != nil {
			return err
		}
		return action(c, target)
	})
}

func (c *sessionConsole) workbench(socket string) control.Client {
	return control.Client{Socket: socket, Agent: c.caller.Session, Notify: c.warn}
}

func localMinute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func listSessions(c *sessionConsole, _ []string) error {
	all, err := control.List(c.ctx, c.sessions)
	switch {
	case err != nil:
		return err
	case c.asJSON:
		return maskedJSON(c.console, all)
	case len(all) == 0:
		c.warn("there are no sessions; start one with `battlelab --harness NAME`, or adopt one with `battlelab session import`")
		return nil
	}
	rows := [][]string{{"ID", "STATE", "HARNESS", "ACTIVE", "TITLE", "DIRECTORY"}}
	for _, s := range all {
		rows = append(rows, []string{s.ID, s.State, s.Harness, localMinute(s.Active), s.Title, c.paths.Abbreviate(s.Dir)})
	}
	return c.printTable(rows)
}

// shownSession is what session show prints as JSON.
type shownSession struct {
	control.Summary
	Reply      string                `json:"reply"`
	StopReason transcript.StopReason `json:"stop_reason"`
	Entries    []export.Entry        `json:"entries"`
}

func showSession(c *sessionConsole, target control.Summary) error {
	shown := shownSession{Summary: target, Entries: export.Entries(nil)}
	var s *session.Session
	if target.Stored {
		var err error
		if s, err = c.sessions.Open(target.ID); err != nil {
			return err
		}
		outcome, _ := s.LastOutcome() // why a turn failed is among the entries
		shown.Reply, shown.StopReason, shown.Entries = outcome.Reply, outcome.Reason, export.Entries(s.Entries())
	}
	if c.asJSON {
		return printJSON(os.Stdout, shown)
	}
	rows := [][]string{{"ID", target.ID}, {"State", target.State}}
	for _, row := range [][]string{
		{"Harness", target.Harness}, {"Loadout", target.Loadout}, {"Model", target.Model}, {"Mode", target.Mode},
		{"Directory", c.paths.Abbreviate(target.Dir)}, {"Active", localMinute(target.Active)},
	} {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	if err := c.printTable(rows); err != nil || s == nil {
		return err
	}
	return errors.Join(c.printf("\n"), export.Markdown(os.Stdout, s.Status(), s.Entries()))
}

func exportSession(c *sessionConsole, target control.Summary) error {
	if !target.Stored {
		return errors.New("the session has no conversation yet")
	}
	s, err := c.sessions.Open(target.ID)
	if err != nil {
		return err
	}
	if c.asJSON {
		return export.JSON(os.Stdout, s.Status(), s.Entries())
	}
	return export.Markdown(os.Stdout, s.Status(), s.Entries())
}

func renameSession(c *sessionConsole, args []string) error {
	target, err := control.Find(c.ctx, c.sessions, args[0])
	switch {
	case err != nil:
		return err
	case target.Stored:
		return c.sessions.Rename(target.ID, args[1])
	}
	return c.workbench(target.Socket).Rename(c.ctx, target.ID, args[1])
}

func sessionArchiveCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "archive S",
		Short: "End a session's process, and move it to the archive",
		Args:  cobra.ExactArgs(1),
		RunE:  onSession(func(c *sessionConsole, target control.Summary) error { return c.archive(target, yes) }),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "end whatever still runs in it without asking")
	return cmd
}

func (c *sessionConsole) archive(target control.Summary, yes bool) error {
	if target.Socket == "" {
		status, err := c.sessions.Find(target.ID)
		if err == nil {
			err = c.workbench(c.caller.Socket).Approve(c.ctx, control.Propose(control.Archive, status))
		}
		if err == nil {
			err = c.sessions.Archive(c.ctx, target.ID)
		}
		if err == nil && len(status.Learns) > 0 {
			c.learnFrom(target.ID)
		}
		return err
	}
	workbench := c.workbench(target.Socket)
	running, err := workbench.Archive(c.ctx, target.ID, yes)
	if err != nil || running == nil {
		return err
	}
	c.warn(fmt.Sprintf("archiving %q ends:\n  %s", target.Title, strings.Join(running, "\n  ")))
	if !c.confirm("Archive it?") {
		return errors.New("nothing was archived; pass --yes to end that work")
	}
	_, err = workbench.Archive(c.ctx, target.ID, true)
	return err
}

// learnFrom waits for the pass that archiving has made due. However that goes, the session is archived.
func (c *sessionConsole) learnFrom(id string) {
	learner := selflearning.New(assist.New(c.sessions))
	defer learner.Close()
	var said string
	ctx := assist.WithProgress(c.ctx, func(doing string) {
		if doing != said {
			said = doing
			c.warn("archived; waiting for self-learning: " + doing)
		}
	})
	outcome, err := learner.AfterArchive(ctx, id)
	if outcome.Passes != nil {
		c.warn("self-learning: " + outcome.String())
	}
	if outcome.New() {
		c.warn("no launch carries that until you have opened it in the workbench, in the project's Self-learning fold")
	}
	if err != nil {
		c.warn("the session is archived, but self-learning failed, and the next pass reads the same: " + err.Error())
	}
}
