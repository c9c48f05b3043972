// Package fault turns a panic into an error, so that it ends one session or pane and not the rest.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Panic is a mistake in battlelab itself. Its text is not masked.
type Panic struct{ Cause, Stack string }

func (p *Panic) Error() string { return "battlelab itself failed: " + p.Cause }

// Catch runs work, and gives its panic or nil. Work that takes a lock must defer the unlocking.
func Catch(work func()) (caught *Panic) {
	defer func() {
		if cause := recover(); cause != nil {
			caught = &Panic{Cause: fmt.Sprint(cause), Stack: string(debug.Stack())}
		}
	}()
	work()
	return nil
}
