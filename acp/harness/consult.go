package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Question is put to a model, which has nothing else to go by.
type Question struct {
	// Input is a JSON value, so it cannot begin as a harness's command does.
	Instructions, Input string
	// Model is "" for the default.
	Model string
}

// consultant is how a harness answers one question with its tools, MCP servers and hooks switched off.
type consultant struct {
	// programs are the ways to its one-shot mode. The first that is installed is used.
	programs [][]string
	ask      func(context.Context, *consultation) (string, error)
}

const consultPrefix = "battlelab-consult-"

// IsConsultDir reports whether a directory was made for a throw-away conversation.
func IsConsultDir(dir string) bool {
	number, ok := strings.CutPrefix(filepath.Base(dir), consultPrefix)
	return ok && strings.Trim(number, "0123456789") == ""
}

// Consults reports whether the harness can serve as the model.
func (h Harness) Consults() bool { return h.consultant != nil && !h.Custom }

// ConsultInstalled checks, without running anything, that the harness can serve as the model. The error is a [*NotReady].
func (h Harness) ConsultInstalled(env []string) error {
	_, _, err := h.consultProgram(h.environment(env, false))
	return err
}

func (h Harness) consultProgram(env environ) (command []string, interpreter string, err error) {
	if !h.Consults() {
		problem := &NotReady{
			Reason: h.Name + " cannot serve as the model: battlelab knows no tested way to switch its tools off",
			Advice: "Choose another harness, or an endpoint, in Settings > AI.",
		}
		if h.consultant != nil {
			problem.Reason += " under your own acp command"
		}
		return nil, "", problem
	}
	for _, way := range h.consultant.programs {
		if program, found := env.find(way[0]); found {
			interpreter, err = env.interpreter(way[0], program)
			return slices.Concat([]string{program}, way[1:]), interpreter, err
		}
	}
	return nil, "", h.missing(env)
}

// Answer puts a question in a throw-away conversation, in a folder that it makes inside the launch's and removes again.
func (h Harness) Answer(ctx context.Context, launch Launch, question Question) (string, error) {
	env := h.environment(launch.Env, false)
	program, interpreter, err := h.consultProgram(env)
	if err != nil {
		return "", err
	}
	if !json.Valid([]byte(question.Input)) {
		return "", errors.New("nothing was sent, as the question's input is not JSON")
	}
	if err := h.checkNode(ctx, interpreter, env); err != nil {
		return "", err
	}
	parent, err := filepath.EvalSymlinks(launch.Dir) // harnesses record the real path
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, consultPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	c := &consultation{
		Question: question, program: program, dir: dir, instructions: filepath.Join(dir, ".instructions"), mask: launch.Redactor.Text,
		// The ceiling hides a repository in the home.
		env: append(env, "PWD="+dir, "GIT_CEILING_DIRECTORIES="+parent, "NO_COLOR=1"),
	}
	if err := os.WriteFile(c.instructions, []byte(question.Instructions), 0o600); err != nil {
		return "", err
	}
	reply, err := h.consultant.ask(ctx, c)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fmt.Errorf("%w\n\n`battlelab doctor` shows whether it is signed in and up to date", err)
	case strings.TrimSpace(reply) == "":
		return "", errors.New("it gave no reply; try again, or choose another model")
	}
	return reply, nil
}
