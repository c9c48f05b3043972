// Package job is the dialog that runs one shell command in a terminal pane.
package job

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/acp/terminal"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/screen"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var (
	stop   = keys.Declare("job.stop", "Stop the command", "prefix k").Hint("stop it")
	attach = keys.Declare("job.attach", "Attach the output to the next message", "a").Hint("attach the output")
	leave  = keys.Declare("job.close", "Close the finished command", "esc", "enter", "q").Hint("close")
)

// The command starts in the room that the dialog has on an 80x24 screen, and grows with it.
const (
	firstWidth, firstHeight = 74, 18
	mostWidth, mostHeight   = 120, 36
)

// Options is a command, and what becomes of its result.
type Options struct {
	Sessions     *session.Manager
	Dir, Command string
	// Attach, if any, takes the command and its masked output, as text for a message.
	Attach func(output string) tea.Cmd
	// Succeeded, if any, follows a command that exits with 0. The dialog then closes by itself.
	Succeeded func() tea.Cmd
}

type job struct {
	*screen.Screen
	Options
	host    pane.Host
	stopped bool
}

// Run starts a command and shows it.
func Run(host pane.Host, options Options) tea.Cmd {
	start := func() (*terminal.Terminal, error) {
		return options.Sessions.RunCommand(options.Dir, options.Command, firstWidth, firstHeight)
	}
	return pane.Fetch(host, start, func(t *terminal.Terminal) tea.Cmd {
		host.Open(&job{Screen: screen.New(host, t), Options: options, host: host})
		return nil
	})
}

func (j *job) Title() string { return "$ " + j.Command }

func (j *job) Size() (width, height int) { return mostWidth, mostHeight }

func (j *job) Watch(shown, focused bool) tea.Cmd {
	if j.Succeeded != nil && j.Ended() && j.Terminal.Succeeded() && !j.stopped {
		j.host.Close(j)
		return j.Succeeded()
	}
	return j.Screen.Watch(shown, focused)
}

func (j *job) Bindings() []keys.Binding {
	scrollback := j.Scrollback(func() {}).Hinted("scroll back")
	switch {
	case j.Browsing():
		return j.Screen.Bindings()
	case !j.Ended():
		return []keys.Binding{stop.Do(j.stop), scrollback}
	}
	bindings := []keys.Binding{leave.Call(func() { j.host.Close(j) }), scrollback}
	if j.Attach != nil {
		bindings = append([]keys.Binding{attach.Do(j.attach)}, bindings...)
	}
	return bindings
}

func (j *job) stop() tea.Cmd {
	j.stopped = true
	return func() tea.Msg {
		j.Terminal.Stop()
		return nil
	}
}

// Leave implements [pane.Guard].
func (j *job) Leave(then func() tea.Cmd) tea.Cmd {
	if j.Ended() {
		return then()
	}
	dialog.Ask(j.host, "Stop the command?", "It is still running.",
		dialog.Answer{Label: "Let it run"}, dialog.Answer{Label: "Stop it", Do: func() tea.Cmd { return tea.Batch(j.stop(), then()) }})
	return nil
}

func (j *job) attach() tea.Cmd {
	return pane.Fetch(j.host, func() (string, error) { return j.transcript(), nil }, func(output string) tea.Cmd {
		j.host.Close(j)
		return j.Attach(output)
	})
}

// transcript is the command, its output and how it ended, in a fence that nothing in them can close.
func (j *job) transcript() string {
	body := "$ " + j.Sessions.Redactor.Text(j.Command) + "\n" + cmp.Or(strings.TrimRight(j.Terminal.Output(), " \n"), "(no output)")
	if !j.Terminal.Succeeded() {
		body += "\n(" + j.Terminal.Outcome() + ")"
	}
	fence := "```"
	for strings.Contains(body, fence) {
		fence += fence
	}
	return fence + "console\n" + body + "\n" + fence + "\n"
}

func (j *job) View(width, height int) pane.Frame {
	room := max(height-1, 0)
	frame := j.Screen.View(width, room).Sized(room)
	state := theme.Accent.Render(theme.Running + " running")
	switch {
	case !j.Ended():
	case j.Terminal.Succeeded():
		state = theme.Good.Render(theme.Done + " finished")
	default:
		state = theme.Bad.Render(theme.Failed + " " + text.OneLine(j.Terminal.Outcome()))
	}
	frame.Add(text.Cut(state, width))
	return frame.Sized(height)
}
