package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/acp/assist"
	"battlelab/acp/assist/suggest"
	"battlelab/store/library"
)

func suggestCommand() *cobra.Command {
	return group("suggest", "Draft templates and variables, from your messages or on request", analyseCommand(), writeCommand())
}

func onSuggester(action func(*console, *suggest.Suggester, []string) error) func(*cobra.Command, []string) error {
	return onConsole(func(c *console, args []string) error {
		sessions, err := c.sessions()
		if err != nil {
			return err
		}
		err = action(c, suggest.New(assist.New(sessions)), args)
		return cmp.Or(err, sessions.Close())
	})
}

func writeCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use:     "write TEXT",
		Short:   "Have the model draft a template, and print it",
		Long:    "Have the model draft a template, and print it. Nothing is saved.\nOnly TEXT and the names of your templates and variables are sent.",
		Example: `  battlelab suggest write "reviewing a pull request for missing tests"`,
		Args:    cobra.MinimumNArgs(1),
		RunE:    onSuggester(printWritten),
	})
}

func printWritten(c *console, s *suggest.Suggester, args []string) error {
	t, err := s.Write(c.ctx, strings.Join(args, " "))
	if err != nil {
		return err
	}
	if c.asJSON {
		return maskedJSON(c, struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			Body        string          `json:"body"`
			Fields      []library.Field `json:"fields"`
		}{t.Name, t.Description, t.Body, t.Fields})
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%s\n", strings.TrimSpace(t.Name+"\n"+t.Description), strings.TrimRight(t.Body, "\n"))
	if len(t.Fields) > 0 {
		text.WriteString("\nFields:\n")
	}
	for _, f := range t.Fields {
		facts := []string{f.Label}
		if f.Kind == library.KindSecret {
			facts = append(facts, "secret")
		}
		if f.Source == library.FromLibrary {
			facts = append(facts, "from the library")
		}
		if f.Default != "" {
			facts = append(facts, fmt.Sprintf("default %q", f.Default))
		}
		fmt.Fprintf(&text, "  %s: %s\n", f.Name, strings.Join(facts, ", "))
	}
	err = c.printf("%s", &text)
	c.warn("this is a draft, and is not saved; `battlelab template add` saves a template")
	return err
}

type analyseFlags struct{ dryRun, yes bool }

func analyseCommand() *cobra.Command {
	var f analyseFlags
	cmd := &cobra.Command{
		Use:     "analyse",
		Aliases: []string{"analyze"},
		Short:   "Propose templates and variables for what you keep typing",
		Long: `Propose templates and variables for what you typed in the last 30 days. They wait in the Library's Suggested tab.

The first analysis with a provider shows exactly what would be sent, and asks.
With no model set up, near-repeated messages are found on this machine, and nothing is sent.`,
		Args: cobra.NoArgs,
		RunE: onSuggester(f.run),
	}
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print exactly what would be sent; send and store nothing")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "agree to send, without the preview")
	return withJSON(cmd)
}

func (f *analyseFlags) run(c *console, s *suggest.Suggester, _ []string) error {
	plan, err := s.Prepare(c.ctx)
	if err != nil {
		return err
	}
	if f.dryRun {
		return printPreview(c, plan)
	}
	if plan.NeedsConsent && plan.Stats.Distinct > 0 {
		if err := f.askConsent(c, plan); err != nil {
			return err
		}
		if err := s.Consent(plan); err != nil {
			return err
		}
	}
	result, err := s.Analyse(c.ctx, plan)
	if errors.Is(err, suggest.ErrNothing) {
		c.warn(err.Error())
		result.Stats, err = plan.Stats, nil
	}
	if err != nil {
		return err
	}
	return printAnalysis(c, plan, result.Analysis)
}

func (f *analyseFlags) askConsent(c *console, plan *suggest.Plan) error {
	if f.yes {
		return nil
	}
	if !onTerminal() {
		return fmt.Errorf("nothing was sent, as this is the first analysis with %s; see what would go with --dry-run, then agree with --yes", plan.Provider)
	}
	// It goes with the question, so that it is seen even when the result is piped.
	fmt.Fprint(os.Stderr, c.redactor.Text(previewText(plan)))
	if !c.confirm("Send this to " + plan.Provider + "?") {
		return errors.New("nothing was sent; answer y, or pass --yes")
	}
	return nil
}
