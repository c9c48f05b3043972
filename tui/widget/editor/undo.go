package editor

import (
	"slices"
	"strings"
)

const undoDepth = 1000

// change replaces text, and gives the folds and the cursor that follow. Applying one yields its inverse.
type change struct {
	at, removes int
	inserted    string
	folds       []fold
	cursor      int
	swap        func()
}

// step is what one press of undo or redo applies, last change first.
type step []change

// run names a kind of edit that undoes together with those of its kind just before it.
type run int

const (
	alone run = iota
	typing
	erasing
	killing
)

type history struct {
	undos, redos []step
	run          run
	grouping     bool
}

// Group makes the edits that a function performs undo as one.
func (e *Editor) Group(edits func()) {
	e.beginStep()
	e.grouping = true
	edits()
	e.grouping = false
	if last := len(e.undos) - 1; len(e.undos[last]) == 0 {
		e.undos = e.undos[:last]
	}
}

// Record puts a change to the owner's own state among the edits. It calls swap now, and again at
// each undo and redo, so swap must exchange the state before with the state after.
func (e *Editor) Record(swap func()) {
	e.perform(change{at: e.cursor, folds: e.folds, cursor: e.cursor, swap: swap}, alone)
}

func (e *Editor) edit(from, to int, text string, kind run) {
	if from == to && text == "" {
		return
	}
	cursor := e.cursor
	if cursor >= from {
		cursor = from + len(text) + max(cursor-to, 0)
	}
	folds := e.foldsAfter(from, to, len(text))
	e.perform(change{at: from, removes: to - from, inserted: text, folds: folds, cursor: cursor}, kind)
}

func (e *Editor) perform(c change, kind run) {
	if !e.grouping && (kind == alone || kind != e.run) {
		e.beginStep()
	}
	last := &e.undos[len(e.undos)-1]
	*last = append(*last, e.apply(c))
	e.redos, e.run = nil, kind
}

func (h *history) beginStep() {
	if len(h.undos) == undoDepth {
		h.undos = slices.Delete(h.undos, 0, 1)
	}
	h.undos, h.run = append(h.undos, nil), alone
}

func (e *Editor) apply(c change) (inverse change) {
	// Without the copy, each change would keep a whole old text alive.
	removed := strings.Clone(e.text[c.at : c.at+c.removes])
	inverse = change{at: c.at, removes: len(c.inserted), inserted: removed, folds: e.folds, cursor: e.cursor, swap: c.swap}
	e.splice(c.at, c.at+c.removes, c.inserted, c.folds)
	e.cursor, e.goal = e.ceiling(c.cursor), noGoal
	e.version++
	if c.swap != nil {
		c.swap()
	}
	return inverse
}

func (e *Editor) undo() { e.travel(&e.undos, &e.redos) }

func (e *Editor) redo() { e.travel(&e.redos, &e.undos) }

func (e *Editor) travel(from, to *[]step) {
	last := len(*from) - 1
	if last < 0 {
		return
	}
	var inverse step
	for _, c := range slices.Backward((*from)[last]) {
		inverse = append(inverse, e.apply(c))
	}
	*from, *to, e.run = (*from)[:last], append(*to, inverse), alone
}

// justTyped returns the end of the current run of typing, at most some bytes of it.
func (e *Editor) justTyped(most int) string {
	if e.run != typing {
		return ""
	}
	return e.text[max(e.undos[len(e.undos)-1][0].at, e.cursor-most):e.cursor]
}

// retract takes back the typing from an offset on, leaving nothing of it to undo or redo.
func (e *Editor) retract(from int) {
	last := len(e.undos) - 1
	typed := e.undos[last]
	for len(typed) > 0 && typed[len(typed)-1].at >= from {
		e.apply(typed[len(typed)-1])
		typed = typed[:len(typed)-1]
	}
	if e.undos[last] = typed; len(typed) == 0 {
		e.undos, e.run = e.undos[:last], alone
	}
}
