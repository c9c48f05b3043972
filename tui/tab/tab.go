// Package tab is one open session on screen: its conversation, what it asks, its queue and its composer.
package tab

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/assist/digest"
	"battlelab/acp/crew"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/store/transcript"
	"battlelab/tui/ask"
	"battlelab/tui/chat"
	"battlelab/tui/composer"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/screen"
)

// Shared is what all tabs have in common.
type Shared struct {
	Host      pane.Host
	Sessions  *session.Manager
	Library   *library.Library
	Assistant *assist.Assistant
	Crew      *crew.Crew
	History   *composer.History
	Files     *composer.Files
	// Actions lists everything that can be done now, the tab's own actions among them. Some are commands.
	Actions func() []keys.Binding
}

// Focus is the part of a tab that gets the keys.
type Focus int

// The parts. On the terminal route, the program's screen stands in for the Conversation. Elsewhere means that the rail has them,
// and Side the right column.
const (
	Composer Focus = iota
	Conversation
	Request
	Elsewhere
	Side
)

// Tab is the pane for a session. It draws in two parts, with [Tab.View] and [Tab.Prompt].
type Tab struct {
	Shared
	Session *session.Session
	Status  session.Status
	// Unread is set when the session has produced something while it was off screen.
	Unread bool

	chat     *chat.Chat
	composer *composer.Composer
	card     *ask.Card
	screen   *screen.Screen
	// early is what was typed for a program that has no screen yet.
	early []tea.Msg
	// warning is the conversation's latest, which a program's screen would hide.
	warning string
	// grown is how many lines the composer has taken beyond its first.
	grown int
	// answered is the last request answered here. It may still be in a status that was on its way.
	answered int
	focus    Focus
	// kept is the draft as the session last had it from us.
	kept session.Message
	// notes are the recap and the review, recalled says that the stored ones have been asked for, and place is what dates them.
	notes    map[digest.Kind]digest.Note
	recalled bool
	place    digest.Place

	// supervisor is the foremost one, or nil, and spoken is when the agent was last sent a message.
	supervisor  *supervisor.View
	supervision Supervision
	spoken      time.Time
	// command is the draft while it is being run as one of our commands.
	command string

	zones, promptZones pane.Zones
}

// New returns the tab for a session whose first update is still to be applied.
func New(shared Shared, s *session.Session, status session.Status) *Tab {
	t := &Tab{Shared: shared, Session: s, Status: status, chat: chat.New(shared.Host, status.Dir), notes: map[digest.Kind]digest.Note{}}
	t.composer = composer.New(shared.Host, composer.Options{
		Placeholder: func() string { return "Message " + t.Status.Harness.Name },
		Dir:         status.Dir, Paths: shared.Sessions.Paths,
		Commands: t.commands, Send: t.send,
		AttachFile: shared.Library.UploadFile, AttachData: shared.Library.Upload,
		History: shared.History, Files: shared.Files,
	})
	t.followDraft()
	t.showScreen(false)
	return t
}

// Apply takes in what has changed.
func (t *Tab) Apply(update session.Update) {
	wasOnTerminal := t.onTerminal()
	t.Status, t.place = update.Status, t.place.After(update.Entries)
	t.followDraft()
	t.showScreen(wasOnTerminal)
	t.chat.Apply(update.Entries)
	t.chat.SetChildren(t.Status.Tree, t.Below().Open)
	t.noteProblem(update.Entries)
	for _, entry := range update.Entries {
		if entry.Kind == transcript.KindUser && entry.At.After(t.spoken) {
			t.spoken = entry.At
		}
	}
	t.showRequest()
}

func (t *Tab) showRequest() {
	requests := slices.DeleteFunc(slices.Clone(t.Status.Requests), func(r transcript.Request) bool { return r.ID == t.answered })
	if t.card != nil && (len(requests) == 0 || requests[0].ID != t.card.Request.ID) {
		// The next card does not inherit the focus, so a key meant for this one cannot answer it.
		if t.card = nil; t.focus == Request {
			t.SetFocus(Composer)
		}
	}
	if len(requests) == 0 {
		return
	}
	if t.card == nil {
		t.card = ask.New(t.Host, requests[0], t.Status.Dir, t.Session, func() {
			t.answered = requests[0].ID
			t.showRequest()
		})
	}
	t.card.Waiting = len(requests) - 1
}

// Focus is the part that has the keys.
func (t *Tab) Focus() Focus { return t.focus }

// SetFocus moves the keys.
func (t *Tab) SetFocus(focus Focus) {
	t.focus = focus
	t.chat.SetFocused(focus == Conversation)
	if t.card != nil {
		t.card.Focused = focus == Request
	}
}

// followDraft shows the session's draft, which another window may have changed, unless the composer has a newer one.
func (t *Tab) followDraft() {
	if draft := t.Session.Draft(); !draft.Same(t.kept) && t.Draft().Same(t.kept) {
		t.kept = draft
		t.composer.Clear()
		t.composer.Insert(composer.Draft{Text: draft.Text, Images: draft.Images})
	}
}

// KeepDraft hands the session its draft, if that has changed.
func (t *Tab) KeepDraft() {
	if draft := t.Draft(); !draft.Same(t.kept) {
		t.kept = draft
		t.Session.SetDraft(draft)
	}
}

// HasDraft reports whether the composer holds anything.
func (t *Tab) HasDraft() bool { return !t.composer.Empty() }

// Bindings implements [pane.Pane].
func (t *Tab) Bindings() []keys.Binding {
	var focused []keys.Binding
	leave := Back.Call(func() { t.SetFocus(Composer) })
	switch t.focus {
	case Composer:
		focused = t.composer.Bindings()
	case Conversation:
		if focused = t.main().Bindings(); t.screen == nil || !t.screen.Browsing() {
			focused = append(focused, leave)
		}
	case Request:
		focused = append(t.card.Bindings(), leave)
	case Elsewhere, Side:
		focused = []keys.Binding{leave}
	}
	if t.screen != nil {
		return slices.Concat(focused, t.terminalActions(), t.actions())
	}
	return slices.Concat(t.urgent(), focused, t.terminalActions(), t.actions(), t.chat.Glance())
}

// main is the program's screen while there is one, and otherwise the conversation.
func (t *Tab) main() pane.Pane {
	if t.screen != nil {
		return t.screen
	}
	return t.chat
}

// Update implements [pane.Pane].
func (t *Tab) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		return t.zones.Route(msg)
	case tea.KeyPressMsg:
		if t.focus == Request && !t.card.TakesText() && msg.Text != "" {
			t.SetFocus(Composer) // someone who types is writing a message, and their Enter must send it
		}
	case tea.PasteMsg:
		if t.focus == Request && !t.card.TakesText() {
			t.SetFocus(Composer)
		}
	}
	switch t.focus {
	case Conversation:
		if t.screen == nil && t.onTerminal() {
			t.early = append(t.early, msg)
			return nil
		}
		return t.main().Update(msg)
	case Request:
		return t.card.Update(msg)
	}
	return t.composer.Update(msg)
}
