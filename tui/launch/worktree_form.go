package launch

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/worktree"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

// worktreeForm edits how the worktree is made.
type worktreeForm struct {
	*form.Form
	launcher             *launcher
	dir                  string
	branch, setup, files *editor.Editor
	// last is the field below which a mistake is shown.
	last      *form.Field
	untouched string
}

func (l *launcher) editWorktree() tea.Cmd {
	dir := l.dir.path()
	return pane.Fetch(l.host, func() (worktree.Options, error) { return worktree.Saved(l.Sessions, dir) }, func(saved worktree.Options) tea.Cmd {
		line := func(value string) *editor.Editor {
			return form.Text(editor.Options{SingleLine: true, Limit: 4096}, l.Sessions.Redactor.Text(value))
		}
		f := &worktreeForm{launcher: l, dir: dir, branch: line(l.tree.branch), setup: line(saved.Setup), files: line(strings.Join(saved.Copy, ", "))}
		f.untouched = f.typed()
		f.last = &form.Field{Label: "Files to copy", Note: "kept for this project", Help: "Between commas, such as .env, config/*.local. Never merged.", Input: f.files}
		f.Form = form.New(
			&form.Field{Label: "Branch", Help: "A new name, for this session. Left blank, one is made up.", Input: f.branch},
			&form.Field{Label: "Set-up command", Note: "kept for this project", Help: "Runs at the top of each new worktree, such as npm ci.", Input: f.setup},
			f.last)
		l.host.Open(f)
		return nil
	})
}

func (f *worktreeForm) typed() string {
	return f.branch.Text() + "\n" + f.setup.Text() + "\n" + f.files.Text()
}

func (f *worktreeForm) Title() string { return "Worktree" }

func (f *worktreeForm) Size() (width, height int) { return 64, 13 }

func (f *worktreeForm) Bindings() []keys.Binding {
	return append([]keys.Binding{dialog.Accept.Do(f.save).Hinted("save"), editWorktree.Do(f.save), dialog.Closing(f.launcher.host, f)}, f.Form.Bindings()...)
}

// Leave implements [pane.Guard].
func (f *worktreeForm) Leave(then func() tea.Cmd) tea.Cmd {
	if f.typed() == f.untouched {
		return then()
	}
	dialog.Discard(f.launcher.host, "the worktree's options", then)
	return nil
}

func (f *worktreeForm) save() tea.Cmd {
	l, options := f.launcher, worktree.Options{Branch: strings.TrimSpace(f.branch.Text()), Setup: strings.TrimSpace(f.setup.Text())}
	for name := range strings.SplitSeq(f.files.Text(), ",") {
		if name = strings.TrimSpace(name); name != "" {
			options.Copy = append(options.Copy, name)
		}
	}
	save := func() (struct{}, error) { return struct{}{}, worktree.Save(l.Sessions, f.dir, options) }
	return l.host.Hold(pane.Async(save, func(_ struct{}, err error) tea.Cmd {
		if err != nil {
			f.last.Error = l.show(err.Error())
			return nil
		}
		l.tree = tree{on: true, chosen: true, branch: options.Branch, saved: options}
		l.host.Close(f)
		return nil
	}))
}
