package harness

// Shell is the id of the harness that is a plain terminal in the project.
const Shell = "shell"

// usersShell stands for a program that only the environment can name.
const usersShell = "$SHELL"

var shell = Harness{ID: Shell, Name: "Shell", Mark: "SH", Terminal: []string{usersShell}}

func (e environ) shell() string {
	if path, found := e.find(e.get("SHELL")); found {
		return path
	}
	return "/bin/sh"
}
