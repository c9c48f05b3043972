package handover

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/handoff"
	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/text"
)

var send = keys.Declare("handoff.send", "Start the new session with this message", "ctrl+s", "ctrl+enter", "super+enter").Hint("send")

type preview struct {
	handover
	target   session.Target
	brief    *handoff.Brief
	editor   *editor.Editor
	editorAt int
}

func (p *preview) open(brief *handoff.Brief) tea.Cmd {
	p.brief, p.editor = brief, editor.New(editor.Options{})
	p.editor.Reset(brief.Text)
	p.host.Open(p)
	return nil
}

func (p *preview) Title() string { return "First message to " + p.target.Name }

func (p *preview) Size() (width, height int) { return 100, 30 }

func (p *preview) Bindings() []keys.Binding {
	return []keys.Binding{send.Do(p.send), dialog.Dismiss.Do(func() tea.Cmd {
		return p.Leave(func() tea.Cmd {
			p.host.Close(p)
			return nil
		})
	})}
}

// Leave implements [pane.Guard].
func (p *preview) Leave(then func() tea.Cmd) tea.Cmd {
	if p.editor.Text() == p.brief.Text {
		return then()
	}
	dialog.Discard(p.host, "the handoff", then)
	return nil
}

func (p *preview) send() tea.Cmd {
	message := p.editor.Text()
	start := func() (*session.Session, error) { return p.brief.Start(p.target.Spec, message) }
	return pane.Fetch(p.host, start, func(s *session.Session) tea.Cmd {
		p.host.Close(p)
		return p.Started(s)
	})
}

func (p *preview) Update(msg tea.Msg) tea.Cmd {
	if paste, ok := msg.(tea.PasteMsg); ok {
		// The secret may have been stored a moment ago, in another window.
		return pane.Attempt(p.host, p.Sessions.RefreshSecrets, func() { p.edit(tea.PasteMsg{Content: p.brief.Mask(paste.Content)}) })
	}
	return p.edit(pane.Shift(msg, 0, p.editorAt))
}

func (p *preview) edit(msg tea.Msg) (cmd tea.Cmd) {
	before := p.editor.Version()
	cmd = p.editor.Update(msg)
	if err := p.editor.Refused(); err != nil {
		p.host.Fail(err)
	}
	if p.editor.Version() != before {
		p.mask()
	}
	return cmd
}

// mask replaces no more than it must, so that the cursor stays where it is.
func (p *preview) mask() {
	was := p.editor.Text()
	masked := p.brief.Mask(was)
	if masked == was {
		return
	}
	old, now := []rune(was), []rune(masked)
	same, tail := 0, 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	for same+tail < min(len(old), len(now)) && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	if err := p.editor.Replace(len(string(old[:same])), len(string(old[:len(old)-tail])), string(now[same:len(now)-tail])); err != nil {
		p.host.Fail(err)
	}
}

func (p *preview) View(width, height int) (frame pane.Frame) {
	if p.brief.Notice != "" {
		lines := text.Wrap(p.brief.Notice, width, theme.Warn)
		frame.Add(append(lines[:min(len(lines), height/4)], "")...)
	}
	p.editorAt = len(frame.Lines)
	frame.Stack(p.editor.View(width, max(height-p.editorAt, 1)), "", 0)
	return frame.Sized(height)
}
