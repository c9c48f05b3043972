package model

import "strconv"

// Claude is Claude Code's toolbox.
type Claude struct{}

func (Claude) shell(command string, _ bool) []toolCall { return call("Bash", shellArgs{command}) }

func (Claude) read(path string) []toolCall { return call("Read", readArgs{path}) }

func (Claude) edit(path, before, after string) []toolCall {
	return call("Edit", editArgs{path, before, after})
}

func (Claude) write(path, text string) []toolCall { return call("Write", writeArgs{path, text}) }

// plan relies on Claude numbering tasks from 1, so it suits a session's first plan only.
func (Claude) plan(tasks []Task) (calls []toolCall) {
	type create struct {
		Subject     string `json:"subject"`
		Description string `json:"description"`
	}
	type update struct {
		ID     string `json:"taskId"`
		Status Status `json:"status"`
	}
	for i, task := range tasks {
		calls = append(calls, call("TaskCreate", create{task.Text, task.Text})...)
		if task.Status != Pending {
			calls = append(calls, call("TaskUpdate", update{strconv.Itoa(i + 1), task.Status})...)
		}
	}
	return calls
}

func (Claude) ask(q question) []toolCall {
	q.MultiSelect = new(false)
	return call("AskUserQuestion", questionArgs{[]question{q}})
}

func (Claude) subagent(title, prompt string) []toolCall {
	return call("Agent", agentArgs{title, prompt, "general-purpose", new(false)})
}
