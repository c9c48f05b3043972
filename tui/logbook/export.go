package logbook

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session/export"
	"battlelab/store"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/text"
)

// exporter asks where a conversation should go.
type exporter struct {
	*editor.Editor
	page *Logbook
	id   string
}

func (l *Logbook) askToExport(r row) tea.Cmd {
	e := &exporter{editor.New(editor.Options{SingleLine: true, Limit: 4096}), l, r.ID}
	e.Reset("session-" + r.ID + ".md")
	l.host.Open(e)
	return nil
}

func (e *exporter) Title() string { return "Export to a file" }

func (e *exporter) Size() (width, height int) { return 70, 5 }

func (e *exporter) View(width, _ int) pane.Frame {
	frame := e.Editor.View(width, 1)
	frame.Add("")
	frame.Add(text.Wrap("JSON if the name ends in .json, and otherwise Markdown. A relative path starts at "+e.page.showPath(e.page.Dir)+".", width, theme.Dim)...)
	return frame
}

func (e *exporter) Bindings() []keys.Binding {
	return []keys.Binding{
		dialog.Accept.Do(func() tea.Cmd { return e.write(store.CreateFile) }).Hinted("export").Unless(keys.When(e.name() == "", "Give the file a name")),
		dialog.Dismiss.Call(func() { e.page.host.Close(e) }),
	}
}

func (e *exporter) name() string { return strings.TrimSpace(e.Text()) }

func (e *exporter) write(put func(path string, content []byte) error) tea.Cmd {
	l := e.page
	path := l.Sessions.Paths.Expand(e.name(), l.Dir)
	work := func() (struct{}, error) {
		content, err := e.render(path)
		if err == nil {
			err = put(path, content)
		}
		return struct{}{}, err
	}
	return l.host.Hold(pane.Async(work, func(_ struct{}, err error) tea.Cmd {
		switch {
		case errors.Is(err, fs.ErrExist):
			dialog.Ask(l.host, "Replace the file?", l.showPath(path)+" exists already.", dialog.Answer{Label: "Choose another name"},
				dialog.Answer{Label: "Replace it", Do: func() tea.Cmd { return e.write(store.WriteFile) }})
		case err != nil:
			l.host.Fail(err)
		default:
			l.host.Close(e)
			l.host.Notify("Exported to " + l.showPath(path) + ".")
		}
		return nil
	}))
}

func (e *exporter) render(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file; give a file's name", path)
	}
	status, entries, err := e.page.Sessions.Read(e.id)
	if err != nil {
		return nil, err
	}
	format := export.Markdown
	if strings.EqualFold(filepath.Ext(path), ".json") {
		format = export.JSON
	}
	var content bytes.Buffer
	err = format(&content, status, entries)
	return content.Bytes(), err
}
