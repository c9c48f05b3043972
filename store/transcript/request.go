package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// Request is a question that the agent waits on: a permission, or a form.
type Request struct {
	// ID is ours. Unlike the wire's, it is never used twice.
	ID int
	// From names the subagent that asks, or is "" for the session's own agent.
	From string
	// Call is what a permission is for. On the wire it may hold no more than an id;
	// the session fills it in from the call's other updates.
	Call    ToolUpdate
	Answers []Answer
	Form    *Form
}

// Answer is one of the agent's own options for a permission.
type Answer struct {
	ID   string
	Name string
	Kind AnswerKind
}

// AnswerKind is what an answer does.
type AnswerKind string

// The protocol's kinds of answer.
const (
	AllowOnce    AnswerKind = "allow_once"
	AllowAlways  AnswerKind = "allow_always"
	RejectOnce   AnswerKind = "reject_once"
	RejectAlways AnswerKind = "reject_always"
)

// Rejects reports whether the answer refuses.
func (a Answer) Rejects() bool { return a.Kind == RejectOnce || a.Kind == RejectAlways }

// Offer returns the request's first answer of a kind.
func (r Request) Offer(kind AnswerKind) (Answer, bool) {
	for _, answer := range r.Answers {
		if answer.Kind == kind {
			return answer, true
		}
	}
	return Answer{}, false
}

// Form asks the user for values.
type Form struct {
	Message string
	Fields  []Field
}

// FieldType is the JSON Schema type of a field's value.
type FieldType string

// The types of field. A list takes any number of its choices.
const (
	TextField    FieldType = "string"
	IntegerField FieldType = "integer"
	NumberField  FieldType = "number"
	BooleanField FieldType = "boolean"
	ListField    FieldType = "array"
)

// Field is one value that a form asks for.
type Field struct {
	Name, Title, Description string
	Type                     FieldType
	Required                 bool
	Choices                  []Choice
	Default                  []string
}

// Filled is a form's values by field name, as typed. Only a list has more than one.
type Filled map[string][]string

// Subject is what a request is about: a question, a command, the files to change, or else the call's title.
func (r Request) Subject() string {
	if r.Form != nil {
		return r.Form.Message
	}
	if r.Call.Command == "" && len(r.Call.Diffs) > 0 {
		// The title may be a bare "Edit files".
		var paths []string
		for _, diff := range r.Call.Diffs {
			paths = append(paths, diff.Path)
		}
		return "a change to " + strings.Join(slices.Compact(paths), ", ")
	}
	return cmp.Or(r.Call.Command, r.Call.Title, "a tool call that the agent did not describe")
}
