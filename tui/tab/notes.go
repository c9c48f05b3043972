package tab

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/digest"
	"battlelab/tui/consult"
	"battlelab/tui/overview"
	"battlelab/tui/pane"
)

// Note is the session's recap or review, masked with the secrets that are known now.
func (t *Tab) Note(kind digest.Kind) overview.Note {
	note, show := t.notes[kind], t.Sessions.Redactor.Text
	note.Lines, note.Reason = slices.Clone(note.Lines), show(note.Reason)
	for i, line := range note.Lines {
		note.Lines[i] = show(line)
	}
	return overview.Note{Note: note, Outdated: kind.Outdated(note, t.place, t.Status)}
}

// RecallNotes reads the stored notes, once each time that the user comes to the session.
func (t *Tab) RecallNotes() tea.Cmd {
	if t.recalled {
		return nil
	}
	t.recalled = true
	recall := func(kind digest.Kind) tea.Cmd {
		read := func() (digest.Note, error) { return kind.Stored(t.Sessions, t.Session.ID()) }
		return pane.Async(read, func(note digest.Note, _ error) tea.Cmd { // asking for one reports a failure
			if note.At.After(t.notes[kind].At) {
				t.notes[kind] = note
			}
			return nil
		})
	}
	return tea.Batch(recall(digest.Recap), recall(digest.Review))
}

// AskForNote brings a note up to date under a title, and then calls show.
func (t *Tab) AskForNote(kind digest.Kind, title string, show func()) tea.Cmd {
	last := t.notes[kind]
	work := func(ctx context.Context) (digest.Note, error) {
		return kind.Update(ctx, t.Assistant, t.Session.ID(), last)
	}
	return consult.Run(t.Host, t.Assistant, title, work, func(note digest.Note) tea.Cmd {
		if t.notes[kind] = note; note.Question == last.Question {
			t.Host.Notify("Nothing has changed, so the model was not asked again.")
		}
		show()
		return nil
	})
}
