package model

import "encoding/json"

// Calls are tool calls in no harness's terms. Join several with slices.Concat.
// Paths are absolute.
type Calls []func(Toolbox) []toolCall

// A Toolbox knows one harness's tool names and arguments: [Claude], [Codex],
// [OpenCode], [Gemini] or [Qwen]. A method returns nil for a tool it lacks.
type Toolbox interface {
	shell(command string, escalate bool) []toolCall
	read(path string) []toolCall
	edit(path, before, after string) []toolCall
	write(path, text string) []toolCall
	plan(tasks []Task) []toolCall
	ask(q question) []toolCall
	subagent(title, prompt string) []toolCall
}

// Shell runs a command, asking permission where the harness would. Most of them
// run a command that only reads without asking.
func Shell(command string) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.shell(command, true) }}
}

// SandboxedShell is Shell, except that Codex stays in its sandbox and so has
// nothing to ask.
func SandboxedShell(command string) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.shell(command, false) }}
}

// Read reads a file.
func Read(path string) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.read(path) }}
}

// Edit replaces whole lines, given without the last newline. Some harnesses
// refuse unless an earlier step has Read the file.
func Edit(path, before, after string) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.edit(path, before, after) }}
}

// Write creates a file. Codex ends it with a newline whether or not text does.
func Write(path, text string) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.write(path, text) }}
}

// A Task is one entry of a plan.
type Task struct {
	Text   string
	Status Status
}

// A Status says how far a task has come.
type Status string

// The harnesses agree on these names.
const (
	Pending    Status = "pending"
	InProgress Status = "in_progress"
	Completed  Status = "completed"
)

// Plan sets the session's to-do list.
func Plan(tasks ...Task) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.plan(tasks) }}
}

// Question asks the user to pick one of two to four choices. Codex asks only in
// its plan collaboration mode.
func Question(text string, choices ...string) Calls {
	q := question{Question: text, Header: "Choose"}
	for _, label := range choices {
		q.Options = append(q.Options, choice{label, "Pick " + label})
	}
	return Calls{func(t Toolbox) []toolCall { return t.ask(q) }}
}

// Subagent hands prompt to a subagent and waits for it. A marker in the prompt
// picks the subagent's script, whose last Text is its report.
func Subagent(title, prompt string) Calls {
	return Calls{func(t Toolbox) []toolCall { return t.subagent(title, prompt) }}
}

// Raw calls a tool by the harness's own name, with args encoded as JSON. For
// Codex the name may be "namespace.name", and a string is a free-form input.
func Raw(name string, args any) Calls {
	return Calls{func(Toolbox) []toolCall { return call(name, args) }}
}

func (c Calls) using(t Toolbox) (calls []toolCall, ok bool) {
	for _, translate := range c {
		translated := translate(t)
		if translated == nil {
			return nil, false
		}
		calls = append(calls, translated...)
	}
	return calls, true
}

type toolCall struct {
	name string
	args json.RawMessage
}

func call(name string, args any) []toolCall { return []toolCall{{name, encode(args)}} }

// These arguments have the same shape in several harnesses.
type (
	shellArgs struct {
		Command string `json:"command"`
	}
	readArgs struct {
		Path string `json:"file_path"`
	}
	editArgs struct {
		Path   string `json:"file_path"`
		Before string `json:"old_string"`
		After  string `json:"new_string"`
	}
	writeArgs struct {
		Path string `json:"file_path"`
		Text string `json:"content"`
	}
	agentArgs struct {
		Title      string `json:"description"`
		Prompt     string `json:"prompt"`
		Kind       string `json:"subagent_type"`
		Background *bool  `json:"run_in_background,omitempty"`
	}
	todoArgs[Todo any] struct {
		Todos []Todo `json:"todos"`
	}
	questionArgs struct {
		Questions []question `json:"questions"`
	}
	question struct {
		ID          string   `json:"id,omitempty"`
		Question    string   `json:"question"`
		Header      string   `json:"header"`
		Options     []choice `json:"options"`
		MultiSelect *bool    `json:"multiSelect,omitempty"`
	}
	choice struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	}
)
