package picker

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

var (
	send       = keys.Declare("picker.send", "Send the message, or go to a field that it still needs", "enter").Hint("send")
	insert     = keys.Declare("picker.insert", "Put the message in the composer instead", "ctrl+o").Hint("to composer")
	scrollUp   = keys.Declare("picker.scroll_up", "Scroll the preview up", "pgup")
	scrollDown = keys.Declare("picker.scroll_down", "Scroll the preview down", "pgdown")
)

// doublePress is how soon after the Enter that selects a template another one is taken for a slip.
const doublePress = 300 * time.Millisecond

// filling is the stage where a template's fields get their values.
type filling struct {
	picker   *picker
	template library.Template
	title    string
	slots    []*slot
	form     *form.Form
	split    split

	// values is what message and the slots' problems were assembled from.
	values  map[string]string
	message library.Message
	// failure is why the last send failed, until the next input.
	failure string
	// guardedUntil is when Enter starts to count, unless other input comes first.
	guardedUntil time.Time
}

func newFilling(p *picker, t library.Template) *filling {
	f := &filling{picker: p, template: t, title: p.line(t.Name)}
	f.split.preview = preview{heading: "What will be sent", upKey: scrollUp.Key(), downKey: scrollDown.Key()}
	var fields []*form.Field
	for _, field := range t.Fields {
		s := p.newSlot(field)
		f.slots, fields = append(f.slots, s), append(fields, &s.Field)
	}
	f.form = form.New(fields...)
	f.assemble()
	return f
}

func (f *filling) guard() { f.guardedUntil = f.picker.Now().Add(doublePress) }

// assemble brings the message, the preview and the problems up to date with the inputs.
func (f *filling) assemble() {
	values := map[string]string{}
	for _, s := range f.slots {
		if s.value != nil {
			values[s.name] = s.value()
		}
	}
	if f.values != nil && maps.Equal(values, f.values) {
		return
	}
	message, problems := f.picker.snapshot.Preview(f.template, values)
	f.values, f.message = values, message
	f.split.preview.set(f.picker.Show(message.Text))
	for _, s := range f.slots {
		s.problem, s.Error = "", ""
		i := slices.IndexFunc(problems, func(problem *library.FieldError) bool { return problem.Name == s.name })
		switch {
		case i < 0:
		case errors.Is(problems[i], library.ErrRequired):
			s.problem = s.Label + " needs a value"
		default:
			s.problem, s.Error = f.picker.line(problems[i].Error()), f.picker.line("This field "+problems[i].Err.Error())
		}
	}
}

// touched follows any input other than Enter.
func (f *filling) touched() {
	f.guardedUntil, f.failure = time.Time{}, ""
	f.assemble()
}

func (f *filling) Bindings() []keys.Binding {
	others := append(f.form.Bindings(),
		scrollUp.Call(func() { f.split.preview.turn(-1) }),
		scrollDown.Call(func() { f.split.preview.turn(1) }),
	)
	for i, b := range others {
		others[i] = b.Do(func() tea.Cmd {
			defer f.touched()
			return b.Run(f.picker.host.Notify)
		}).Hinted(b.Footer())
	}
	return append([]keys.Binding{
		f.enter(),
		insert.Call(f.insert).Unless(f.whyNotInsert),
		dialog.Dismiss.Call(f.back).Hinted("back"),
	}, others...)
}

func (f *filling) enter() keys.Binding {
	if next := f.nextToMend(); next >= 0 {
		return send.Call(f.unlessGuarded(func() { f.form.Focus(next) })).Hinted("continue")
	}
	return send.Call(f.unlessGuarded(f.send)).Unless(f.whyNotSend)
}

func (f *filling) unlessGuarded(run func()) func() {
	return func() {
		if f.picker.Now().Before(f.guardedUntil) {
			f.guard() // The key may be held down.
			return
		}
		run()
	}
}

// nextToMend is the next field after the focused one, going round, with a problem that typing can mend; or -1.
func (f *filling) nextToMend() int {
	for step := 1; step < len(f.slots); step++ {
		if i := (f.form.Focused() + step) % len(f.slots); f.slots[i].problem != "" && f.slots[i].Input != nil {
			return i
		}
	}
	return -1
}

// problem is the first reason that the message is not complete. One that no typing mends comes before the rest.
func (f *filling) problem() string {
	var first string
	for _, s := range f.slots {
		if s.Input == nil {
			return s.problem
		}
		first = cmp.Or(first, s.problem)
	}
	if first == "" && f.message.Text == "" {
		return "The message is empty; fill in a field"
	}
	return first
}

func (f *filling) whyNotSend() string {
	if f.picker.Send == nil {
		return "No session is open; open one first"
	}
	return f.problem()
}

func (f *filling) whyNotInsert() string {
	if f.picker.Insert == nil {
		return "There is no composer here; open a session first"
	}
	return f.problem()
}

func (f *filling) send() {
	if err := f.picker.Send(f.message); err != nil {
		f.failure = f.picker.line(err.Error())
		return
	}
	f.picker.close()
}

func (f *filling) insert() {
	f.picker.close()
	f.picker.Insert(f.message)
}

func (f *filling) back() {
	f.touched()
	f.picker.filling = nil
}

func (f *filling) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok && f.split.takes(mouse, 0) {
		return nil
	}
	switch msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg:
		defer f.touched()
	}
	return f.form.Update(msg)
}

func (f *filling) View(width, height int) pane.Frame {
	status := f.status(width)
	frame := f.split.view(f.form.Height, f.form.View, width, height-len(status)-1)
	frame.Add("")
	frame.Add(status...)
	return frame
}

// status says where the message will go, or why it will not.
func (f *filling) status(width int) []string {
	const mostRows = 3
	target := "Send"
	if session := text.Cut(f.picker.line(f.picker.Session), width/2); session != "" {
		target += " to " + session
	}
	status, style := theme.Prompt+" "+target, theme.Bold+theme.Accent
	switch reason := f.whyNotSend(); {
	case reason != "":
		status, style = theme.Waiting+" "+target+theme.Dot+reason, theme.Dim
	case f.failure != "":
		status, style = theme.Failed+" Not sent: "+f.failure, theme.Bad
	case len(f.message.Images) > 0:
		status += ", with " + text.Count(len(f.message.Images), "image")
	}
	lines := text.Wrap(status, width, style)
	return lines[:min(len(lines), mostRows)]
}
