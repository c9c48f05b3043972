package model

import "slices"

// Gemini is Gemini CLI's toolbox.
type Gemini struct{}

func (Gemini) shell(command string, _ bool) []toolCall {
	return call("run_shell_command", shellArgs{command})
}

func (Gemini) read(path string) []toolCall { return call("read_file", readArgs{path}) }

func (Gemini) edit(path, before, after string) []toolCall {
	return call("replace", struct {
		editArgs
		Instruction string `json:"instruction"`
	}{editArgs{path, before, after}, "Replace the text"})
}

func (Gemini) write(path, text string) []toolCall { return call("write_file", writeArgs{path, text}) }

func (Gemini) plan(tasks []Task) []toolCall {
	type todo struct {
		Text   string `json:"description"`
		Status Status `json:"status"`
	}
	var args todoArgs[todo]
	for _, task := range tasks {
		args.Todos = append(args.Todos, todo(task))
	}
	return call("write_todos", args)
}

// Gemini CLI offers no question tool over ACP.
func (Gemini) ask(question) []toolCall { return nil }

// subagent picks the one agent that Gemini's default mode allows. It can only read.
func (Gemini) subagent(_, prompt string) []toolCall {
	return call("invoke_agent", struct {
		Agent  string `json:"agent_name"`
		Prompt string `json:"prompt"`
	}{"codebase_investigator", prompt})
}

// finish is the call with which a subagent must hand in its report. The main
// agent is not offered the tool, and just stops.
func (Gemini) finish(offered []string, summary string) []toolCall {
	const tool = "complete_task"
	if !slices.Contains(offered, tool) {
		return nil
	}
	type report struct {
		SummaryOfFindings                   string
		ExplorationTrace, RelevantLocations [0]string
	}
	return call(tool, struct {
		Report report `json:"report"`
	}{report{SummaryOfFindings: summary}})
}
