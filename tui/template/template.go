// Package template is the dialog in which a template is written, beside what the agent would receive.
//
// The rules are the library's: it refuses a save, and the dialog shows the reason and goes to the place.
package template

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/preview"
	"battlelab/tui/widget/text"
)

// Options connects the dialog to the library and to whoever opened it.
type Options struct {
	Library *library.Library
	Paths   store.Paths
	// Show cleans and redacts text from outside before it is drawn.
	Show func(string) string
	// Saved is given the template as stored, once the dialog has closed. It may be nil.
	Saved func(library.Template) tea.Cmd
	// Outdated is called when the template turns out to have been changed or deleted elsewhere. It may be nil.
	Outdated func() tea.Cmd
	// Unsaved marks a draft that is kept nowhere else, so that leaving asks even before an edit.
	Unsaved bool
}

// The places in the form, in order.
const (
	atName = iota
	atDescription
	atTags
	atBody
	atFields
	atImages
	atSave
	places
)

// sheet is the dialog. It is a [pane.Dialog] and a [pane.Guard].
type sheet struct {
	options  Options
	host     pane.Host
	snapshot *library.Snapshot
	// opened is the template as the form first held it, with the revision that a save must still find.
	opened library.Template

	name, description, tags, body *editor.Editor
	fields                        *fieldList
	images                        *imageList
	entries                       [places]*form.Field
	form                          *form.Form
	// unfolded is the field whose own form has taken the place of the template's, or nil.
	unfolded *field

	// shown is the draft that the preview, undeclared and refusal are about.
	shown      library.Template
	undeclared []string
	// refusal is why the last save failed, or "".
	refusal string
	preview preview.Preview
	// narrow is set while there is no room for both the form and the preview, and previewing then says which is on screen.
	narrow, previewing bool
	zones              pane.Zones
}

// Edit reads the library and opens the dialog on a template. One whose ID is "" is new.
func Edit(host pane.Host, options Options, t library.Template) tea.Cmd {
	return host.Hold(pane.Async(options.Library.Load, func(snapshot *library.Snapshot, err error) tea.Cmd {
		if err != nil {
			host.Fail(err)
			return nil
		}
		s := &sheet{options: options, host: host}
		s.start(snapshot, t)
		host.Open(s)
		return nil
	}))
}

func (s *sheet) start(snapshot *library.Snapshot, t library.Template) {
	s.snapshot, s.opened, s.unfolded = snapshot, t, nil
	s.name = s.input(editor.Options{SingleLine: true, Placeholder: "What you will look for it by"}, t.Name)
	s.description = s.input(editor.Options{SingleLine: true, Placeholder: "optional"}, t.Description)
	s.tags = s.input(editor.Options{SingleLine: true, Placeholder: "optional, with spaces between"}, strings.Join(t.Tags, " "))
	s.body = s.input(editor.Options{Placeholder: "The message, with a {{slot}} for each field"}, t.Body)
	s.fields, s.images = newFieldList(s, t.Fields), newImageList(s, t.Images)
	s.entries = [places]*form.Field{
		atName:        {Label: "Name", Required: true, Input: s.name},
		atDescription: {Label: "Description", Input: s.description},
		atTags:        {Label: "Tags", Input: s.tags},
		atBody:        {Label: "Instructions", Required: true, Input: s.body},
		atFields:      {Label: "Fields", Input: s.fields},
		atImages:      {Label: "Images", Input: s.images},
		atSave:        {Input: form.NewButton("Save", s.save)},
	}
	s.form = form.New(s.entries[:]...)
	s.preview = preview.Preview{Heading: "What the agent receives", UpKey: previewUp.Key(), DownKey: previewDown.Key()}
	s.opened = s.draft()
	s.show(s.opened)
}

// input returns an editor that holds a stored text whole, but does not draw a secret that is in it.
func (s *sheet) input(options editor.Options, stored string) *editor.Editor {
	e := editor.New(options)
	e.ResetHiding(stored, s.options.Show(stored))
	return e
}

// line makes text from outside fit to be one line. It is redacted before it is cut, which could split a secret.
func (s *sheet) line(outside string) string { return text.OneLine(s.options.Show(outside)) }

// draft is the template as the form holds it now.
func (s *sheet) draft() library.Template {
	t := s.opened
	t.Name, t.Description, t.Body = s.name.Text(), s.description.Text(), s.body.Text()
	t.Tags = strings.FieldsFunc(s.tags.Text(), func(c rune) bool { return unicode.IsSpace(c) || c == ',' || c == '#' })
	t.Fields, t.Images = s.fields.values(), slices.Clone(s.images.all)
	return t
}

func same(a, b library.Template) bool {
	return a.Name == b.Name && a.Description == b.Description && a.Body == b.Body &&
		slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Fields, b.Fields) && slices.Equal(a.Images, b.Images)
}

// refresh brings all that is derived from the draft up to date, if the draft has changed.
func (s *sheet) refresh() {
	if draft := s.draft(); !same(draft, s.shown) {
		s.show(draft)
	}
}

func (s *sheet) show(draft library.Template) {
	s.shown, s.undeclared, s.refusal = draft, draft.Undeclared(), ""
	s.preview.Set(s.options.Show(s.snapshot.Draft(draft).Text))
	for _, f := range s.fields.all {
		f.adapt()
	}
}

func (s *sheet) changed() bool {
	return s.options.Unsaved || !same(s.draft(), s.opened) || !s.images.path.Empty()
}

// Leave implements [pane.Guard].
func (s *sheet) Leave(then func() tea.Cmd) tea.Cmd {
	leave := func() tea.Cmd {
		s.host.Close(s)
		return then()
	}
	if !s.changed() {
		return leave()
	}
	dialog.Discard(s.host, "this template", leave)
	return nil
}

func (s *sheet) Title() string {
	title := "Edit template"
	if s.opened.ID == "" {
		title = "New template"
	}
	if s.changed() {
		title += " (unsaved)"
	}
	return title
}

func (s *sheet) Size() (width, height int) { return 170, 60 }
