// Package picker is the dialog that finds a template, has its fields filled in, and sends it.
//
// It reads the library once, when it opens, and keeps those values. Two stages take turns in
// it: the search, and the filling in of one template.
package picker

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Options connects a picker to the library and to a session.
type Options struct {
	Library *library.Library
	// Session is the title of the session that Send sends to.
	Session string
	// Show cleans and redacts text from outside before it is drawn.
	Show func(string) string
	// Send must not block. After an error the picker shows it and stays open. Nil means that there is no session.
	Send func(library.Message) error
	// Insert puts the message in the composer. Nil means that there is none.
	Insert func(library.Message)
	// Now is the clock; nil means [time.Now].
	Now func() time.Time
}

type picker struct {
	Options
	host pane.Host
	// snapshot is nil until the library has been read.
	snapshot *library.Snapshot
	search   *search
	// filling is nil during the search.
	filling *filling
	// begun keeps what was typed for each template, so that going back loses nothing.
	begun map[string]*filling
	// early is the input that waits for the library.
	early  []tea.Msg
	closed bool
}

// Open shows the picker at once, and returns the command that reads the library.
func Open(host pane.Host, options Options) tea.Cmd {
	if options.Now == nil {
		options.Now = time.Now
	}
	p := &picker{Options: options, host: host, begun: map[string]*filling{}}
	p.search = newSearch(p)
	host.Open(p)
	return pane.Async(options.Library.Load, p.loaded)
}

func (p *picker) loaded(snapshot *library.Snapshot, err error) tea.Cmd {
	if err != nil {
		snapshot = &library.Snapshot{}
	}
	p.snapshot = snapshot
	p.search.start(err)
	var cmds []tea.Cmd
	for _, msg := range p.early {
		if !p.closed {
			cmds = append(cmds, pane.Dispatch(p.host, p, msg))
		}
	}
	p.early = nil
	return tea.Batch(cmds...)
}

func (p *picker) close() {
	p.closed = true
	p.host.Close(p)
}

func (p *picker) fillIn(t library.Template) *filling {
	if p.begun[t.ID] == nil {
		p.begun[t.ID] = newFilling(p, t)
	}
	p.filling = p.begun[t.ID]
	return p.filling
}

// line makes text from outside fit to be one line. It is redacted before it is cut, which could split a secret.
func (p *picker) line(outside string) string { return text.OneLine(p.Show(outside)) }

func (p *picker) stage() pane.Pane {
	if p.filling != nil {
		return p.filling
	}
	return p.search
}

func (p *picker) Title() string {
	if p.filling != nil {
		return p.filling.title
	}
	return "Templates"
}

func (p *picker) Size() (width, height int) { return 120, 30 }

func (p *picker) Bindings() []keys.Binding {
	if p.snapshot == nil {
		return []keys.Binding{dialog.Dismiss.Call(p.close)}
	}
	return p.stage().Bindings()
}

func (p *picker) Update(msg tea.Msg) tea.Cmd {
	if p.snapshot != nil {
		return p.stage().Update(msg)
	}
	// Typing shows at once, up to the first key whose meaning depends on what the library holds.
	switch msg := msg.(type) {
	case tea.MouseMsg:
		return nil
	case tea.KeyPressMsg:
		if msg.Text != "" && len(p.early) == 0 {
			return p.search.Update(msg)
		}
	}
	p.early = append(p.early, msg)
	return nil
}

func (p *picker) View(width, height int) pane.Frame {
	frame := p.stage().View(width, height)
	frame.Lines = frame.Lines[:max(min(len(frame.Lines), height), 0)]
	for i, line := range frame.Lines {
		frame.Lines[i] = text.Cut(line, width)
	}
	if frame.Cursor != nil && frame.Cursor.Y >= len(frame.Lines) {
		frame.Cursor = nil
	}
	return frame
}
