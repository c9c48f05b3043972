package main

import (
	"strings"

	"github.com/spf13/cobra"

	"battlelab/acp/assist"
	"battlelab/acp/assist/inquiry"
	"battlelab/tui/widget/text"
)

func askCommand() *cobra.Command {
	var f filterFlags
	cmd := &cobra.Command{
		Use:   "ask TEXT",
		Short: "Ask a question about your sessions, in plain words",
		Long: `Ask a question about your sessions, in plain words.

The Logbook is searched for the question's words, and the model under [ai] answers from masked excerpts of the best
sessions. Archived and excluded sessions are never sent. If nothing matches, no model is asked.`,
		Example: `  battlelab logbook ask "why did the checkout total round twice?"
  battlelab logbook ask --project . --json "what did I do yesterday?"`,
		Args: cobra.MinimumNArgs(1),
		RunE: onSessions(f.ask),
	}
	f.declare(cmd)
	return withJSON(cmd)
}

type answerJSON struct {
	Question string     `json:"question"`
	Answer   string     `json:"answer"`
	Sessions []linkJSON `json:"sessions"`
	Offered  int        `json:"offered"`
	LeftOut  int        `json:"left_out"`
}

type linkJSON struct {
	foundJSON
	Why string `json:"why"`
}

func (f *filterFlags) ask(c *sessionConsole, words []string) error {
	question := strings.Join(words, " ")
	if strings.TrimSpace(question) == "" {
		return misused("the question is empty")
	}
	filter, err := f.filter(c.sessions)
	if err != nil {
		return err
	}
	answer, err := inquiry.Ask(c.ctx, assist.New(c.sessions), question, filter)
	if err != nil {
		return err
	}
	links := []linkJSON{}
	rows := [][]string{{"SESSION", "WHEN", "TITLE", "WHY"}}
	for _, link := range answer.Links {
		links = append(links, linkJSON{foundAt(link.Hit), link.Why})
		rows = append(rows, []string{link.Status.ID, localMinute(link.At), text.Cut(link.Status.Name(), 30), link.Why})
	}
	if c.asJSON {
		return maskedJSON(c.console, answerJSON{answer.Question, answer.Text, links, answer.Offered, answer.LeftOut})
	}
	defer c.warn(answer.Basis())
	if len(links) == 0 {
		return c.printf("%s\n", answer.Text)
	}
	if err := c.printf("%s\n\n", answer.Text); err != nil {
		return err
	}
	return c.printTable(rows)
}
