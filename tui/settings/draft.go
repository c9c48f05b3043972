package settings

import (
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/redact"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

// draft is a dialog of fields that guards what has not been saved.
type draft struct {
	*roster
	title, what string
	form        *form.Form
	// fields lists those that apply to what has been chosen.
	fields  func() []*form.Field
	changed func() bool
	submit  func() tea.Cmd
	// closed, if set, is called when the dialog goes.
	closed func()
	// failure is why the last save did not happen.
	failure string
}

func (r *roster) newDraft(title, what string) *draft {
	return &draft{roster: r, title: title, what: what, form: form.New()}
}

func (d *draft) Title() string { return d.title }

func (d *draft) Size() (width, height int) { return 92, 32 }

func (d *draft) current() *form.Form {
	d.form.SetFields(d.fields()...)
	return d.form
}

// Leave implements [pane.Guard].
func (d *draft) Leave(then func() tea.Cmd) tea.Cmd {
	if !d.changed() {
		return then()
	}
	dialog.Discard(d.host, d.what, then)
	return nil
}

func (d *draft) close() tea.Cmd {
	if d.closed != nil {
		d.closed()
	}
	d.host.Close(d)
	return nil
}

func (d *draft) Bindings() []keys.Binding {
	fields := d.current()
	bindings := []keys.Binding{save.Do(func() tea.Cmd {
		d.failure = ""
		for _, field := range d.fields() {
			field.Error = ""
		}
		return d.submit()
	}), dialog.Dismiss.Do(func() tea.Cmd { return d.Leave(d.close) })}
	if focused := d.fields()[fields.Focused()]; focused.Rows > 1 {
		if input, ok := focused.Input.(*editor.Editor); ok {
			bindings = append(bindings, external.Do(func() tea.Cmd { return editor.External(d.host, input) }))
		}
	}
	return append(bindings, fields.Bindings()...)
}

func (d *draft) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); !mouse {
		d.fields()[d.current().Focused()].Error = ""
	}
	return d.current().Update(msg)
}

func (d *draft) View(width, height int) pane.Frame {
	var below []string
	if d.failure != "" {
		below = text.FirstOf(text.Wrap(theme.Failed+" "+d.failure, width, theme.Bad), height/3, width)
	}
	frame := d.current().View(width, height-len(below))
	frame.Add(below...)
	return frame
}

// refuses shows a problem, if there is one, under its field.
func (d *draft) refuses(field *form.Field, problem error) bool {
	if problem != nil {
		field.Error = d.show(problem.Error())
		d.current().Focus(slices.Index(d.fields(), field))
	}
	return problem != nil
}

// What keeps a save from going ahead.
var (
	errChanged = errors.New("it has changed")
	errTaken   = errors.New("that name is taken; choose another")
)

// store runs write, which must give errChanged rather than undo an edit made to the files, unless it is forced.
func (d *draft) store(name textField, write func(force bool) error, force bool) tea.Cmd {
	return d.host.Hold(pane.Async(func() (struct{}, error) { return struct{}{}, write(force) }, func(_ struct{}, err error) tea.Cmd {
		switch {
		case errors.Is(err, errTaken):
			d.refuses(name.Field, err)
		case errors.Is(err, errChanged):
			dialog.Ask(d.host, "Changed meanwhile", d.line(name.value())+" was changed or deleted on disk after you opened it. Saving replaces that with what you see here.",
				dialog.Answer{Label: "Keep editing"},
				dialog.Answer{Label: "Drop my changes", Do: func() tea.Cmd { return tea.Batch(d.close(), d.Enter()) }},
				dialog.Answer{Label: "Save mine over it", Do: func() tea.Cmd { return d.store(name, write, true) }})
		case err != nil:
			d.failure = d.show(err.Error())
		default:
			d.host.Notify("Saved " + d.line(name.value()) + ". It applies from the next launch.")
			return tea.Batch(d.close(), d.read(name.value(), nil))
		}
		return nil
	}))
}

// textField keeps known secrets in a stored text off the screen.
type textField struct {
	*form.Field
	editor *editor.Editor
	// stored is the text as it was given, and opened as the editor first had it.
	stored, opened string
}

func (r *roster) newText(label, note, stored string, options editor.Options) textField {
	input := editor.New(options)
	input.ResetHiding(stored, r.show(stored))
	return textField{&form.Field{Label: label, Note: note, Input: input}, input, stored, input.Text()}
}

func (r *roster) newLine(label, stored string) textField {
	return r.newText(label, "", stored, editor.Options{SingleLine: true})
}

func (f textField) edited() bool { return f.editor.Text() != f.opened }

// text is exactly the stored one until it is edited.
func (f textField) text() string {
	if f.edited() {
		return f.editor.Text()
	}
	return f.stored
}

// value is the text without the spaces that were typed around it.
func (f textField) value() string {
	if f.edited() {
		return strings.TrimSpace(f.editor.Text())
	}
	return f.stored
}

// exposed refuses a newly typed text that should not lie in a plain file. lead is what comes before it there.
func (r *roster) exposed(lead string, f textField) error {
	if f.edited() && (r.sessions.Redactor.Mask(f.text()) != f.text() || redact.HoldsCredential(lead+f.text())) {
		return errors.New("this looks like a credential, and the file is plain text; store it as a secret in Library > Variables, and give it as a variable that names that secret")
	}
	return nil
}

// nameField is for a new loadout or kit. One that is stored keeps its name, which sessions and lessons refer to.
func (r *roster) nameField(from string, isCopy bool) (name textField, fields []*form.Field) {
	if isCopy && from != "" {
		from += "-copy"
	}
	name = r.newLine("Name", from)
	if name.Required = true; isCopy {
		fields = append(fields, name.Field)
	}
	return name, fields
}

func titleOf(noun, from string, isCopy bool) string {
	if isCopy {
		return "New " + noun
	}
	return "Edit " + noun + theme.Dot + from
}
