// Package chat is the conversation pane.
//
// Nothing here knows how tall the conversation is. An entry is laid out as sections, a section is
// a run of small blocks, and the view holds a position among those blocks and walks from it until
// the screen is full. So a frame costs the same after 50,000 entries, inside a 30 MB output, and
// at a new width. To draw a new kind of entry, add a file with its renderer and list it in layout.go.
package chat

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
)

var (
	up         = keys.Declare("chat.up", "Select the previous entry", "up", "k")
	down       = keys.Declare("chat.down", "Select the next entry", "down", "j")
	pageUp     = keys.Declare("chat.page_up", "Scroll the conversation up", "pgup")
	pageDown   = keys.Declare("chat.page_down", "Scroll the conversation down", "pgdown")
	toStart    = keys.Declare("chat.start", "Go to the start of the conversation", "home", "g")
	toEnd      = keys.Declare("chat.end", "Go to the end of the conversation", "end", "G")
	follow     = keys.Declare("chat.follow", "Return to the latest output", "prefix G")
	fold       = keys.Declare("chat.fold", "Open or fold the selected entry", "enter", "space")
	foldAll    = keys.Declare("chat.fold_all", "Open or fold every entry", "ctrl+o")
	copySource = keys.Declare("chat.copy", "Copy the selected entry", "y").Hint("copy")
	copyCode   = keys.Declare("chat.copy_code", "Copy a code block of the selected entry", "c").Hint("copy code")
	copyReply  = keys.Declare("chat.copy_reply", "Copy the last reply", "prefix y")
)

// Chat shows one session's conversation.
type Chat struct {
	host    pane.Host
	paths   paths
	entries []*transcript.Entry
	// version counts the calls to Apply.
	version int
	focused bool

	// flipped holds the entries that are the opposite of allOpen.
	allOpen bool
	flipped map[int]bool

	width, height int
	// While following, top and selected are worked out afresh for each frame.
	following bool
	top       position
	selected  int
	// rows are what the last frame showed of the conversation, and more is set if that left some below.
	rows []row
	more bool

	layouts recent[int, *layout]
	lines   recent[block, []string]

	offspring offspring

	search *search
	drag   *drag
}

// New returns an empty conversation. Paths below dir are shown relative to it.
func New(host pane.Host, dir string) *Chat {
	return &Chat{host: host, paths: pathsBelow(dir), flipped: map[int]bool{}, following: true}
}

// Apply takes new and changed entries, in ascending order. New ones follow on from the last.
func (c *Chat) Apply(changed []transcript.Entry) {
	c.version++
	for _, entry := range changed {
		if entry.Seq < len(c.entries) {
			c.entries[entry.Seq] = &entry
		} else {
			c.entries = append(c.entries, &entry)
		}
	}
}

// Empty reports whether there are no entries.
func (c *Chat) Empty() bool { return len(c.entries) == 0 }

// SetFocused shows or hides the selection. Losing the focus closes a search.
func (c *Chat) SetFocused(focused bool) {
	if c.focused = focused; !focused {
		c.closeSearch()
	}
}

// Searching reports whether a search is open.
func (c *Chat) Searching() bool { return c.search != nil }

// Follow jumps to the end and stays there as the conversation grows.
func (c *Chat) Follow() { c.following = true }

// Glance lists the actions that are also on offer while the composer has the focus.
func (c *Chat) Glance() []keys.Binding {
	return []keys.Binding{
		pageUp.Call(func() { c.scroll(-c.page()) }),
		pageDown.Call(func() { c.scroll(c.page()) }),
		follow.Call(c.Follow),
		foldAll.Call(c.toggleAll),
		copyReply.Do(c.copyReply),
	}
}

// Bindings implements [pane.Pane].
func (c *Chat) Bindings() []keys.Binding {
	bindings := c.searchBindings()
	if c.search != nil && c.search.typing {
		return append(bindings, c.Glance()...)
	}
	bindings = append(bindings, c.childBindings()...)
	bindings = append(bindings,
		fold.Call(func() { c.toggle(c.selected) }).Hinted(c.foldHint()).Unless(c.whyNotFold),
		copySource.Do(c.copySource).Unless(c.whyNoSelection),
		copyCode.Do(c.copyCode).Unless(c.whyNoSelection),
		find.Call(c.StartSearch),
		up.Call(func() { c.move(-1) }),
		down.Call(func() { c.move(1) }),
		toStart.Call(c.goToStart),
		toEnd.Call(c.Follow),
	)
	return append(bindings, c.Glance()...)
}

// Update implements [pane.Pane].
func (c *Chat) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		return c.mouse(mouse)
	}
	if c.search != nil && c.search.typing {
		return c.editQuery(msg)
	}
	return nil
}

func (c *Chat) whyNoSelection() string {
	if c.Empty() {
		return "The conversation is empty"
	}
	return ""
}
