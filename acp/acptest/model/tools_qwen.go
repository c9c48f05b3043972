package model

import "strconv"

// Qwen is Qwen Code's toolbox.
type Qwen struct{}

func (Qwen) shell(command string, _ bool) []toolCall {
	return call("run_shell_command", shellArgs{command})
}

func (Qwen) read(path string) []toolCall { return call("read_file", readArgs{path}) }

func (Qwen) edit(path, before, after string) []toolCall {
	return call("edit", editArgs{path, before, after})
}

func (Qwen) write(path, text string) []toolCall { return call("write_file", writeArgs{path, text}) }

func (Qwen) plan(tasks []Task) []toolCall {
	type todo struct {
		ID     string `json:"id"`
		Text   string `json:"content"`
		Status Status `json:"status"`
	}
	var args todoArgs[todo]
	for i, task := range tasks {
		args.Todos = append(args.Todos, todo{strconv.Itoa(i + 1), task.Text, task.Status})
	}
	return call("todo_write", args)
}

func (Qwen) ask(q question) []toolCall {
	return call("ask_user_question", questionArgs{[]question{q}})
}

func (Qwen) subagent(title, prompt string) []toolCall {
	return call("agent", agentArgs{title, prompt, "general-purpose", new(false)})
}
