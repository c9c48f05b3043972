package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"battlelab/acp/session"
)

type sessionImportFlags struct {
	dir string
	all bool
}

func sessionImportCommand() *cobra.Command {
	var f sessionImportFlags
	cmd := &cobra.Command{
		Use:   "import [ID... | --all]",
		Short: "List the conversations begun outside battlelab, or adopt some by id or unique prefix",
		RunE:  onSessions(f.run),
	}
	cmd.Flags().StringVar(&f.dir, "dir", ".", "a directory of the project to look in")
	cmd.Flags().BoolVar(&f.all, "all", false, "adopt every conversation that would be listed")
	return withJSON(cmd)
}

// conversation is a row of session import.
type conversation struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Harness string    `json:"harness"`
	Dir     string    `json:"dir"`
	Active  time.Time `json:"active"`
	// Session is what it became, once adopted.
	Session string `json:"session,omitempty"`
}

func conversationOf(f session.Foreign) conversation {
	return conversation{ID: f.Conversation, Title: f.Title, Harness: f.Harness, Dir: f.Dir, Active: f.Updated}
}

func (f *sessionImportFlags) run(c *sessionConsole, ids []string) error {
	if f.all && len(ids) > 0 {
		return misused("give ids or --all, not both")
	}
	found, err := c.sessions.Foreign(c.ctx, f.dir)
	if err != nil {
		if len(found) == 0 {
			return err
		}
		c.warn(err.Error())
	}
	if len(found) == 0 && len(ids) == 0 {
		c.warn("this project has no conversations that were begun outside battlelab and are not adopted yet")
	}
	if len(ids) > 0 {
		if found, err = chooseForeign(found, ids); err != nil {
			return err
		}
	}
	if f.all || len(ids) > 0 {
		return c.adopt(found)
	}
	var rows []conversation
	for _, foreign := range found {
		rows = append(rows, conversationOf(foreign))
	}
	if len(rows) > 0 && !c.asJSON {
		defer c.warn("adopt some with `battlelab session import ID...`, or all with --all")
	}
	return c.printConversations(rows, "ID", func(row conversation) string { return row.ID })
}

func chooseForeign(found []session.Foreign, prefixes []string) (chosen []session.Foreign, err error) {
	for _, prefix := range prefixes {
		matches := slices.DeleteFunc(slices.Clone(found), func(f session.Foreign) bool { return !strings.HasPrefix(f.Conversation, prefix) })
		if whole := slices.IndexFunc(matches, func(f session.Foreign) bool { return f.Conversation == prefix }); whole >= 0 {
			matches = matches[whole : whole+1]
		}
		switch {
		case len(matches) == 0 || prefix == "":
			return nil, fmt.Errorf("no conversation to adopt has an id that begins with %q; `battlelab session import` lists them", prefix)
		case len(matches) > 1:
			return nil, fmt.Errorf("several conversations' ids begin with %q; give more of the id", prefix)
		}
		chosen = append(chosen, matches[0])
	}
	return chosen, nil
}

// adopt goes on past a conversation that fails.
func (c *sessionConsole) adopt(chosen []session.Foreign) (failures error) {
	var rows []conversation
	for _, foreign := range chosen {
		s, err := c.sessions.Import(c.ctx, foreign)
		if failures = errors.Join(failures, err); err == nil {
			row := conversationOf(foreign)
			row.Session, row.Title = s.ID(), s.Status().Name()
			rows = append(rows, row)
		}
		if c.ctx.Err() != nil {
			failures = errors.Join(failures, errCancelled)
			break
		}
	}
	return errors.Join(failures, c.printConversations(rows, "SESSION", func(row conversation) string { return row.Session }))
}

func (c *sessionConsole) printConversations(all []conversation, heading string, id func(conversation) string) error {
	if c.asJSON {
		return maskedJSON(c.console, all)
	}
	if len(all) == 0 {
		return nil
	}
	rows := [][]string{{heading, "HARNESS", "ACTIVE", "TITLE"}}
	for _, row := range all {
		rows = append(rows, []string{id(row), row.Harness, localMinute(row.Active), row.Title})
	}
	return c.printTable(rows)
}
