package editor

import (
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/widget/list"
)

var commands = []struct {
	*keys.Action
	do func(*Editor)
}{
	{keys.Declare("editor.left", "Move left", "left", "ctrl+b"), move((*Editor).previous)},
	{keys.Declare("editor.right", "Move right", "right", "ctrl+f"), move((*Editor).next)},
	{keys.Declare("editor.up", "Move up", "up"), func(e *Editor) { e.moveRows(-1) }},
	{keys.Declare("editor.down", "Move down", "down"), func(e *Editor) { e.moveRows(1) }},
	{keys.Declare("editor.word_left", "Move a word left", "alt+b", "ctrl+left", "alt+left"), move((*Editor).wordStart)},
	{keys.Declare("editor.word_right", "Move a word right", "alt+f", "ctrl+right", "alt+right"), move((*Editor).wordEnd)},
	{keys.Declare("editor.line_start", "Move to the start of the line", "home", "ctrl+a"), move((*Editor).lineStart)},
	{keys.Declare("editor.line_end", "Move to the end of the line", "end", "ctrl+e"), move((*Editor).lineEnd)},
	{keys.Declare("editor.start", "Move to the start of the text", "ctrl+home", "alt+<"), move((*Editor).textStart)},
	{keys.Declare("editor.end", "Move to the end of the text", "ctrl+end", "alt+>"), move((*Editor).textEnd)},
	{Backspace, erase((*Editor).previous)},
	{keys.Declare("editor.delete", "Delete the character at the cursor", "delete", "ctrl+d"), erase((*Editor).next)},
	{keys.Declare("editor.cut_to_space", "Cut back to a space", "ctrl+w"), kill((*Editor).tokenStart)},
	{keys.Declare("editor.cut_word_left", "Cut the word before the cursor", "alt+backspace", "ctrl+backspace"), kill((*Editor).wordStart)},
	{keys.Declare("editor.cut_word_right", "Cut the word after the cursor", "alt+d", "ctrl+delete", "alt+delete"), kill((*Editor).wordEnd)},
	{keys.Declare("editor.cut_to_start", "Cut to the start of the line", "ctrl+u"), kill((*Editor).startOfLine)},
	{keys.Declare("editor.cut_to_end", "Cut to the end of the line", "ctrl+k"), kill((*Editor).restOfLine)},
	{keys.Declare("editor.yank", "Put back what was last cut", "ctrl+y"), func(e *Editor) { e.refused = e.Insert(e.killed) }},
	{keys.Declare("editor.newline", "Start a new line", "enter", "ctrl+j", "shift+enter", "alt+enter"), (*Editor).breakLine},
	{Undo, (*Editor).undo},
	{keys.Declare("editor.redo", "Redo", "alt+/", "alt+_", "ctrl+shift+z"), (*Editor).redo},
}

// The actions that an owner may want to name or extend.
var (
	// Terminals report the one chord for undo in all these ways.
	Undo      = keys.Declare("editor.undo", "Undo", "ctrl+_", "ctrl+/", "ctrl+-", "ctrl+shift+-")
	Backspace = keys.Declare("editor.backspace", "Delete the character before the cursor", "backspace", "ctrl+h", "shift+backspace")
)

// Bindings is empty: editing keys are matched in [Editor.Update], after all of the owner's.
func (e *Editor) Bindings() []keys.Binding { return nil }

// Update takes editing keys, typing, pastes and the mouse.
func (e *Editor) Update(msg tea.Msg) tea.Cmd {
	e.refused = nil
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		e.press(msg)
	case tea.PasteMsg:
		e.refused = e.Insert(msg.Content)
	case tea.MouseWheelMsg:
		e.moveRows(list.Wheel(msg))
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			e.click(msg.X, msg.Y)
		}
	}
	return nil
}

func (e *Editor) press(pressed tea.KeyPressMsg) {
	if pressed.Text != "" {
		e.typeText(pressed.Text)
		return
	}
	for _, command := range commands {
		if command.Matches(pressed) {
			command.do(e)
			return
		}
	}
}

// mouseReport is what arrives as typing when a slow link parts a mouse report from its first bytes.
var mouseReport = regexp.MustCompile(`(\[?<\d+;\d+;\d+[Mm]|\d+;\d+;\d+M)$`)

func (e *Editor) typeText(typed string) {
	if typed, e.refused = e.admit(e.cursor, e.cursor, typed); e.refused != nil {
		return
	}
	if typed == " " && !strings.HasSuffix(e.text[:e.cursor], " ") {
		e.run = alone // Undo goes a word at a time.
	}
	e.edit(e.cursor, e.cursor, typed, typing)
	const longestReport = 24
	if report := mouseReport.FindString(e.justTyped(longestReport)); report != "" {
		e.retract(e.cursor - len(report))
	}
}

func (e *Editor) breakLine() {
	if !e.flat {
		e.refused = e.Insert(newline)
	}
}

func move(to motion) func(*Editor) {
	return func(e *Editor) { e.moveTo(to(e)) }
}

func erase(to motion) func(*Editor) {
	return func(e *Editor) {
		other := to(e)
		e.edit(min(e.cursor, other), max(e.cursor, other), "", erasing)
	}
}

// kill deletes into the text that yank puts back. Kills in a row add up, as in readline.
func kill(to motion) func(*Editor) {
	return func(e *Editor) {
		other := to(e)
		if other == e.cursor {
			return
		}
		if e.run != killing {
			e.killed = ""
		}
		if other < e.cursor {
			e.killed = e.text[other:e.cursor] + e.killed
		} else {
			e.killed += e.text[e.cursor:other]
		}
		e.edit(min(e.cursor, other), max(e.cursor, other), "", killing)
	}
}
