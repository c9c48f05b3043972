package worktrees

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
)

// List shows every worktree with what it holds, the newest first, and offers to merge or remove the one chosen,
// or to call launch with its directory.
func List(host pane.Host, sessions *session.Manager, launch func(dir string) tea.Cmd) tea.Cmd {
	look := func(ctx context.Context) ([]worktree.Standing, error) { return worktree.List(ctx, sessions) }
	return consult.Run(host, assist.New(sessions), "Worktrees", look, func(all []worktree.Standing) tea.Cmd {
		if len(all) == 0 {
			dialog.Tell(host, "Worktrees", "There are none. Press "+keys.NewSession.Key()+" and turn on Worktree to start a session in one.")
			return nil
		}
		var items []dialog.Item
		for _, s := range slices.Backward(all) {
			style := theme.Dim
			if s.Unsaved.Any() {
				style = theme.Warn
			}
			items = append(items, dialog.Item{
				Label: s.Branch, Note: show(sessions, filepath.Base(s.Project)), Right: style.Render(s.Brief()),
				Do: func() tea.Cmd { return offer(host, sessions, s, launch) },
			})
		}
		dialog.Pick(host, "Worktrees", items, 0)
		return nil
	})
}

func offer(host pane.Host, sessions *session.Manager, s worktree.Standing, launch func(string) tea.Cmd) tea.Cmd {
	lines := []string{s.Unsaved.Error() + ".", "", "Folder: " + show(sessions, sessions.Paths.Abbreviate(s.Root))}
	for _, status := range s.Sessions {
		lines = append(lines, fmt.Sprintf("Session: %s (%v)", status.Name(), status.State))
	}
	dialog.Ask(host, s.Branch, strings.Join(lines, "\n"),
		dialog.Answer{Label: "Keep"},
		dialog.Answer{Label: "Merge", Do: func() tea.Cmd { return Merge(host, sessions, s.Worktree) }},
		dialog.Answer{Label: "Remove", Do: func() tea.Cmd { return Remove(host, sessions, s.Worktree) }},
		dialog.Answer{Label: "Start a session in it", Do: func() tea.Cmd { return launch(s.Dir) }})
	return nil
}
