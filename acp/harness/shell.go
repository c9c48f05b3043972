package harness

import "battlelab/acp/process"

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

// ShellCommand runs a command line in the user's shell.
func ShellCommand(inherited []string, dir, commandLine string) process.Command {
	env := Harness{}.environment(inherited, false)
	return process.Command{Args: []string{env.shell(), "-c", commandLine}, Env: append(env, "PWD="+dir), Dir: dir}
}
