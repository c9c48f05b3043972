// Package sent is the sent history: every message, to restore or to save as a template.
package sent

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/registry"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	restore = keys.Declare("history.restore", "Restore the message to the composer", "enter").Hint("restore")
	save    = keys.Declare("history.save", "Save the message as a template", "ctrl+s").Hint("save as template")
)

const (
	listY       = 2
	previewRows = 7
)

// Options says where a chosen message goes.
type Options struct {
	Sessions *session.Manager
	// Restore is nil where there is no composer.
	Restore        func(session.Message)
	SaveAsTemplate func(session.Message) tea.Cmd
}

type history struct {
	Options
	host  pane.Host
	query editor.Query
	all   []row
	shown []row
	list  list.List
}

type row struct {
	registry.Sent
	folded string
}

// Open shows the history.
func Open(host pane.Host, options Options) tea.Cmd {
	read := func() ([]row, error) {
		messages, err := options.Sessions.History(registry.SentKept)
		rows := make([]row, len(messages))
		for i, message := range messages {
			rows[i] = row{message, strings.ToLower(message.Text)}
		}
		return rows, err
	}
	return host.Hold(pane.Async(read, func(all []row, err error) tea.Cmd {
		if err != nil {
			host.Fail(err)
		}
		h := &history{Options: options, host: host, all: all}
		h.query = editor.NewQuery("Type to search", h.search)
		h.search()
		host.Open(h)
		return nil
	}))
}

func (h *history) search() {
	query := strings.ToLower(h.query.Text())
	h.shown = h.shown[:0]
	for _, r := range h.all {
		if strings.Contains(r.folded, query) {
			h.shown = append(h.shown, r)
		}
	}
	h.list.Reset(len(h.shown))
}

func (h *history) Title() string { return "Sent history" }

func (h *history) Size() (width, height int) { return 100, 24 }

func (h *history) Bindings() []keys.Binding {
	take := func() session.Message {
		h.host.Close(h)
		r := h.shown[h.list.Selected()]
		return session.Message{Text: r.Text, Images: r.Images, Command: r.Command}
	}
	none := keys.When(len(h.shown) == 0, "No message is selected")
	noComposer := none
	if h.Restore == nil {
		noComposer = keys.When(true, "Open a session to restore the message to")
	}
	return append(h.list.Bindings(),
		restore.Call(func() { h.Restore(take()) }).Unless(noComposer),
		save.Do(func() tea.Cmd { return h.SaveAsTemplate(take()) }).Unless(none),
		dialog.Dismiss.Call(func() { h.host.Close(h) }),
	)
}

func (h *history) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		h.list.Mouse(msg, listY)
		return nil
	}
	return h.query.Update(msg)
}

func (h *history) View(width, height int) pane.Frame {
	frame := h.query.Head(width)
	if len(h.shown) == 0 {
		frame.Add(theme.Dim.Render("No message. All that you send, from any window, is listed here."))
		return frame.Sized(height)
	}
	preview := min(previewRows, height/3)
	frame.Add(h.list.View(width, height-listY-preview-1, h.row)...)
	frame = frame.Sized(height - preview - 1)
	r := h.shown[h.list.Selected()]
	frame.Add(text.Rule(theme.Dim.Render("to "+text.OneLine(redact.Clean(cmp.Or(r.Title, "a new session")))), "", width, theme.Dim))
	frame.Add(text.Wrap(redact.Clean(r.Text[:min(len(r.Text), 4*width*preview)]), width, theme.Plain)...)
	return frame.Sized(height)
}

func (h *history) row(i, width int, _ bool) string {
	r := h.shown[i]
	images := ""
	if len(r.Images) > 0 {
		images = theme.Dim.Render(text.Count(len(r.Images), "image"))
	}
	return text.Spread(theme.Dim.Render(r.At.Local().Format("Jan _2 15:04"))+"  "+redact.Clean(text.OneLine(r.Text)), images, width)
}
