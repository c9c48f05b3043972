package library

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"battlelab/store/transcript"
)

const templatesVersion = 3

// The limits on templates. Those on text count characters.
const (
	MaxTemplates = 200
	MaxName      = 120
	MaxTags      = 8
	MaxFields    = 12
	MaxImages    = 8
	// MaxText bounds a template's body, and a value given for a field.
	MaxText = 100_000
)

// Template is a saved message.
type Template struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	// Body is the text, with a {{name}} slot wherever a field's value goes.
	Body   string             `json:"body"`
	Fields []Field            `json:"fields"`
	Images []transcript.Image `json:"images"`
	Stamps
	UsedCount int `json:"used_count"`
	// LastUsedAt is nil until the template is first sent.
	LastUsedAt *Time `json:"last_used_at"`
}

// HasSecrets reports whether a field is a secret, whether stored or typed once.
func (t Template) HasSecrets() bool {
	return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Kind == KindSecret })
}

func (t Template) clone() Template {
	t.Tags, t.Fields, t.Images = slices.Clone(t.Tags), slices.Clone(t.Fields), slices.Clone(t.Images)
	return t
}

func indexOfTemplate(templates []Template, id string) int {
	return slices.IndexFunc(templates, func(t Template) bool { return t.ID == id })
}

// Field declares a slot.
type Field struct {
	Name     string `json:"name"`
	Label    string `json:"label"`
	Default  string `json:"default"`
	Required bool   `json:"required"`
	Source   Source `json:"source"`
	Kind     Kind   `json:"kind"`
}

// Source is where a field's value starts from.
type Source string

// The sources: the field's own default, or the global variable of the field's name.
const (
	FromTemplate Source = "template"
	FromLibrary  Source = "library"
)

// Kind is what a field or a variable holds.
type Kind string

// The kinds. A secret file is never a field.
const (
	KindText       Kind = "text"
	KindSecret     Kind = "secret"
	KindSecretFile Kind = "secret_file"
)

// templateFile is templates.json, without its invalid records. They are in order of creation.
type templateFile struct {
	Templates []Template `json:"templates"`
	Version   int        `json:"version"`
}

func (l *Library) readTemplates() (templateFile, *FileError) {
	doc, fault := l.readDocument(l.paths.Templates, "templates", templatesVersion)
	if fault != nil {
		return templateFile{}, fault
	}
	file := templateFile{Version: doc.version}
	var problems []error
	ids := set[string]{}
	for i, record := range doc.records {
		t, err := parseTemplate(record, l.paths.Uploads)
		if err == nil {
			err = ids.once("the id "+t.ID, t.ID)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("template %d is left out: %w", i+1, err))
			continue
		}
		file.Templates = append(file.Templates, t)
	}
	return file, l.damage(l.paths.Templates, problems)
}

func parseTemplate(record jsontext.Value, uploads string) (Template, error) {
	// An unknown key is ignored on the record itself, but not within its fields and images.
	parsed := struct {
		Template
		Ignored object `json:",embed"`
	}{Template: Template{Stamps: unstamped}}
	if err := decode(record, &parsed, exact); err != nil {
		return Template{}, err
	}
	t := parsed.Template
	err := cmp.Or(
		templateIDShape.check("the id", t.ID),
		t.normaliseContent(func(image *transcript.Image) error { return normaliseImage(image, uploads) }),
		t.check(),
		require(t.UsedCount >= 0, "used_count is negative"),
	)
	return t, err
}

// normaliseContent checks all that a person writes, and fills in what may be left out.
func (t *Template) normaliseContent(checkImage func(*transcript.Image) error) error {
	tags, names := set[string]{}, set[string]{}
	return cmp.Or(
		at(PartName, textRule{limit: MaxName, oneLine: true, required: true}.apply("the name", &t.Name)),
		at(PartDescription, textRule{limit: 300, oneLine: true}.apply("the description", &t.Description)),
		checkList(PartTags, t.Tags, MaxTags, func(tag *string) error { return cmp.Or(tagShape.check("it", *tag), tags.once("it", *tag)) }),
		at(PartBody, textRule{limit: MaxText, required: true}.apply("the body", &t.Body)),
		checkList(PartField, t.Fields, MaxFields, func(f *Field) error { return cmp.Or(f.normalise(), names.once("the name", f.Name)) }),
		checkList(PartImage, t.Images, MaxImages, checkImage),
	)
}

func (f *Field) normalise() error {
	f.Source, f.Kind = cmp.Or(f.Source, FromTemplate), cmp.Or(f.Kind, KindText)
	err := cmp.Or(
		nameShape.check("the name", f.Name),
		textRule{limit: 60, oneLine: true}.apply("the label", &f.Label),
		textRule{limit: 500}.apply("the default", &f.Default),
		require(f.Source == FromTemplate || f.Source == FromLibrary, "the source must be template or library"),
		require(f.Kind == KindText || f.Kind == KindSecret, "the kind must be text or secret"),
		require(f.Default == "" || f.Source == FromTemplate && f.Kind == KindText, "a library or secret field cannot have a default"),
	)
	f.Label = cmp.Or(f.Label, f.Name)
	return err
}

var imageNameRule = textRule{limit: maxImageName, oneLine: true}

func normaliseImage(image *transcript.Image, uploads string) error {
	if err := imageNameRule.apply("the name", &image.Name); err != nil {
		return err
	}
	if !isUpload(image.Path, uploads) {
		return errors.New("it is not a picture in this home's uploads folder")
	}
	image.Name = cmp.Or(image.Name, filepath.Base(image.Path))
	return nil
}

func displayOrder(a, b Template) int {
	return cmp.Or(
		cmp.Compare(b.lastUsed(), a.lastUsed()),
		cmp.Compare(b.UpdatedAt, a.UpdatedAt),
		cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)),
	)
}

func (t Template) lastUsed() Time {
	if t.LastUsedAt == nil {
		return 0
	}
	return *t.LastUsedAt
}
