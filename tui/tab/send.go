package tab

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/tui/composer"
	"battlelab/tui/keys"
	"battlelab/tui/picker"
)

func (t *Tab) commands() []composer.Command {
	var all []composer.Command
	for _, binding := range t.Actions() {
		if binding.Command != "" {
			all = append(all, composer.Command{Name: binding.Command, Description: binding.Label, Ours: true})
		}
	}
	for _, command := range t.Status.Commands {
		all = append(all, composer.Command{Name: command.Name, Description: command.Description, Hint: command.Hint})
	}
	return all
}

// send takes what the user entered: one of our commands, or else a message for the agent.
func (t *Tab) send(draft composer.Draft) (tea.Cmd, error) {
	if line, slash := strings.CutPrefix(draft.Text, "/"); slash && len(draft.Images) == 0 {
		name := line[:strings.IndexFunc(line+" ", unicode.IsSpace)]
		actions := t.Actions()
		if i := slices.IndexFunc(actions, func(b keys.Binding) bool { return b.Command == name }); i >= 0 && name != "" {
			return actions[i].Typed(strings.TrimSpace(line[len(name):]))
		}
	}
	return nil, t.deliver(session.Typed(draft.Text, draft.Images...))
}

func (t *Tab) deliver(message session.Message) error {
	t.chat.Follow()
	return t.Session.Send(message)
}

func (t *Tab) pickTemplate() tea.Cmd {
	return picker.Open(t.Host, picker.Options{
		Library: t.Library, Session: t.Status.Name(), Show: t.Sessions.Redactor.Text,
		Send:   func(filled library.Message) error { return t.deliver(session.FromTemplate(filled)) },
		Insert: func(filled library.Message) {
			filled.Text = filled.Body()
			t.insert(session.FromTemplate(filled))
		},
	})
}

// insert puts a message in the composer. What was no command does not become one there.
func (t *Tab) insert(message session.Message) {
	t.composer.Insert(composer.Draft{Text: message.Literal(), Images: message.Images})
	t.SetFocus(Composer)
}
