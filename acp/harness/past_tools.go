package harness

import (
	"cmp"
	"encoding/json"
	"strings"

	"battlelab/acp"
	"battlelab/store/transcript"
)

// toolKinds gives the protocol's kind for the harnesses' own tools, by their names in lower case.
var toolKinds = map[string]string{
	"bash": "execute", "run_shell_command": "execute",
	"read": "read", "read_file": "read", "read_many_files": "read",
	"edit": "edit", "replace": "edit", "write": "edit", "write_file": "edit", "multiedit": "edit", "apply_patch": "edit",
	"grep": "search", "grep_search": "search", "glob": "search", "list_directory": "search",
	"webfetch": "fetch", "web_fetch": "fetch", "websearch": "fetch", "google_web_search": "fetch",
	"agent": "think", "task": "think", "invoke_agent": "think",
}

// toolInput is the arguments that mean the same in several harnesses, in both spellings.
type toolInput struct {
	Path                                      string `json:"file_path"`
	Old                                       string `json:"old_string"`
	New                                       string `json:"new_string"`
	FilePath, OldString, NewString            string
	Content, Pattern, URL, Query, Description string
	Todos                                     []struct {
		Content, Description string
		Status               transcript.Status
	}
}

// call starts a tool call that a transcript has by its name and arguments.
func (s *story) call(id, name string, arguments json.RawMessage) {
	in := acp.Peek[toolInput](arguments)
	path := cmp.Or(in.Path, in.FilePath)
	tool := transcript.Tool{
		ID: id, Kind: cmp.Or(toolKinds[strings.ToLower(name)], "other"), Status: transcript.InProgress,
		Title: strings.TrimSpace(name + " " + cmp.Or(path, in.Pattern, in.URL, in.Query, in.Description)),
	}
	if diff := (transcript.Diff{Path: path, Old: cmp.Or(in.Old, in.OldString), New: cmp.Or(in.New, in.NewString, in.Content)}); tool.Kind == "edit" && diff.Old+diff.New != "" {
		diff.Created = diff.Old == ""
		tool.Diffs = []transcript.Diff{diff}
	} else {
		tool.Command, tool.Input = acp.Arguments(arguments)
		tool.Title = cmp.Or(tool.Command, tool.Title)
	}
	s.add(transcript.ToolUpdate{Tool: tool})

	var plan transcript.Plan
	for _, todo := range in.Todos {
		plan.Steps = append(plan.Steps, transcript.Step{Text: cmp.Or(todo.Content, todo.Description), Status: todo.Status})
	}
	if plan.Steps != nil {
		s.add(plan)
	}
}

// result finishes a tool call.
func (s *story) result(id, output string, failed bool, exitCode *int) {
	tool := transcript.Tool{ID: id, Status: transcript.Completed, ExitCode: exitCode}
	if failed {
		tool.Status = transcript.Failed
	}
	s.add(transcript.ToolUpdate{Tool: tool, Output: &output})
}
