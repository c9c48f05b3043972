package suggest

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"battlelab/acp/assist"
	"battlelab/acp/assist/typed"
	"battlelab/acp/harness"
	"battlelab/redact"
	"battlelab/store/library"
)

var suggesting = assist.Declare(assist.Prompt{
	ID: "template_suggest", Label: "Template suggestions",
	Default: `"messages" is what a programmer typed to coding agents, with how often each was sent and in how many sessions. Propose at most 8 things that would save typing, the most useful first, or none.
Propose a template for an instruction that keeps coming back, in the same or other words. Keep the programmer's wording, and put a {{field}} where the messages differ.
Propose a variable for a value that keeps being pasted, such as a URL, a path or a host. For a password, key or token, set "secret" and leave "value" empty.
The name of a field or a variable is lower-case letters, digits and _, and starts with a letter. Where one of "existing_variables" fits a field, use its exact name.
Propose nothing that "existing_templates" or "existing_variables" covers. [secret] marks a value that was taken out: put a field in its place.
"count" is the number of messages that it would have served, and "reason" is one short sentence.`,
	Shape: `{"suggestions": [{"kind": "template", "name": "", "reason": "", "count": 0, "body": "", "fields": [{"name": "", "label": "", "default": ""}]}, ` +
		`{"kind": "variable", "name": "", "reason": "", "count": 0, "secret": false, "value": ""}]}`,
})

// The reasons that a plan is not carried out.
var (
	ErrNoConsent = errors.New("nothing was sent, as the first analysis with a provider needs your consent")
	ErrChanged   = errors.New("nothing was sent, as the model, the prompt or the secrets changed after the preview; analyse again")
	ErrNothing   = errors.New("there are no recent messages to analyse; check project_roots and folder_exclusions if you expected some")
)

type analyseInput struct {
	Messages  []typed.Message `json:"messages"`
	Templates []existing      `json:"existing_templates"`
	Variables []string        `json:"existing_variables"`
}

type existing struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Plan is an analysis that has sent and stored nothing yet.
type Plan struct {
	// Provider is who would get the question. It is "" with no model set up, and the analysis is then local.
	Provider string
	// Question is exactly what would be sent.
	Question harness.Question
	// NeedsConsent is set until the user has agreed to an analysis by this provider.
	NeedsConsent bool
	Stats        library.AnalysisStats
	// Notes says what could not be read or checked.
	Notes []string

	input analyseInput
}

// Prepare gathers the messages.
func (s *Suggester) Prepare(ctx context.Context) (*Plan, error) {
	assist.Report(ctx, "Reading your messages")
	gathered, err := typed.Gather(ctx, s.assistant.Sessions, time.Now())
	if err != nil {
		return nil, err
	}
	return s.plan(gathered)
}

func (s *Suggester) plan(gathered typed.Gathered) (*Plan, error) {
	check, err := s.checker()
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Notes: gathered.Notes,
		Stats: library.AnalysisStats{
			Days: gathered.Days, Distinct: len(gathered.Messages), Messages: gathered.Total, Sessions: gathered.Sessions, Withheld: gathered.Withheld,
		},
		input: analyseInput{Messages: append([]typed.Message{}, gathered.Messages...), Templates: []existing{}, Variables: variableNames(check.snapshot)},
	}
	for _, t := range check.snapshot.Templates {
		if redact.HoldsCredential(t.Description) {
			t.Description = ""
			p.Stats.Withheld++
		}
		p.input.Templates = append(p.input.Templates, existing{Name: t.Name, Description: t.Description})
	}
	if p.Provider, p.Question, err = s.preview(p.input); err != nil || p.Provider == "" {
		return p, err
	}
	_, agreed, err := s.consents().Get(digest(p.Provider))
	p.NeedsConsent = !agreed
	return p, err
}

func (s *Suggester) preview(input analyseInput) (provider string, question harness.Question, err error) {
	if provider, err = s.assistant.Provider(); errors.Is(err, assist.ErrNotSetUp) {
		provider = ""
	} else if err != nil {
		return "", question, err
	}
	question, err = assist.Preview(s.assistant, suggesting, input)
	return provider, question, err
}

// Consent records that the user agrees to analyses by the plan's provider.
func (s *Suggester) Consent(p *Plan) error {
	if !p.NeedsConsent {
		return nil
	}
	id := digest(p.Provider)
	err := s.consents().Put(id, mark{id})
	p.NeedsConsent = err != nil
	return err
}

// Analyse carries out a plan, and stores the suggestions that pass the checks. A failure leaves the last result.
func (s *Suggester) Analyse(ctx context.Context, p *Plan) (Result, error) {
	if len(p.input.Messages) == 0 {
		return Result{}, ErrNothing
	}
	if _, err := s.library.Suggestions(); err != nil {
		return Result{}, err // before a call whose result could not be kept
	}
	drafts, err := s.drafts(ctx, p)
	if err != nil {
		return Result{}, err
	}
	check, _, err := s.sieve()
	if err != nil {
		return Result{}, err
	}
	for _, key := range check.dismissedThere {
		if err := s.dismissals().Put(key, mark{key}); err != nil {
			return Result{}, err
		}
	}
	analysis := library.Analysis{Stats: p.Stats}
	analysis.Suggestions, analysis.Dropped = check.sift(drafts)
	if err := context.Cause(ctx); err != nil {
		return Result{}, err
	}
	if err := s.library.SaveAnalysis(analysis); err != nil {
		return Result{}, err
	}
	return s.Last()
}

func (s *Suggester) drafts(ctx context.Context, p *Plan) ([]library.Suggestion, error) {
	if p.Provider == "" {
		assist.Report(ctx, "Looking for repeats on this machine")
		return findLocally(p.input.Messages), nil
	}
	if p.NeedsConsent {
		return nil, ErrNoConsent
	}
	if provider, question, err := s.preview(p.input); err != nil {
		return nil, err
	} else if provider != p.Provider || question != p.Question {
		return nil, ErrChanged
	}
	// Each is decoded alone, so that a malformed one spoils no other.
	reply, err := assist.Ask[struct{ Suggestions []json.RawMessage }](ctx, s.assistant, suggesting, p.input)
	drafts := make([]library.Suggestion, len(reply.Suggestions))
	for i, raw := range reply.Suggestions {
		if json.Unmarshal(raw, &drafts[i]) != nil {
			drafts[i] = library.Suggestion{}
		}
	}
	return drafts, err
}

// Input is the question's input for a person to read: the same text, with a line for each message.
func (p *Plan) Input() string {
	// These cannot occur within a JSON string, whose quotes are escaped.
	return strings.NewReplacer(`{"text":"`, "\n"+`{"text":"`, `,"existing_templates":[`, ",\n"+`"existing_templates":[`,
		`{"name":"`, "\n"+`{"name":"`, `,"existing_variables":[`, ",\n"+`"existing_variables":[`).Replace(p.Question.Input)
}
