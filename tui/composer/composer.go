// Package composer is the prompt line: a draft with its images, history, and completion of
// commands and files. Each session has its own; they share a [History] and [Files].
package composer

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
)

var (
	send     = keys.Declare("composer.send", "Send the message", "enter").Hint("send")
	newline  = keys.Declare("composer.newline", "Start a new line", "ctrl+j", "shift+enter", "alt+enter").Hint("newline")
	older    = keys.Declare("composer.older", "Recall an earlier message", "up")
	newer    = keys.Declare("composer.newer", "Recall a later message, or the draft", "down")
	external = keys.Declare("composer.editor", "Edit the draft in $EDITOR", "ctrl+g")
	paste    = keys.Declare("composer.paste", "Paste an image or text from the clipboard", "ctrl+v")
	expand   = keys.Declare("composer.expand", "Show pasted text in full", "ctrl+l").Hint("expand paste")
	detach   = keys.Declare("composer.detach", "Remove the last image", "ctrl+x").Hint("remove image")
)

// Draft is a message that has not been sent.
type Draft struct {
	Text   string
	Images []transcript.Image
}

// Options connects a composer to its session. Send, AttachFile and AttachData are required.
type Options struct {
	// Placeholder is called for every frame of an empty draft.
	Placeholder func() string
	// Dir is where @ looks for files and where relative paths start.
	Dir      string
	Paths    store.Paths
	Commands func() []Command
	// Send must not block. If it fails, the draft stays.
	Send func(Draft) (tea.Cmd, error)
	// AttachFile and AttachData are called off the event loop.
	AttachFile func(path string) (transcript.Image, error)
	AttachData func(name string, data []byte) (transcript.Image, error)
	// History and Files are the composer's own when they are nil.
	History *History
	Files   *Files
}

// Composer is the prompt line of one session, and a pane.
type Composer struct {
	host    pane.Host
	options Options

	message *message
	// outbox holds messages that were entered while an image was still being attached, oldest first.
	outbox []*message
	walk   walk
	popup  popup
	// editorAt is the first line of the editor in the last frame.
	editorAt int
}

// New returns an empty composer.
func New(host pane.Host, options Options) *Composer {
	options.History = cmp.Or(options.History, NewHistory())
	options.Files = cmp.Or(options.Files, NewFiles())
	return &Composer{host: host, options: options, message: newMessage("")}
}

// Draft is what Enter would send, with folded pastes in full.
func (c *Composer) Draft() Draft { return c.message.draft() }

// Empty reports whether the draft has neither text nor images.
func (c *Composer) Empty() bool { return c.message.empty() }

// Insert adds text at the cursor, and images after those already attached.
func (c *Composer) Insert(draft Draft) { c.report(c.message.insert(draft)) }

// Clear empties the draft. Undo brings back its text and its images.
func (c *Composer) Clear() { c.message.clear() }

// Bindings implements [pane.Pane].
func (c *Composer) Bindings() []keys.Binding {
	m := c.message
	bindings := append(c.withPopup(send.Do(c.enter)),
		newline.Call(func() { c.report(m.Insert("\n")) }),
		external.Do(func() tea.Cmd { return editor.External(c.host, m.Editor) }),
		paste.Do(c.pasteClipboard),
	)
	if m.Folded() {
		bindings = append(bindings, expand.Call(m.Unfold))
	}
	if len(m.images) > 0 {
		bindings = append(bindings, detach.Call(m.detach))
	}
	if m.OnFirstRow() {
		bindings = append(bindings, older.Call(func() { c.recall(1) }))
	}
	if m.OnLastRow() {
		bindings = append(bindings, newer.Call(func() { c.recall(-1) }))
	}
	return bindings
}

// Update implements [pane.Pane].
func (c *Composer) Update(msg tea.Msg) tea.Cmd {
	m := c.message
	switch event := msg.(type) {
	case tea.PasteMsg:
		return c.paste(m, event.Content)
	case tea.MouseClickMsg:
		event.X, event.Y = event.X-leadWidth, event.Y-c.editorAt
		msg = event
	case tea.KeyPressMsg:
		if editor.Backspace.Matches(event) && m.Cursor() == 0 && len(m.images) > 0 {
			m.detach()
			return nil
		}
	}
	version := m.Version()
	m.Update(msg)
	c.report(m.Refused())
	if m.Version() == version {
		return nil
	}
	return c.complete()
}

func (c *Composer) enter() tea.Cmd {
	m := c.message
	if strings.HasSuffix(m.beforeCursor(), `\`) {
		c.report(m.Replace(m.Cursor()-1, m.Cursor(), "\n"))
		return nil
	}
	return c.submit()
}

func (c *Composer) report(err error) {
	if err != nil {
		c.host.Fail(err)
	}
}
