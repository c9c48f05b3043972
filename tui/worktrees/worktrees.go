// Package worktrees has the dialogs that list, merge and remove worktrees.
package worktrees

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Merge shows what a worktree holds and, if the user agrees, merges it.
func Merge(host pane.Host, sessions *session.Manager, w worktree.Worktree) tea.Cmd {
	merge := func() tea.Cmd {
		host.Notify("Merging…")
		work := func() (worktree.Merged, error) { return worktree.Merge(context.Background(), sessions, w) }
		return pane.Async(work, func(merged worktree.Merged, err error) tea.Cmd {
			switch {
			case err != nil:
				tell(host, sessions, "Merge "+w.Branch, err)
			case len(merged.Left) > 0:
				dialog.Tell(host, "Merge "+w.Branch, merged.String()+".")
			default:
				host.Notify(merged.String() + ".")
			}
			return nil
		})
	}
	look := func() (worktree.Standing, error) { return worktree.Survey(context.Background(), sessions, w) }
	return pane.Fetch(host, look, func(s worktree.Standing) tea.Cmd {
		if !s.Unsaved.Any() || w.Target == "" { // there is only a reason to give
			return merge()
		}
		body := fmt.Sprintf("%s.\n\nThis goes to %s in %s.", s.Unsaved.Error(), show(sessions, w.Target), show(sessions, sessions.Paths.Abbreviate(w.Repository)))
		if i := slices.IndexFunc(s.Sessions, func(s session.Status) bool { return s.State.Busy() }); i >= 0 {
			body += fmt.Sprintf("\n\n%s %s is still at work there, so this may be half done.", theme.Caution, s.Sessions[i].Name())
		}
		dialog.Ask(host, "Merge this work?", body, dialog.Answer{Label: "Not now"}, dialog.Answer{Label: "Merge", Do: merge})
		return nil
	})
}

// Remove removes a worktree and its branch, after asking if that would lose work.
func Remove(host pane.Host, sessions *session.Manager, w worktree.Worktree) tea.Cmd {
	return remove(host, sessions, w, false)
}

func remove(host pane.Host, sessions *session.Manager, w worktree.Worktree, force bool) tea.Cmd {
	host.Notify("Removing…")
	work := func() (struct{}, error) { return struct{}{}, worktree.Remove(context.Background(), sessions, w, force) }
	return pane.Async(work, func(_ struct{}, err error) tea.Cmd {
		switch unsaved, holds := errors.AsType[*worktree.Unsaved](err); {
		case holds:
			host.Notify("")
			dialog.Ask(host, "Remove unmerged work?", unsaved.Error()+".\n\nRemoving the worktree and its branch loses that for good.",
				dialog.Answer{Label: "Keep it"},
				dialog.Answer{Label: "Remove and lose the work", Do: func() tea.Cmd { return remove(host, sessions, w, true) }})
		case err != nil:
			tell(host, sessions, "Remove "+w.Branch, err)
		default:
			host.Notify("Removed the worktree and its branch " + w.Branch + ".")
		}
		return nil
	})
}

func tell(host pane.Host, sessions *session.Manager, title string, err error) {
	host.Notify("")
	dialog.Tell(host, title, theme.Failed+" "+sessions.Redactor.Text(err.Error()))
}

func show(sessions *session.Manager, raw string) string {
	return text.OneLine(sessions.Redactor.Text(raw))
}
