package changes

import (
	"cmp"
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/diff"
	"battlelab/tui/widget/text"
)

var (
	nextFile     = keys.Declare("diff.next_file", "Show the next file's diff", "right", "n").Hint("next file")
	previousFile = keys.Declare("diff.previous_file", "Show the previous file's diff", "left", "p").Hint("previous")
)

// reader is the dialog that shows one file's diff at a time.
type reader struct {
	host       pane.Host
	sessions   *session.Manager
	dir, title string
	files      []worktree.File

	shown int
	// patch is nil while it is being read.
	patch   *diff.Patch
	failure error
	scroll  tab.Scroll
	// rows is the patch as fitted to width.
	rows  diff.Rows
	width int
}

// Open shows the diffs of the checkout that a directory is in. title must be safe to draw.
func Open(host pane.Host, sessions *session.Manager, dir, title string) tea.Cmd {
	list := func() ([]worktree.File, error) { return worktree.Changes(context.Background(), sessions, dir) }
	return pane.Fetch(host, list, func(files []worktree.File) tea.Cmd {
		if len(files) == 0 {
			host.Notify("No file has changed.")
			return nil
		}
		r := &reader{host: host, sessions: sessions, dir: dir, title: title, files: files}
		host.Open(r)
		return r.show(0)
	})
}

func (r *reader) show(i int) tea.Cmd {
	r.shown, r.patch, r.failure, r.scroll, r.width = i, nil, nil, tab.Scroll{}, 0
	return pane.Async(func() (diff.Patch, error) {
		sides, err := worktree.Patch(context.Background(), r.sessions, r.dir, r.files[i])
		return diff.Compare(sides), err
	}, func(patch diff.Patch, err error) tea.Cmd {
		if r.shown == i {
			r.patch, r.failure, r.width = &patch, err, 0
		}
		return nil
	})
}

func (r *reader) Title() string { return r.title }

func (r *reader) Size() (width, height int) { return 160, 200 }

func (r *reader) Bindings() []keys.Binding {
	by := func(n int) func() tea.Cmd { return func() tea.Cmd { return r.show(r.shown + n) } }
	return append([]keys.Binding{
		dialog.Dismiss.Call(func() { r.host.Close(r) }),
		nextFile.Do(by(1)).Unless(keys.When(r.shown == len(r.files)-1, "This is the last file")),
		previousFile.Do(by(-1)).Unless(keys.When(r.shown == 0, "This is the first file")),
	}, r.scroll.Bindings()...)
}

func (r *reader) Update(msg tea.Msg) tea.Cmd {
	r.scroll.Wheel(msg)
	return nil
}

func (r *reader) View(width, height int) pane.Frame {
	notes := r.notes(width)
	var window []string
	if r.patch != nil && r.patch.Text != "" {
		if r.width != width {
			r.rows, r.width = r.patch.Fit(width), width
		}
		if from, to := r.scroll.Range(r.rows.Len(), height-2-len(notes)); from < to {
			window = r.rows.Slice(from, to)
		}
	}
	place := fmt.Sprintf("file %d of %d", r.shown+1, len(r.files))
	if !r.scroll.AtEnd() {
		place += theme.Dot + "more below"
	}
	frame := pane.Frame{Lines: []string{row(r.files[r.shown], width), text.Rule("", theme.Dim.Render(place), width, theme.Dim)}}
	frame.Add(append(notes, window...)...)
	return frame.Sized(height)
}

// notes says what the lines of a diff do not.
func (r *reader) notes(width int) (lines []string) {
	file := r.files[r.shown]
	switch {
	case r.patch == nil:
		return nil
	case r.failure != nil:
		return text.Wrap(theme.Failed+" "+r.failure.Error(), width, theme.Bad)
	case file.From != "":
		lines = text.Wrap("Renamed from "+text.OneLine(file.From), width, theme.Dim)
	}
	if r.patch.Text == "" || file.Note != "" {
		lines = append(lines, text.Wrap(cmp.Or(file.Note, "No line differs."), width, theme.Dim)...)
	}
	return lines
}
