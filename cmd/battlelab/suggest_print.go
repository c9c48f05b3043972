package main

import (
	"fmt"
	"strings"

	"battlelab/acp/assist/suggest"
	"battlelab/store/library"
)

// aboutPlan is what every JSON result of an analysis has. The provider is "" for a local one.
type aboutPlan struct {
	Provider string   `json:"provider"`
	Notes    []string `json:"notes"`
}

func about(plan *suggest.Plan) aboutPlan {
	return aboutPlan{Provider: plan.Provider, Notes: append([]string{suggest.LeftOut(plan.Stats)}, plan.Notes...)}
}

func accountOf(plan *suggest.Plan) string {
	return "Read " + suggest.Summary(plan.Stats) + ".\n" + strings.Join(about(plan).Notes, "\n") + "\n"
}

func previewText(plan *suggest.Plan) string {
	return "Instructions:\n" + plan.Question.Instructions + "\n\nInput:\n" + plan.Input() + "\n\n" + accountOf(plan)
}

func printPreview(c *console, plan *suggest.Plan) error {
	if c.asJSON {
		return maskedJSON(c, struct {
			About        aboutPlan             `json:",embed"`
			Stats        library.AnalysisStats `json:"stats"`
			Model        string                `json:"model"`
			Instructions string                `json:"instructions"`
			Input        string                `json:"input"`
		}{about(plan), plan.Stats, plan.Question.Model, plan.Question.Instructions, plan.Question.Input})
	}
	outcome := "Nothing was sent. Without --dry-run, this goes to " + plan.Provider + "."
	if plan.Provider == "" {
		outcome = "This is what a model would get. None is set up, so an analysis stays on this machine."
	}
	return c.printf("%s%s\n", previewText(plan), outcome)
}

func printAnalysis(c *console, plan *suggest.Plan, analysis library.Analysis) error {
	if c.asJSON {
		return maskedJSON(c, struct {
			About    aboutPlan        `json:",embed"`
			Analysis library.Analysis `json:",embed"`
		}{about(plan), analysis})
	}
	var text strings.Builder
	for _, s := range analysis.Suggestions {
		content := strings.TrimRight(s.Body+s.Value, "\n")
		if s.Secret {
			content = "(a secret, without its value)"
		}
		fmt.Fprintf(&text, "%s\n    %s\n\n", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", s.Name, s.Kind, s.Reason), ": "), strings.ReplaceAll(content, "\n", "\n    "))
	}
	text.WriteString(accountOf(plan))
	if analysis.Dropped > 0 {
		fmt.Fprintf(&text, "Drafts dropped as invalid, unsafe or already in the library: %d.\n", analysis.Dropped)
	}
	if plan.Provider == "" {
		text.WriteString("No model is set up, so nothing left this machine.\n")
	}
	if len(analysis.Suggestions) == 0 {
		return c.printf("%sThere is nothing to suggest.\n", &text)
	}
	return c.printf("%sThese are drafts: save or dismiss them in the Library's Suggested tab.\n", &text)
}
