package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/tui/widget/text"
)

func logbookCommand() *cobra.Command {
	return group("logbook", "Search the stored conversations, ask about them, and erase secrets from them", searchCommand(), askCommand(), eraseCommand())
}

type filterFlags struct{ project, harness, since, until string }

func (f *filterFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.project, "project", "", "only in the project of this `DIR`")
	flags.StringVar(&f.harness, "harness", "", "only on the harness with this `NAME`")
	flags.StringVar(&f.since, "since", "", "only on or after this local `DATE`, as YYYY-MM-DD")
	flags.StringVar(&f.until, "until", "", "only on or before this local `DATE`")
}

type searchFlags struct {
	filterFlags
	limit int
}

func searchCommand() *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find text in every stored conversation, newest first",
		Long: `Find text in every stored conversation, newest first.

A hit is an entry that holds every word, in any case and as any part of a longer word.
Words in double quotes must stand together; nothing else is syntax. Put -- before a TEXT that starts with -.`,
		Example: `  battlelab logbook search rounding total --project . --since 2026-01-31
  battlelab logbook search --json -- '"--force push"'`,
		Args: cobra.MinimumNArgs(1),
		RunE: onSessions(f.run),
	}
	f.declare(cmd)
	cmd.Flags().IntVar(&f.limit, "limit", 50, "print at most this many hits")
	return withJSON(cmd)
}

const mostHits = 10_000

func (f *searchFlags) query(sessions *session.Manager, words []string) (q registry.Query, err error) {
	q.Text, q.Limit = strings.Join(words, " "), f.limit
	if f.limit < 1 || f.limit > mostHits {
		return q, misused("--limit takes a number from 1 to %d", mostHits)
	}
	q.Filter, err = f.filter(sessions)
	return q, err
}

func (f *filterFlags) filter(sessions *session.Manager) (q registry.Filter, err error) {
	q.Harness = f.harness
	if q.Since, err = midnight("--since", f.since, 0); err != nil {
		return q, err
	}
	if q.Until, err = midnight("--until", f.until, 1); err != nil {
		return q, err
	}
	if f.project != "" {
		q.Project, err = session.ProjectOf(sessions.Paths.Expand(f.project, "."))
	}
	return q, err
}

// midnight is the start of the local day that comes some days after a date, or zero for no date.
func midnight(flag, date string, later int) (time.Time, error) {
	if date == "" {
		return time.Time{}, nil
	}
	day, err := time.ParseInLocation(time.DateOnly, date, time.Local)
	if err != nil {
		return day, misused("%s takes a date such as 2026-01-31", flag)
	}
	return day.AddDate(0, 0, later), nil
}

// foundJSON is a hit. Its id and title are its session's, and Seq is -1 for a hit in the title.
type foundJSON struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Project string    `json:"project"`
	Harness string    `json:"harness"`
	Seq     int       `json:"seq"`
	Kind    string    `json:"kind"`
	At      time.Time `json:"at"`
	Snippet string    `json:"snippet"`
}

func foundAt(h session.Hit) foundJSON {
	s := h.Status
	return foundJSON{s.ID, s.Name(), s.Project, s.Session.Harness, h.Seq, string(h.Kind), h.At, h.Snippet.String()}
}

func (f *searchFlags) run(c *sessionConsole, words []string) error {
	query, err := f.query(c.sessions, words)
	if err != nil {
		return err
	}
	hits, err := c.sessions.Search(c.ctx, query)
	if err != nil {
		return err
	}
	found := []foundJSON{}
	rows := [][]string{{"SESSION", "WHEN", "TITLE", "TEXT"}}
	for _, h := range hits {
		s := h.Status
		found = append(found, foundAt(h))
		rows = append(rows, []string{s.ID, localMinute(h.At), text.Cut(s.Name(), 30), h.Snippet.String()})
	}
	switch len(hits) {
	case 0:
		defer c.warn(whyNoHits(c.sessions, query.Filter))
	case f.limit:
		defer c.warn("there may be older hits; raise --limit, or narrow the search")
	}
	if c.asJSON {
		return maskedJSON(c.console, found)
	}
	if len(hits) == 0 {
		return nil
	}
	return c.printTable(rows)
}

// whyNoHits tells a filter that is mistyped from a text that is absent.
func whyNoHits(sessions *session.Manager, filter registry.Filter) string {
	filter.Since, filter.Until = time.Time{}, time.Time{}
	if filter == (registry.Filter{}) {
		return "nothing matches"
	}
	stored, _ := sessions.Stored() // the search has just read them
	for _, status := range stored {
		if filter.Allows(status.Session) {
			return "nothing matches"
		}
	}
	return "no stored session is within --project and --harness; `battlelab session list` shows what there is"
}

func eraseCommand() *cobra.Command {
	var yes, dryRun bool
	cmd := &cobra.Command{
		Use:   "erase",
		Short: "Erase known secrets from text that was stored before they were known",
		Long: `Erase known secrets from the transcripts, titles, drafts, queues, sent history and logs that battlelab
stored before it knew them, and wipe the registry's free space. It counts the places and asks first.
This cannot be undone. The harnesses' own files stay as they are.`,
		Args: cobra.NoArgs,
		RunE: onSessions(func(c *sessionConsole, _ []string) error {
			hits, err := c.sessions.Exposed(c.ctx)
			switch {
			case err != nil:
				return err
			case dryRun:
				return c.printf("%s\n", exposure(hits))
			case hits > 0 && !yes && !c.confirm(exposure(hits)+". Erase for good?"):
				return fmt.Errorf("%s, and nothing was erased; pass --yes to erase it for good", exposure(hits))
			}
			if hits, err = c.sessions.Erase(c.ctx); err != nil {
				return err
			}
			return c.printf("erased %s, and wiped the free space\n", text.Count(hits, "place"))
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only count the places")
	return cmd
}

func exposure(hits int) string { return "stored text holds a secret in " + text.Count(hits, "place") }

// hintAtErasing follows the saving of a secret. It does not hold the command up for a large Logbook.
func (c *console) hintAtErasing() {
	sessions := session.NewManager(session.Config{Paths: c.paths, Redactor: c.redactor})
	defer sessions.Close()
	ctx, done := context.WithTimeout(c.ctx, 300*time.Millisecond)
	defer done()
	switch hits, err := sessions.Exposed(ctx); {
	case errors.Is(err, context.DeadlineExceeded):
		c.warn("text stored earlier may hold this secret; `battlelab logbook erase` counts the places, and asks before it erases them")
	case hits > 0:
		c.warn(exposure(hits) + "; it is masked when shown, and `battlelab logbook erase` takes it out for good")
	}
}
