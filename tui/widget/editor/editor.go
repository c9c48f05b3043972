// Package editor is the text field that the whole workbench types into.
//
// It keeps text as it was given, apart from line endings, and refuses what it cannot hold rather
// than cutting it. An owner forwards messages to [Editor.Update] and shows [Editor.Refused].
// Offsets are in bytes.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const defaultLimit = 1_000_000

// Options says what kind of field an editor is.
type Options struct {
	// SingleLine scrolls sideways instead of wrapping, and turns pasted line breaks into spaces.
	SingleLine bool
	// Masked draws a dot for every character.
	Masked      bool
	Placeholder string
	// Limit is the most characters that the field takes; 0 means a million.
	Limit int
}

// Editor is a text field, and a pane.
type Editor struct {
	options Options
	document
	history

	cursor  int
	version int
	refused error
	killed  string
	// goal is the column that a run of moves up and down aims for, or noGoal.
	goal int
	// top is the first row on screen; a single line has left, its first offset on screen, instead.
	top, left int
}

// New returns an empty editor.
func New(options Options) *Editor {
	options.Limit = cmp.Or(options.Limit, defaultLimit)
	e := &Editor{options: options, goal: noGoal}
	e.document = document{masked: options.Masked, flat: options.SingleLine, width: 80, rows: []int{0}}
	return e
}

// Text is the whole text, folded parts included.
func (e *Editor) Text() string { return e.text }

// Empty reports whether there is no text.
func (e *Editor) Empty() bool { return e.text == "" }

// Version changes with each edit.
func (e *Editor) Version() int { return e.version }

// Cursor is the cursor's offset in the text.
func (e *Editor) Cursor() int { return e.cursor }

// Refused says why the last key, paste or change was refused, or is nil.
func (e *Editor) Refused() error { return e.refused }

// SetPlaceholder changes what the editor shows while it is empty.
func (e *Editor) SetPlaceholder(placeholder string) { e.options.Placeholder = placeholder }

// Reset starts again from a stored text, with nothing to undo. The text is kept even if it is past the limit.
func (e *Editor) Reset(text string) {
	version, width := e.version, e.width
	*e = *New(e.options)
	e.version, e.width = version+1, width
	e.splice(0, 0, lineFeeds(text), nil)
	e.cursor = len(e.text)
}

// SetText replaces the text, undoably. Text past the limit changes nothing: see [Editor.Refused].
func (e *Editor) SetText(text string) { e.refused = e.Replace(0, len(e.text), text) }

// Insert adds text at the cursor.
func (e *Editor) Insert(text string) error { return e.Replace(e.cursor, e.cursor, text) }

// Replace changes the text between two offsets. The cursor keeps its place in what remains.
func (e *Editor) Replace(from, to int, text string) error {
	if text, e.refused = e.admit(from, to, text); e.refused == nil {
		e.edit(from, to, text, alone)
	}
	return e.refused
}

// admit returns text as it would be stored in place of a range, or why it cannot be.
func (e *Editor) admit(from, to int, text string) (string, error) {
	text = lineFeeds(text)
	if e.options.SingleLine {
		text = strings.Trim(text, "\n")
		// Nobody would see that a hidden value had been changed.
		if e.options.Masked && strings.Contains(text, "\n") {
			return "", errors.New("this field takes one line, and that text has several; nothing was added")
		}
		text = strings.ReplaceAll(text, "\n", " ")
	}
	growth := utf8.RuneCountInString(text) - utf8.RuneCountInString(e.text[from:to])
	if total := e.characters + growth; growth > 0 && total > e.options.Limit {
		return "", fmt.Errorf("that would make %d characters, and the limit is %d; nothing was added", total, e.options.Limit)
	}
	return text, nil
}

func lineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
