package suggest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"battlelab/acp/assist"
	"battlelab/redact"
	"battlelab/store/library"
)

// MaxRequest is the most characters in a request for a template.
const MaxRequest = 2000

var writing = assist.Declare(assist.Prompt{
	ID: "template_write", Label: "Write a template",
	Default: `Write one reusable message that a programmer will send to a coding agent, for the purpose given in "request".
Address the agent directly. Be specific and brief, and say what a finished job looks like.
Put a {{field}} wherever a value changes from one use to the next, and declare each under "fields". Use at most 12. A field's name is lower-case letters, digits and _, and starts with a letter.
Where one of "library_variables" fits, use its exact name as the field's name.
A password, key or token is always a field with "secret": true and no default. Never make up a value for one.
Give it a short name that is not among "existing_templates", and a description of one line.`,
	Shape: `{"name": "", "description": "", "body": "", "fields": [{"name": "", "label": "", "default": "", "secret": false}]}`,
})

type writeInput struct {
	Request   string   `json:"request"`
	Templates []string `json:"existing_templates"`
	Variables []string `json:"library_variables"`
}

type writeReply struct {
	Name, Description, Body string
	Fields                  []struct {
		library.SuggestedField
		Secret bool
	}
}

// CheckRequest says why a request would not be sent, or returns nil.
func CheckRequest(request string) error {
	switch length := utf8.RuneCountInString(request); {
	case strings.TrimSpace(request) == "":
		return errors.New("say what the template is for")
	case length > MaxRequest:
		return fmt.Errorf("the request has %d characters, over the limit of %d; shorten it", length, MaxRequest)
	case redact.HoldsCredential(request) || redact.HoldsCredential(redact.Clean(request)):
		return errors.New("nothing was sent, as the request looks like it holds a credential; take it out, and ask for a secret field in its place")
	}
	return nil
}

// Write asks the model for a template, and returns it unsaved. It sends the request, and the names in the library.
func (s *Suggester) Write(ctx context.Context, request string) (library.Template, error) {
	if err := CheckRequest(request); err != nil {
		return library.Template{}, err
	}
	check, err := s.checker()
	if err != nil {
		return library.Template{}, err
	}
	input := writeInput{Request: strings.TrimSpace(request), Templates: []string{}, Variables: variableNames(check.snapshot)}
	for _, t := range check.snapshot.Templates {
		input.Templates = append(input.Templates, t.Name)
	}
	reply, err := assist.Ask[writeReply](ctx, s.assistant, writing, input)
	if err != nil {
		return library.Template{}, err
	}
	t, err := check.written(reply)
	if err != nil {
		return library.Template{}, fmt.Errorf("the model's draft was dropped, as %w; try again, or in other words", err)
	}
	return t, nil
}

func (c *checker) written(reply writeReply) (library.Template, error) {
	draft := library.Suggestion{Kind: library.SuggestedTemplate, Name: reply.Name, Reason: reply.Description, Body: reply.Body}
	var secrets []string
	for _, f := range reply.Fields {
		if f.Secret {
			f.Default, secrets = "", append(secrets, f.Name)
		}
		draft.Fields = append(draft.Fields, f.SuggestedField)
	}
	if err := c.admit(&draft); err != nil {
		return library.Template{}, err
	}
	if c.inLibrary(draft) {
		return library.Template{}, fmt.Errorf("the library has a template with its text or its name, %q", draft.Name)
	}
	t := Template(draft, c.snapshot)
	t.Description = draft.Reason
	for i, f := range t.Fields {
		if f.Source == library.FromTemplate && slices.Contains(secrets, f.Name) {
			t.Fields[i].Kind = library.KindSecret
		}
	}
	return t, nil
}

func variableNames(snapshot *library.Snapshot) []string {
	names := []string{}
	for _, v := range snapshot.Globals() {
		if v.Kind != library.KindSecretFile {
			names = append(names, v.Name)
		}
	}
	return names
}
