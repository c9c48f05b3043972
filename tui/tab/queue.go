package tab

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	sendNow     = keys.Declare("queue.send", "Send the message now, or next where the harness cannot steer", "enter")
	editQueued  = keys.Declare("queue.edit", "Take the message back into the composer", "e").Hint("edit")
	dropQueued  = keys.Declare("queue.drop", "Drop the message", "d", "delete").Hint("drop")
	resumeQueue = keys.Declare("queue.resume", "Let the paused messages go", "r").Hint("resume all")
)

const queueShown = 3

func paused(q session.Queued) bool { return q.Paused }

func queuedRow(q session.Queued) string {
	label := theme.Dim.Render("queued ")
	if q.Paused {
		label = theme.Warn.Render("paused ")
	}
	return label + cmp.Or(q.Shown, text.Count(len(q.Message.Images), "image"))
}

// queueLines shows the queue above the composer.
func (t *Tab) queueLines(width int) (lines []string) {
	for i, q := range t.Status.Queue {
		switch hint := text.Hint(queue.Key(), "queue"); i {
		case 0:
			lines = append(lines, text.Spread(queuedRow(q), hint, width))
		case queueShown:
			return append(lines, theme.Dim.Render(fmt.Sprintf("and %d more", len(t.Status.Queue)-i)))
		default:
			lines = append(lines, text.Cut(queuedRow(q), width))
		}
	}
	return lines
}

func (t *Tab) sendNow(id int) {
	if !t.Status.HalfTyped {
		t.Session.SendNow(id)
		return
	}
	dialog.Ask(t.Host, "Discard what is typed in the terminal?", "The program's own prompt holds text that was not sent. Sending this message clears it.",
		dialog.Answer{Label: "Keep it"}, dialog.Answer{Label: "Discard it and send", Do: func() tea.Cmd {
			t.Session.SendNow(id)
			return nil
		}})
}

// queueDialog works on the queue as it was when it opened, so that a key never hits a message that moved under it.
type queueDialog struct {
	tab    *Tab
	queued []session.Queued
	list   list.List
	listAt int
}

func (t *Tab) openQueue() {
	d := &queueDialog{tab: t, queued: t.Status.Queue}
	d.list.Reset(len(d.queued))
	t.Host.Open(d)
}

func (d *queueDialog) Title() string { return "Queued messages" }

func (d *queueDialog) Size() (width, height int) { return 72, 16 }

func (d *queueDialog) Bindings() []keys.Binding {
	t, id := d.tab, d.queued[d.list.Selected()].ID
	closing := func(do func()) func() { return func() { t.Host.Close(d); do() } }
	takeBack := func(then func(session.Message)) func() {
		return closing(func() {
			if message, waiting := t.Session.Unqueue(id); waiting {
				then(message)
			} else {
				t.Host.Notify("That message has been sent already.")
			}
		})
	}
	when := "send now"
	if t.Status.State.Busy() && !t.Status.Steers {
		when = "send next"
	}
	return append(d.list.Bindings(),
		sendNow.Call(closing(func() { t.sendNow(id) })).Hinted(when),
		editQueued.Call(takeBack(t.Insert)).
			Unless(keys.When(d.queued[d.list.Selected()].Message.HasSecrets(), "A message with a secret cannot go into the composer")),
		dropQueued.Call(takeBack(func(session.Message) { t.Host.Notify("Dropped.") })),
		resumeQueue.Call(closing(t.Session.ResumeQueue)).Unless(keys.When(!slices.ContainsFunc(d.queued, paused), "No message is paused")),
		dialog.Dismiss.Call(func() { t.Host.Close(d) }),
	)
}

func (d *queueDialog) Update(msg tea.Msg) tea.Cmd {
	d.list.Mouse(msg, d.listAt)
	return nil
}

func (d *queueDialog) View(width, height int) pane.Frame {
	var frame pane.Frame
	if waiting := d.tab.Status.Waiting; waiting != "" && height > 2 {
		frame.Add(text.Cut(theme.Warn.Render(text.OneLine(waiting)), width), "")
	}
	d.listAt = len(frame.Lines)
	frame.Add(d.list.View(width, height-d.listAt, func(i, _ int, _ bool) string { return queuedRow(d.queued[i]) })...)
	return frame
}
