// Package assist puts battlelab's own questions to the model that the user has chosen.
//
// [Ask] is the one way out. Each time, it reads the secret store afresh and masks all that it sends, and
// it sends no instruction but those declared with [Declare].
package assist

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/config"
)

// ErrNotSetUp means that the user has chosen no model.
var ErrNotSetUp = errors.New("no model is set up; choose one in Settings > AI, or under [ai] in battlelab.toml")

const defaultTimeout = 2 * time.Minute

// Assistant asks on behalf of a manager's user. It reads the settings at each call.
type Assistant struct {
	Sessions *session.Manager
}

// New does no I/O.
func New(sessions *session.Manager) *Assistant { return &Assistant{Sessions: sessions} }

// Provider names whoever would get a question now, or fails with [ErrNotSetUp].
func (a *Assistant) Provider() (string, error) {
	ai, err := a.chosen()
	return a.NameOf(ai), err
}

// NameOf is a harness's name, or an endpoint's host.
func (a *Assistant) NameOf(ai config.AI) string {
	if ai.Harness != "" {
		h, _ := a.Sessions.Catalog.Find(ai.Harness)
		return h.Name
	}
	if base, err := url.Parse(ai.BaseURL); err == nil {
		return redact.Clean(base.Host)
	}
	return "the endpoint"
}

func (a *Assistant) chosen() (config.AI, error) {
	settings, err := config.Load(a.Sessions.Paths.Settings)
	if err == nil && settings.AI.Harness == "" && settings.AI.BaseURL == "" {
		err = ErrNotSetUp
	}
	return settings.AI, err
}

// Ask sends a prompt and its input, as JSON, and gives the JSON object in the reply with its text cleaned and masked.
// Mask a text before you shorten it: half a secret is not recognised.
func Ask[Out, In any](ctx context.Context, a *Assistant, prompt *Prompt, input In) (Out, error) {
	ai, err := a.chosen()
	if err != nil {
		return *new(Out), err
	}
	return askOf[Out](ctx, a, ai, prompt, input)
}

func askOf[Out, In any](ctx context.Context, a *Assistant, ai config.AI, prompt *Prompt, input In) (out Out, err error) {
	question, err := compose(a, ai, prompt, input)
	if err != nil {
		return out, err
	}
	mask := a.masker(ai)
	reply, err := a.send(ctx, ai, question)
	if err == nil {
		out, err = objectIn[Out](reply, mask)
	}
	switch {
	case ctx.Err() != nil:
		return out, context.Cause(ctx)
	case err != nil:
		return out, errors.New(mask(a.NameOf(ai) + ": " + err.Error()))
	}
	return out, nil
}

// Preview is exactly what [Ask] would send. It needs no model.
func Preview[In any](a *Assistant, prompt *Prompt, input In) (harness.Question, error) {
	ai, err := a.chosen()
	if err != nil && !errors.Is(err, ErrNotSetUp) {
		return harness.Question{}, err
	}
	return compose(a, ai, prompt, input)
}

func compose[In any](a *Assistant, ai config.AI, prompt *Prompt, input In) (question harness.Question, err error) {
	mask, err := a.freshMasker(ai)
	if err != nil {
		return question, err
	}
	instructions, err := a.Instructions(prompt)
	if err != nil {
		return question, err
	}
	data, err := json.Marshal(input)
	if err == nil {
		data, err = redact.InJSON(data, mask)
	}
	question = harness.Question{Instructions: mask(instructions) + "\n\n" + prompt.Ending(), Input: string(data), Model: ai.Model}
	if prompt.Cheap {
		question.Model = cmp.Or(ai.CheapModel, ai.Model)
	}
	return question, err
}

// Masker gives what [Ask] masks with, for text that is cut first or goes elsewhere. It reads the secret store afresh.
func (a *Assistant) Masker() (func(string) string, error) {
	ai, _ := a.chosen() // with no model, there is no key of its own
	return a.freshMasker(ai)
}

func (a *Assistant) freshMasker(ai config.AI) (func(string) string, error) {
	if err := a.Sessions.RereadSecrets(); err != nil {
		return nil, fmt.Errorf("nothing was sent, as the secrets to mask cannot be read: %w", err)
	}
	return a.masker(ai), nil
}

// masker cleans a text, and masks the known secrets and the endpoint's own key.
func (a *Assistant) masker(ai config.AI) func(string) string {
	key, _ := a.key(ai) // without it, nothing is sent
	own := redact.New()
	own.Add(key.Reveal())
	return func(text string) string { return own.Mask(a.Sessions.Redactor.Text(text)) }
}

func (a *Assistant) send(ctx context.Context, ai config.AI, question harness.Question) (reply string, err error) {
	patience := cmp.Or(time.Duration(ai.Timeout)*time.Second, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer came in %v; try again, or raise timeout under [ai]", patience))
	defer cancel()
	Report(ctx, "Asking "+a.NameOf(ai))
	if ai.Harness != "" {
		reply, err = a.Sessions.Consult(ctx, ai.Harness, question)
	} else {
		reply, err = a.post(ctx, ai, question)
	}
	return reply, cmp.Or(context.Cause(ctx), err)
}

var connectionTest = Declare(Prompt{
	ID: "connection_test", Label: "Connection test",
	Default: "This checks that you can be reached. Say so.", Shape: `{"ok": true}`,
})

// Test tries a choice of model, which need not be saved yet, and its cheap model too.
func (a *Assistant) Test(ctx context.Context, ai config.AI) error {
	_, err := askOf[struct{ OK *bool }](ctx, a, ai, connectionTest, struct{}{})
	if err == nil && ai.CheapModel != "" && ai.CheapModel != ai.Model {
		ai.Model = ai.CheapModel
		return a.Test(ctx, ai)
	}
	return err
}
