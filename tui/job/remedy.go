package job

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
)

// Remedy is a command that would make a harness ready.
type Remedy struct {
	Harness *harness.Harness
	Command string
}

// Verb is what the command does, for a hint.
func (r Remedy) Verb() string {
	if r.Command == r.Harness.SignIn {
		return "sign in"
	}
	return "install"
}

// Offer shows the command, and runs it once the user agrees. It calls then if the command succeeds, as next tells the user.
// It runs in the home folder, so that no project's files decide what is installed.
func (r Remedy) Offer(host pane.Host, sessions *session.Manager, next string, then func() tea.Cmd) {
	options := Options{Sessions: sessions, Dir: sessions.Paths.Home, Command: r.Command, Succeeded: then}
	body := "This runs in a terminal here, as you:\n\n" + sessions.Redactor.Text(r.Command) + "\n\n" + next
	dialog.Ask(host, r.Harness.Name+": "+r.Verb()+"?", body,
		dialog.Answer{Label: "Not now"}, dialog.Answer{Label: "Run it", Do: func() tea.Cmd { return Run(host, options) }})
}
