package launch

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var (
	switchWorktree = keys.Declare("launch.worktree", "Start in a new git worktree, or not", "ctrl+g")
	editWorktree   = keys.Declare("launch.worktree_options", "Choose the worktree's branch, set-up command and files to copy", "ctrl+s")
)

// tree is the dialog's worktree switch.
type tree struct {
	// chosen is set once the switch no longer follows the project's last choice.
	on, chosen bool
	branch     string
	// saved is what was last read for the directory's project.
	saved worktree.Options
}

// origin is the directory that a worktree's directory stands for, so that a new session does not join another's work by default.
func (l *launcher) origin(dir string) string {
	if w, found, _ := worktree.Of(l.Sessions, dir); found && !l.InPlace { // without the record, it starts where it was told to
		below, _ := filepath.Rel(w.Root, dir)
		if from, err := session.Directory(filepath.Join(w.Repository, below)); err == nil {
			return from
		}
		return w.Project
	}
	return dir
}

func (l *launcher) worktreeBindings() []keys.Binding {
	return []keys.Binding{editWorktree.Do(l.editWorktree), switchWorktree.Do(func() tea.Cmd {
		l.tree.on, l.tree.chosen = !l.tree.on, true
		return l.readSaved()
	})}
}

func (l *launcher) readSaved() tea.Cmd {
	if !l.tree.on {
		return nil
	}
	dir := l.dir.path()
	return pane.Async(func() (worktree.Options, error) { return worktree.Saved(l.Sessions, dir) }, func(saved worktree.Options, _ error) tea.Cmd {
		if dir == l.dir.path() { // the launch reads them again, and reports a failure
			l.tree.saved = saved
		}
		return nil
	})
}

// worktreeRows are the switch and what it will do.
func (l *launcher) worktreeRows(width int) []string {
	label := text.Fit(theme.Bold.Render("Worktree"), labelWidth)
	if !l.tree.on {
		return []string{text.Cut(label+text.Join(theme.Dim.Render(theme.Waiting+" off"), text.Hint(switchWorktree.Key(), "gives it a branch of its own")), width)}
	}
	on := (theme.Accent + theme.Bold).Render(theme.Running + " on")
	plan := []string{cmp.Or(l.tree.branch, "a new branch")}
	if files := l.tree.saved.Copy; len(files) > 0 {
		plan = append(plan, "copies "+strings.Join(files, ", "))
	}
	if l.tree.saved.Setup != "" {
		plan = append(plan, "runs "+l.tree.saved.Setup)
	}
	return []string{
		text.Cut(label+text.Join(on, text.Hint(switchWorktree.Key(), "turns off"), text.Hint(editWorktree.Key(), "branch and set-up")), width),
		text.Cut(text.Spaces(labelWidth)+l.show(strings.Join(plan, " · ")), width),
	}
}

// launchInWorktree makes the worktree behind a dialog that can cancel it, and only once the launch is known to be sound.
func (l *launcher) launchInWorktree(spec session.Spec, then func(*session.Session) tea.Cmd) tea.Cmd {
	branch := l.tree.branch
	create := func(ctx context.Context) (w worktree.Worktree, err error) {
		if _, err := l.Sessions.Describe(spec); err != nil {
			return w, err
		}
		options, err := worktree.Saved(l.Sessions, spec.Dir)
		if err != nil {
			return w, err
		}
		options.Name, options.Branch = cmp.Or(spec.Loadout, spec.Harness), branch
		return worktree.Create(ctx, l.Sessions, spec.Dir, options)
	}
	return consult.Run(l.host, assist.New(l.Sessions), "New worktree", create, func(w worktree.Worktree) tea.Cmd {
		inside := spec
		inside.Dir = w.Dir
		return l.start(spec, func() (*session.Session, error) {
			s, err := l.Sessions.Launch(inside)
			if err != nil {
				err = errors.Join(err, worktree.Remove(context.Background(), l.Sessions, w, true))
			}
			return s, err
		}, func(s *session.Session) tea.Cmd {
			l.host.Notify("On the new branch " + w.Branch + ". /merge takes its work back.")
			return then(s)
		})
	})
}
