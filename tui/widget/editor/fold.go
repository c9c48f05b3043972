package editor

import (
	"slices"
	"strings"
	"unicode/utf8"

	"battlelab/tui/widget/text"
)

// fold is a part of the text that is drawn as its label, and moved over and deleted as one glyph.
type fold struct {
	from, to int
	label    string
}

// InsertFolded adds a paste at the cursor, drawn as a chip. [Editor.Text] still holds all of it.
func (e *Editor) InsertFolded(pasted string) error {
	from := e.cursor
	if pasted, e.refused = e.admit(from, from, pasted); e.refused != nil || pasted == "" {
		return e.refused
	}
	folds := append(e.foldsAfter(from, from, len(pasted)), fold{from, from + len(pasted), chip(pasted)})
	slices.SortFunc(folds, func(a, b fold) int { return a.from - b.from })
	e.perform(change{at: from, inserted: pasted, folds: folds, cursor: from + len(pasted)}, alone)
	return nil
}

// ResetHiding is [Editor.Reset] for a text of which only shown may be drawn. The words from
// the first difference to the last stay in the text, behind a chip.
func (e *Editor) ResetHiding(stored, shown string) {
	if e.Reset(stored); stored == shown {
		return
	}
	stored, shown = e.text, lineFeeds(shown)
	from, tail, shortest := 0, 0, min(len(stored), len(shown))
	for from < shortest && stored[from] == shown[from] {
		from++
	}
	for from+tail < shortest && stored[len(stored)-1-tail] == shown[len(shown)-1-tail] {
		tail++
	}
	const gaps = " \t\n"
	from, to := strings.LastIndexAny(stored[:from], gaps)+1, len(stored)-tail
	to += strings.IndexAny(stored[to:]+" ", gaps)
	if stored != shown && from < to {
		e.splice(0, 0, "", []fold{{from, to, "[hidden]"}})
	}
}

func chip(pasted string) string {
	size := text.Count(utf8.RuneCountInString(pasted), "character")
	if breaks := strings.Count(strings.TrimSuffix(pasted, "\n"), "\n"); breaks > 0 {
		size = text.Count(breaks+1, "line")
	}
	return "[Pasted " + size + "]"
}

// Folded reports whether any text is drawn as a chip.
func (e *Editor) Folded() bool { return len(e.folds) > 0 }

// Unfold shows the text of every chip, undoably.
func (e *Editor) Unfold() { e.perform(change{cursor: e.cursor}, alone) }

// Visible lists the stretches of text before, between and after the chips.
func (e *Editor) Visible() []string {
	var parts []string
	from := 0
	for _, f := range e.folds {
		parts, from = append(parts, e.text[from:f.from]), f.to
	}
	return append(parts, e.text[from:])
}

// AfterFold is the offset at which the last chip before the cursor ends, or 0.
func (e *Editor) AfterFold() int {
	for _, f := range slices.Backward(e.folds) {
		if f.to <= e.cursor {
			return f.to
		}
	}
	return 0
}

// foldFrom returns the fold that holds an offset, or else the next one.
func (d *document) foldFrom(offset int) (fold, bool) {
	for _, f := range d.folds {
		if f.to > offset {
			return f, true
		}
	}
	return fold{}, false
}

// foldsAfter returns the folds as they are once a range has been replaced by length bytes.
func (d *document) foldsAfter(from, to, length int) []fold {
	var kept []fold
	shift := length - (to - from)
	for _, f := range d.folds {
		if f.to <= from {
			kept = append(kept, f)
		} else if f.from >= to {
			kept = append(kept, fold{f.from + shift, f.to + shift, f.label})
		}
	}
	return kept
}
