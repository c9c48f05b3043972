// Package picker is the dialog that finds a template, has its fields filled in, and sends it.
//
// It reads the library when it opens, and keeps those values. Two stages take turns in it: the
// search, and the filling in of one template, which may then go to several sessions.
package picker

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Options connects a picker to the library and to the sessions.
type Options struct {
	Library *library.Library
	// Show cleans and redacts text from outside before it is drawn.
	Show func(string) string
	// Changed is called after a variable is saved from the picker, and must not block. It may be nil.
	Changed func()
	// Targets is every session that can take a message, best first.
	Targets []Target
	// Session is the id of the target that is marked at first, or "".
	Session string
	// Template is the id of the template to open on, or "".
	Template string
	// Send blocks until a session has the message. It runs off the event loop, for several sessions at once.
	Send func(sessionID string, message library.Message) error
	// Insert puts the message in the composer. Nil means that there is none.
	Insert func(library.Message)
	// Only, if set, is all that can be done with the message. Targets, Session, Send and Insert are then left out.
	Only *Action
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
	// marked is the sessions that Send sends to.
	marked []Target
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
	p.mark(func(id string) bool { return id == options.Session })
	host.Open(p)
	return pane.Async(options.Library.Load, p.loaded)
}

func (p *picker) loaded(snapshot *library.Snapshot, err error) tea.Cmd {
	if err != nil {
		snapshot = &library.Snapshot{}
	}
	p.snapshot = snapshot
	p.search.start(err)
	if p.Template != "" && err == nil {
		p.openOn(p.Template)
	}
	cmds := []tea.Cmd{func() tea.Msg {
		snapshot.PrepareSearch()
		return nil
	}}
	for _, msg := range p.early {
		if !p.closed {
			cmds = append(cmds, pane.Dispatch(p.host, p, msg))
		}
	}
	p.early = nil
	return tea.Batch(cmds...)
}

func (p *picker) openOn(id string) {
	i := slices.IndexFunc(p.search.matches, func(t library.Template) bool { return t.ID == id })
	if i < 0 {
		p.host.Notify("That template is no longer in the library.")
		return
	}
	p.search.list.Select(i)
	p.search.open().guard()
}

func (p *picker) mark(wanted func(id string) bool) {
	p.marked = slices.DeleteFunc(slices.Clone(p.Targets), func(t Target) bool { return !wanted(t.ID) })
}

// reloaded takes the library as it is after a variable was saved. Fields that have a value keep it.
func (p *picker) reloaded(snapshot *library.Snapshot) {
	p.snapshot = snapshot
	for _, f := range p.begun {
		f.refill()
	}
}

// Leave implements [pane.Guard].
func (p *picker) Leave(then func() tea.Cmd) tea.Cmd {
	leave := func() tea.Cmd {
		p.close()
		return then()
	}
	if p.filling == nil || p.filling.underway == 0 {
		return leave()
	}
	dialog.Ask(p.host, "Still sending", "If you leave now and the send fails, the values that you typed are lost.",
		dialog.Answer{Label: "Wait"}, dialog.Answer{Label: "Leave", Do: leave})
	return nil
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
		if msg.Text != "" && len(p.early) == 0 && p.Template == "" {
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
