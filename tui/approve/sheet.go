package approve

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/control"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

var (
	scrollUp   = keys.Declare("approve.scroll_up", "Scroll the request up", "pgup")
	scrollDown = keys.Declare("approve.scroll_down", "Scroll the request down", "pgdown")
)

const allow = 1

var answers = [...]string{"Refuse", allow: "Allow once"}

var titles = map[control.Act]string{
	control.Send:     "Let an agent send this message?",
	control.Resume:   "Let an agent resume a session and send this?",
	control.Launch:   "Let an agent start a session?",
	control.Archive:  "Let an agent archive a session?",
	control.Delegate: "Let an agent delegate this task?",
	control.Spawn:    "Let an agent spawn a session?",
}

// sheet is the dialog for one request.
type sheet struct {
	inbox   *Inbox
	request *control.Approval
	answers list.List

	details   pager.Pager
	answersAt int
}

func newSheet(inbox *Inbox, request *control.Approval) *sheet {
	s := &sheet{inbox: inbox, request: request}
	s.answers.Reset(len(answers))
	return s
}

func (s *sheet) Title() string { return titles[s.request.Act] }

func (s *sheet) Size() (width, height int) { return 76, 30 }

// withdrawn leaves the sheet open, since keys meant for it would otherwise land in the composer.
func (s *sheet) withdrawn() bool { return !slices.Contains(s.inbox.waiting, s.request) }

func (s *sheet) close() { s.inbox.host.Close(s) }

func (s *sheet) Bindings() []keys.Binding {
	if s.withdrawn() {
		return []keys.Binding{dialog.Accept.Call(s.close).Hinted(""), dialog.Dismiss.Call(s.close)}
	}
	return append([]keys.Binding{
		dialog.Accept.Call(s.answer), dialog.Dismiss.Call(s.close).Hinted("later"),
		scrollUp.Call(s.details.Up), scrollDown.Call(s.details.Down),
	}, s.answers.Bindings()...)
}

func (s *sheet) answer() {
	s.close()
	s.inbox.answer(s.request, s.answers.Selected() == allow)
}

func (s *sheet) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		s.details.Wheel(wheel)
	} else if !s.withdrawn() && s.answers.Mouse(msg, s.answersAt) {
		s.answer()
	}
	return nil
}

func (s *sheet) View(width, height int) pane.Frame {
	if s.withdrawn() {
		return pane.Frame{Lines: text.Wrap("The agent has withdrawn this request.", width, theme.Plain)}
	}
	frame := s.details.View(width, height-len(answers), scrollDown.Key(), func() []string { return describe(s.request.Proposal, width) })
	s.answersAt = len(frame.Lines)
	frame.Add(s.answers.View(width, len(answers), func(i, _ int, _ bool) string { return answers[i] })...)
	return frame
}

func describe(p control.Proposal, width int) []string {
	const labelWidth = 11
	var frame pane.Frame
	row := func(label, value string, style theme.Style) {
		if value != "" {
			lines := text.Break(value, width-labelWidth, style)
			frame.Stack(pane.Frame{Lines: lines}, theme.Dim.Render(text.Fit(label, labelWidth)), labelWidth)
		}
	}
	row("Asked by", p.Asker, theme.Plain)
	row("Session", p.Target, theme.Plain)
	row("Loadout", p.Loadout, theme.Plain)
	row("Harness", p.Harness, theme.Plain)
	if mode := cmp.Or(p.Mode, "the harness's own"); p.Unasked {
		row("Mode", mode+" "+theme.Caution+" acts without asking you", theme.Warn)
	} else {
		row("Mode", mode, theme.Plain)
	}
	row("Directory", p.Dir, theme.Plain)
	row("Then runs", p.Check, theme.Warn)
	row("Ends", strings.Join(p.Running, "\n"), theme.Warn)
	row("Images", strings.Join(p.Images, ", "), theme.Plain)
	if p.Text != "" {
		frame.Add("")
		frame.Add(text.Wrap(p.Text, width, theme.Bold)...)
	}
	return frame.Lines
}
