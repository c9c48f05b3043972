package picker

import (
	"cmp"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/variables"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/preview"
)

var (
	send       = keys.Declare("picker.send", "Send the message, or go to a field that it still needs", "enter").Hint("send")
	insert     = keys.Declare("picker.insert", "Put the message in the composer instead", "ctrl+o").Hint("to composer")
	define     = keys.Declare("picker.define", "Create or set the variable that the template lacks", "ctrl+n")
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
	slots    []slot
	form     *form.Form
	split    split

	// values is what message and the slots' problems were assembled from.
	values  map[string]string
	message library.Message
	// results is by session id, and underway counts the sends that have not ended.
	results  map[string]result
	underway int
	// statusAt is the row that the status was last drawn on.
	statusAt int
	// guardedUntil is when Enter starts to count, unless other input comes first.
	guardedUntil time.Time
}

func newFilling(p *picker, t library.Template) *filling {
	f := &filling{picker: p, template: t, title: p.line(t.Name), slots: make([]slot, len(t.Fields)), results: map[string]result{}}
	f.split.preview = preview.Preview{Heading: "What will be sent", UpKey: scrollUp.Key(), DownKey: scrollDown.Key()}
	var fields []*form.Field
	for i := range f.slots {
		fields = append(fields, &f.slots[i].Field)
	}
	f.form = form.New(fields...)
	f.refill()
	f.form.Focus(max(slices.IndexFunc(fields, func(field *form.Field) bool { return field.Input != nil }), 0))
	return f
}

// refill starts each slot that has no input afresh from the library.
func (f *filling) refill() {
	for i, field := range f.template.Fields {
		if f.slots[i].Input == nil {
			f.slots[i] = f.picker.newSlot(field)
		}
	}
	f.values = nil
	f.assemble()
}

func (f *filling) guard() { f.guardedUntil = f.picker.Now().Add(doublePress) }

// assemble brings the message, the preview and the problems up to date with the inputs.
func (f *filling) assemble() {
	values := map[string]string{}
	for _, s := range f.slots {
		if s.Input != nil {
			values[s.field.Name] = s.input.Value()
		}
	}
	if f.values != nil && maps.Equal(values, f.values) {
		return
	}
	message, problems := f.picker.snapshot.Preview(f.template, values)
	f.values, f.message = values, message
	f.split.preview.Set(f.picker.Show(message.Text))
	faults := map[string]*library.FieldError{}
	for _, problem := range problems {
		faults[problem.Name] = problem
	}
	for i, field := range f.template.Fields {
		f.picker.explain(&f.slots[i], faults[field.Name])
	}
}

// touched follows any input other than Enter.
func (f *filling) touched() {
	f.guardedUntil = time.Time{}
	f.assemble()
}

func (f *filling) Bindings() []keys.Binding {
	if f.underway > 0 {
		busy := keys.When(true, "Still sending; wait for it to end")
		return []keys.Binding{send.Do(f.send).Unless(busy), insert.Call(f.insert).Unless(busy), dialog.Dismiss.Call(f.back).Unless(busy)}
	}
	others := append(f.form.Bindings(),
		scrollUp.Call(func() { f.split.preview.Turn(-1) }),
		scrollDown.Call(func() { f.split.preview.Turn(1) }),
	)
	for i, b := range others {
		others[i] = b.Do(func() tea.Cmd {
			defer f.touched()
			return b.Run(f.picker.host.Notify)
		}).Hinted(b.Footer())
	}
	return slices.Concat(f.remedies(), []keys.Binding{f.enter()}, f.deliveries(), []keys.Binding{dialog.Dismiss.Call(f.back).Hinted("back")}, others)
}

// remedies offers the form for a variable that is lacking: the focused field's, or else the next.
func (f *filling) remedies() []keys.Binding {
	p := f.picker
	for step := range f.slots {
		if s := &f.slots[(f.form.Focused()+step)%len(f.slots)]; s.remedy != "" {
			options := variables.Options{Library: p.Library, Show: p.Show, Changed: p.Changed}
			open := func() { variables.Define(p.host, options, p.snapshot, s.field, p.reloaded) }
			return []keys.Binding{define.Call(open).Hinted(s.remedy + " " + s.field.Name)}
		}
	}
	return nil
}

func (f *filling) enter() keys.Binding {
	if next := f.nextToMend(); next >= 0 {
		return send.Do(f.unlessGuarded(func() tea.Cmd { f.form.Focus(next); return nil })).Hinted("continue")
	}
	if f.picker.Only != nil {
		return send.Do(f.unlessGuarded(f.act)).Unless(f.whyNotAct).Hinted("use")
	}
	return send.Do(f.unlessGuarded(f.send)).Unless(f.whyNotSend)
}

func (f *filling) unlessGuarded(run func() tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		if f.picker.Now().Before(f.guardedUntil) {
			f.guard() // The key may be held down.
			return nil
		}
		return run()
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
		if s.Input == nil && s.problem != "" {
			return s.problem
		}
		first = cmp.Or(first, s.problem)
	}
	if first == "" && f.message.Text == "" {
		return "The message is empty; fill in a field"
	}
	return first
}

const noSession = "No session is open; open one first"

func (f *filling) whyNotSend() string {
	switch {
	case len(f.picker.Targets) == 0:
		return noSession
	case len(f.picker.marked) == 0:
		return "No session is marked; " + chooseTargets.Key() + " chooses"
	case len(f.owed()) == 0:
		return "Every marked session has it already"
	}
	return f.problem()
}

func (f *filling) whyNotInsert() string {
	switch {
	case f.message.HasSecrets():
		return "A template with a secret can be sent but not inserted, as a draft would keep the secret"
	case f.picker.Insert == nil:
		return "There is no composer here; open a session first"
	}
	return f.problem()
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
	mouse, isMouse := msg.(tea.MouseMsg)
	switch {
	case f.underway > 0:
		return nil
	case pane.Clicked(msg) && mouse.Mouse().Y >= f.statusAt && len(f.picker.Targets) > 0:
		f.chooseTargets()
		return nil
	case isMouse && f.split.takes(mouse, 0):
		return nil
	}
	switch msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg:
		defer f.touched()
	}
	return f.form.Update(msg)
}

func (f *filling) View(width, height int) pane.Frame {
	status := append(f.drawResults(width, max(height/3, 1)), f.status(width)...)
	frame := f.split.view(f.form.Height, f.form.View, width, height-len(status)-1)
	frame.Add("")
	f.statusAt = len(frame.Lines)
	frame.Add(status...)
	return frame.Focused(f.underway == 0)
}
