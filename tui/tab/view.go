package tab

import (
	"errors"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	// quiet is how long a harness may say nothing before we say so.
	quiet = 10 * time.Second
	// deaf is how long a harness may take over a cancel before we offer to stop it.
	deaf = 2 * time.Second

	popupRows = 8
)

// View draws the conversation or the program's screen, and below it whatever the session is doing or waiting for.
func (t *Tab) View(width, height int) pane.Frame {
	t.zones.Reset()
	draw := t.conversationView
	if t.screen != nil && t.onTerminal() {
		draw = t.screenView
	}
	frame := draw(width, height).Sized(height)
	if popup := t.composer.Popup(width, min(popupRows, height)); t.focus == Composer {
		copy(frame.Lines[height-len(popup):], popup)
	}
	return frame
}

func (t *Tab) conversationView(width, height int) pane.Frame {
	foot := slices.Concat(t.activity(width), t.supervisorLines(width), t.queueLines(width))
	foot = foot[:min(len(foot), height*2/3)]
	var card pane.Frame
	if t.card != nil {
		card = t.card.View(width, max(height-len(foot)-3, 3)).Focused(t.focus == Request)
	}
	room := max(height-len(foot)-len(card.Lines), 0)
	frame := t.conversation(width, room).Sized(room)
	frame.Stack(card, "", 0)
	frame.Add(foot...)

	t.zones.Add(0, 0, width, room, t.focusing(Conversation, t.main()))
	if t.card != nil {
		t.zones.Add(0, room, width, len(card.Lines), t.focusing(Request, t.card))
	}
	return frame
}

// focusing is a zone's handler that gives a part the focus after a click in it.
func (t *Tab) focusing(focus Focus, part pane.Pane) func(tea.Msg) tea.Cmd {
	return func(msg tea.Msg) tea.Cmd {
		card := t.card
		if focus == Request && part != pane.Pane(card) {
			return nil // it has gone since it was drawn
		}
		cmd := part.Update(msg)
		if pane.Clicked(msg) && t.card == card {
			t.SetFocus(focus)
		}
		return cmd
	}
}

func (t *Tab) conversation(width, height int) pane.Frame {
	if height == 0 {
		return pane.Frame{}
	}
	if t.screen != nil || !t.chat.Empty() {
		return t.main().View(width, height).Focused(t.focus == Conversation)
	}
	if t.Status.Problem != nil || t.onTerminal() {
		return pane.Frame{}
	}
	return pane.Centred(width, height,
		theme.Bold.Render(t.Status.Harness.Name), theme.Dim.Render(text.CutStart(t.Dir(), width)), "",
		"Type a message below, or:", "",
		text.Hint(text.Fit(keys.Templates.Key(), 10), "send a template"),
		text.Hint(text.Fit("/", 10), "run a command"),
		text.Hint(text.Fit("@", 10), "mention a file"),
	)
}

// Dir is the session's directory, as it is shown.
func (t *Tab) Dir() string {
	return text.OneLine(t.Sessions.Redactor.Text(t.Sessions.Paths.Abbreviate(t.Status.Dir)))
}

// activity says what the session is doing, and what the user can do about it.
func (t *Tab) activity(width int) (lines []string) {
	s, below := t.Status, badge.WorkingBelow(t.Status)
	if unsaved := t.unsaved(); unsaved != "" {
		lines = text.Wrap(unsaved, width, theme.Bad)
	}
	state, forceHint := badge.Of(s, false).String(), text.Hint(stop.Key(), "stops it")
	switch elapsed := theme.Dim.Render(seconds(s.Since)); {
	case s.State == session.Failed, s.State == session.Idle && s.SignIn != "":
		return append(lines, t.problem(width)...)
	case s.Elsewhere != nil:
		state = theme.Dim.Render(theme.Detached + " live in " + s.Elsewhere.String())
	case s.Asker.ID != "" && !s.AsksItself:
		hint := text.Hint(NextWaiting.Key(), "goes there")
		asker := text.Cut(session.ChildName(s.Asker), max(width-text.Width(state+hint+theme.Dot+theme.Dot), 8))
		state = text.Join(state, theme.Warn.Render(asker), hint)
	case s.Archived && s.State == session.Detached:
		state = theme.Dim.Render(theme.Detached + " archived" + theme.Dot + "a message brings it back")
	case s.State == session.Detached:
		state = text.Join(state, theme.Dim.Render("a message resumes it"))
	case !s.Cancelled.IsZero() && time.Since(s.Cancelled) >= deaf:
		state = text.Join(theme.Warn.Render(theme.Caution+" it ignores the cancel"), forceHint)
	case !s.Cancelled.IsZero():
		state = theme.Dim.Render(theme.Stopped + " cancelling")
	case s.State == session.Idle && below > 0:
		state = text.Join(state, text.Hint(ShowTree.Key(), "shows what"))
	case s.State == session.Idle || s.State == session.NeedsYou || s.State == session.Unknown:
		return lines
	case time.Since(t.heard()) >= quiet:
		state = text.Join(state+" "+elapsed, theme.Warn.Render("silent for "+seconds(t.heard())), forceHint)
	default:
		if state += " " + elapsed; below > 0 {
			state = text.Join(state, theme.Good.Render(fmt.Sprint(below, " running below")), text.Hint(ShowTree.Key(), "tree"))
		}
	}
	return append(lines, text.Cut(state, width))
}

func (t *Tab) unsaved() string {
	if err := t.Status.Unsaved; err != nil && !errors.Is(err, session.ErrWithheld) { // the banner has that
		return "This conversation is not being stored: " + t.Sessions.Redactor.Text(err.Error())
	}
	return ""
}

func seconds(since time.Time) string {
	if elapsed := time.Since(since); elapsed >= time.Second {
		return text.Duration(elapsed)
	}
	return ""
}

// Prompt draws the line of settings and the composer, in at most height lines.
func (t *Tab) Prompt(width, height int) pane.Frame {
	hint := ""
	if t.lacks(transcript.Mode, "")() == "" {
		hint = text.Hint(cycleMode.Key(), "mode")
	}
	if t.onTerminal() && t.focus == Composer {
		hint = text.Hint(jump.Key(), "terminal")
	}
	frame := pane.Frame{Lines: []string{text.Rule(t.settings(width-4), hint, width, theme.Dim)}}
	rows := t.composer.Height(width-2, max(height-1, 1))
	if t.screen != nil && t.focus != Composer {
		rows = 1 // a longer draft would cover the program's own prompt
	}
	t.grown = rows - 1
	frame.Stack(t.composer.View(width-2, rows).Sized(rows).Focused(t.focus == Composer), " ", 1)

	t.promptZones.Reset()
	t.promptZones.Add(0, 0, width, 1, pane.OnClick(func() tea.Cmd {
		if len(t.Status.Options) > 0 {
			t.pickOption()
		}
		return nil
	}))
	t.promptZones.Add(1, 1, width, rows, t.focusing(Composer, t.composer))
	return frame
}

// PromptMouse takes a mouse event over the prompt.
func (t *Tab) PromptMouse(msg tea.Msg) tea.Cmd { return t.promptZones.Route(msg) }
