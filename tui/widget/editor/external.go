package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
)

// External hands the terminal to $VISUAL or $EDITOR, and takes what was saved as one undoable edit.
// If that program fails, the text stays as it was.
func External(host pane.Host, e *Editor) tea.Cmd {
	if e.masked {
		host.Fail(errors.New("a hidden value is never written to a file; type or paste it here"))
		return nil
	}
	original := e.text
	return pane.Async(func() (string, error) { return writeTemporary(original) }, func(path string, err error) tea.Cmd {
		if err != nil {
			host.Fail(fmt.Errorf("cannot make a file for the editor: %w", err))
			return nil
		}
		command, program := Command(path)
		return tea.ExecProcess(command, func(failure error) tea.Msg {
			saved, err := collect(path, program, failure)
			return pane.Then(func() tea.Cmd {
				if err == nil && saved != original {
					err = e.takeSaved(saved)
				}
				if err != nil {
					host.Fail(err)
				}
				return nil
			})
		})
	})
}

// Command opens a file in the user's editor, which errors can call by program.
func Command(path string) (command *exec.Cmd, program string) {
	program = cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	// As for git, the setting is shell text, so it may hold arguments and quotes.
	return exec.CommandContext(context.Background(), "/bin/sh", "-c", program+` "$1"`, "sh", path), program
}

// takeSaved leaves out the line break with which most editors end a file, as the user did not type it.
func (e *Editor) takeSaved(saved string) error {
	if !strings.HasSuffix(e.text, newline) {
		saved = strings.TrimSuffix(lineFeeds(saved), newline)
	}
	return e.Replace(0, len(e.text), saved)
}

func writeTemporary(text string) (path string, err error) {
	file, err := os.CreateTemp("", "battlelab-*.md")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// collect runs before the screen comes back, so that no key can land in the text that it replaces.
func collect(path, program string, failure error) (string, error) {
	defer os.Remove(path)
	if failure != nil {
		return "", fmt.Errorf("the editor %q failed (%w), so the text is unchanged; check $VISUAL and $EDITOR", program, failure)
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read what the editor saved, so the text is unchanged: %w", err)
	}
	return string(saved), nil
}
