package tab

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/delegate"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/tui/composer"
	"battlelab/tui/keys"
	"battlelab/tui/widget/dialog"
)

func (t *Tab) commands() []composer.Command {
	var all []composer.Command
	for _, binding := range t.Actions() {
		if binding.Command != "" {
			command := composer.Command{Name: binding.Command, Description: binding.Label, Ours: true}
			if kind := supervisor.Kind(command.Name); kind == supervisor.NoHalt || kind == supervisor.Forever {
				command.Hint = kind.Hint()
			}
			if command.Name == "delegate" || command.Name == "spawn" {
				command.Hint = delegate.Hint
			}
			all = append(all, command)
		}
	}
	for _, command := range t.Status.Commands {
		all = append(all, composer.Command{Name: command.Name, Description: command.Description, Hint: command.Hint})
	}
	return all
}

// send takes what the user entered: one of our commands, a line of shell, or else a message for the agent.
func (t *Tab) send(draft composer.Draft) (tea.Cmd, error) {
	if line, slash := strings.CutPrefix(draft.Text, "/"); slash && len(draft.Images) == 0 {
		name := line[:strings.IndexFunc(line+" ", unicode.IsSpace)]
		actions := t.Actions()
		if i := slices.IndexFunc(actions, func(b keys.Binding) bool { return b.Command == name }); i >= 0 && name != "" {
			t.command = draft.Text
			defer func() { t.command = "" }()
			return actions[i].Typed(strings.TrimSpace(line[len(name):]))
		}
	}
	if line, shell := strings.CutPrefix(draft.Text, "!"); shell && !t.Status.Terminal && len(draft.Images) == 0 {
		if line = strings.TrimSpace(line); line == "" {
			return nil, errors.New("type a command after the !, such as !git status")
		}
		return t.runCommand(line), nil
	}
	message := session.Typed(draft.Text, draft.Images...)
	if library.HoldsMask(draft.Text) {
		dialog.Ask(t.Host, "Send the mask?", "This message holds a mask such as [secret: name]. The agent would get those words, and not the secret. To send a secret, send its template.",
			dialog.Answer{Label: "Keep editing"},
			dialog.Answer{Label: "Send it as written", Do: func() tea.Cmd {
				if err := t.deliver(message); err != nil {
					t.Host.Fail(err)
				} else {
					t.composer.Clear()
				}
				return nil
			}})
		return nil, composer.ErrKeep
	}
	return nil, t.deliver(message)
}

// Command is what the user entered, for an action that runs because of that. It is "" for a key or the palette.
func (t *Tab) Command() string { return t.command }

// Retract empties the composer if it holds just this command.
func (t *Tab) Retract(command string) {
	if strings.TrimSpace(t.composer.Draft().Text) == strings.TrimSpace(command) {
		t.composer.Clear()
	}
}

func (t *Tab) deliver(message session.Message) error {
	t.chat.Follow()
	message.Pressed = true
	return t.Session.Send(message)
}

// Insert puts a message in the composer. What was no command does not become one there.
func (t *Tab) Insert(message session.Message) {
	message.Text = message.Body()
	t.composer.Insert(composer.Draft{Text: message.Literal(), Images: message.Images})
	t.SetFocus(Composer)
}

// Draft is what the composer holds.
func (t *Tab) Draft() session.Message {
	draft := t.composer.Draft()
	return session.Typed(draft.Text, draft.Images...)
}
