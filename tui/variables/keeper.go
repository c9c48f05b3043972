package variables

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// keeper holds the library as it was last read, and is the one way to write to it.
type keeper struct {
	Options
	host pane.Host
	// snapshot is nil until the first read.
	snapshot *library.Snapshot
	// reloaded follows each read. saved names the variable whose write led to it, or is "".
	reloaded func(saved string, failure error)
	// written follows the read after a variable is saved. It may be nil.
	written func() tea.Cmd
}

// change is one write to the variable store.
type change struct {
	write func() error
	// variable is the name of the one that is saved, or "".
	variable string
	// secret is set where it gives a secret a value.
	secret bool
	// done is said once the write is accepted.
	done string
	// draft is where the change was typed, or nil.
	draft draft
}

// draft is typing that a refused write keeps.
type draft interface {
	close()
	refuse(error)
}

// line makes text from outside fit to be one line. It is redacted before it is cut, which could split a secret.
func (k *keeper) line(outside string) string { return text.OneLine(k.Show(outside)) }

func (k *keeper) reload() tea.Cmd { return k.read("") }

func (k *keeper) read(saved string) tea.Cmd {
	return k.host.Hold(pane.Async(k.Library.Load, func(snapshot *library.Snapshot, err error) tea.Cmd {
		if err != nil {
			snapshot = &library.Snapshot{}
		}
		k.snapshot = snapshot
		k.reloaded(saved, err)
		if saved != "" && k.written != nil {
			return k.written()
		}
		return nil
	}))
}

// apply makes a change, asking first if that would upgrade the store.
func (k *keeper) apply(c change) tea.Cmd {
	if !k.snapshot.NeedsUpgrade() {
		return k.write(c)
	}
	dialog.Ask(k.host, "Enable shared variables?", library.UpgradeWarning,
		dialog.Answer{Label: "Not now"},
		dialog.Answer{Label: "Upgrade the file", Do: func() tea.Cmd { return k.write(c) }})
	return nil
}

func (k *keeper) write(c change) tea.Cmd {
	work := func() (struct{}, error) { return struct{}{}, c.write() }
	return k.host.Hold(pane.Async(work, func(_ struct{}, err error) tea.Cmd {
		if err != nil {
			return k.refused(c, err)
		}
		if k.Changed != nil {
			k.Changed()
		}
		if c.draft != nil {
			c.draft.close()
		}
		k.host.Notify(c.done)
		if c.secret && k.SecretSaved != nil {
			return tea.Batch(k.read(c.variable), k.SecretSaved())
		}
		return k.read(c.variable)
	}))
}

func (k *keeper) refused(c change, err error) tea.Cmd {
	if c.draft == nil {
		k.host.Fail(err)
		return k.reload()
	}
	c.draft.refuse(err)
	_, known := k.snapshot.Variable(c.variable)
	createdElsewhere := errors.Is(err, library.ErrExists) && c.variable != "" && !known
	if createdElsewhere || errors.Is(err, library.ErrConflict) || errors.Is(err, library.ErrGone) {
		dialog.Ask(k.host, "Changed elsewhere", "Another program got there first, so your draft was not saved.",
			dialog.Answer{Label: "Keep the draft"},
			dialog.Answer{Label: "Discard draft & reload current", Do: func() tea.Cmd {
				c.draft.close()
				return k.reload()
			}})
	}
	return nil
}

func (k *keeper) notSaved(err error) string { return "Not saved: " + k.line(err.Error()) }

// leave closes a draft, asking first if it holds changes to something.
func (k *keeper) leave(d draft, changed bool, what string, then func() tea.Cmd) tea.Cmd {
	discard := func() tea.Cmd {
		d.close()
		return then()
	}
	if !changed {
		return discard()
	}
	dialog.Discard(k.host, what, discard)
	return nil
}

func stay() tea.Cmd { return nil }

// save stores an edit, from a draft or from none.
func (k *keeper) save(edit library.VariableEdit, from draft, done string) tea.Cmd {
	return k.apply(change{variable: edit.Name, secret: edit.Secret != nil, draft: from, done: done, write: func() error {
		_, err := k.Library.SaveVariable(edit)
		return err
	}})
}

// editOf is an edit that changes nothing yet.
func editOf(v library.Variable) library.VariableEdit {
	return library.VariableEdit{Name: v.Name, Kind: v.Kind, Revision: &v.UpdatedAt}
}
