package model

// OpenCode is OpenCode's toolbox.
type OpenCode struct{}

func (OpenCode) shell(command string, _ bool) []toolCall { return call("bash", shellArgs{command}) }

func (OpenCode) read(path string) []toolCall {
	return call("read", struct {
		Path string `json:"filePath"`
	}{path})
}

func (OpenCode) edit(path, before, after string) []toolCall {
	return call("edit", struct {
		Path   string `json:"filePath"`
		Before string `json:"oldString"`
		After  string `json:"newString"`
	}{path, before, after})
}

func (OpenCode) write(path, text string) []toolCall {
	return call("write", struct {
		Path string `json:"filePath"`
		Text string `json:"content"`
	}{path, text})
}

func (OpenCode) plan(tasks []Task) []toolCall {
	type todo struct {
		Text     string `json:"content"`
		Status   Status `json:"status"`
		Priority string `json:"priority"`
	}
	var args todoArgs[todo]
	for _, task := range tasks {
		args.Todos = append(args.Todos, todo{task.Text, task.Status, "medium"})
	}
	return call("todowrite", args)
}

// OpenCode offers no question tool over ACP.
func (OpenCode) ask(question) []toolCall { return nil }

func (OpenCode) subagent(title, prompt string) []toolCall {
	return call("task", agentArgs{Title: title, Prompt: prompt, Kind: "general"})
}
