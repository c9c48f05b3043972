package composer

import (
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"battlelab/redact"
	"battlelab/tui/widget/text"
)

// Command is something that a message may begin with, after a slash. Its name may hold spaces.
type Command struct {
	Name, Description string
	// Hint describes the command's arguments.
	Hint string
	// Ours marks a command of the workbench, which hides an agent's of the same name.
	Ours bool
}

// commandChoices lists the name that was typed in full, then those that begin so, then looser matches.
func commandChoices(commands []Command, typed string) []choice {
	var exact, begun, others []choice
	var otherNames []string
	for _, command := range distinct(commands) {
		row := choice{
			insert: "/" + command.Name + " ",
			label:  strings.TrimSpace("/" + command.Name + " " + label(command.Hint)),
			detail: label(command.Description),
		}
		switch {
		case typed == command.Name, typed == command.Name+" ":
			exact = append(exact, row)
		case strings.HasPrefix(strings.ToLower(command.Name), strings.ToLower(typed)):
			begun = append(begun, row)
		case !strings.Contains(typed, " "):
			others, otherNames = append(others, row), append(otherNames, command.Name)
		}
	}
	choices := slices.Concat(exact, begun)
	for _, match := range fuzzy.Find(typed, otherNames) {
		choices = append(choices, others[match.Index])
	}
	return choices
}

// distinct returns ours first, with one command to each name.
func distinct(commands []Command) []Command {
	var kept []Command
	seen := map[string]bool{"": true}
	for _, ours := range []bool{true, false} {
		for _, command := range commands {
			command.Name = label(strings.TrimPrefix(command.Name, "/"))
			if command.Ours == ours && !seen[command.Name] {
				kept, seen[command.Name] = append(kept, command), true
			}
		}
	}
	return kept
}

// label makes outside text fit to draw on one line.
func label(outside string) string { return text.OneLine(redact.Clean(outside)) }
