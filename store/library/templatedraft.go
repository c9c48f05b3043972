package library

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"battlelab/store/transcript"
)

// ErrFull is wrapped by the error for a new record that the library has no room for.
var ErrFull = errors.New("the library is full")

// CheckTemplate says why a save would refuse a template, usually as a [RuleError], or returns nil.
// What takes I/O is left to the save: the revision, the pictures' files, and stored secrets in the text.
func (s *Snapshot) CheckTemplate(t Template) error {
	t = t.clone()
	return s.admit(&t, func(image *transcript.Image) error {
		if !IsImageName(image.Path) {
			return errNotImage
		}
		return imageNameRule.apply("the name", &image.Name)
	})
}

// admit applies the rules for a save, and leaves the template in its stored form.
func (s *Snapshot) admit(t *Template, checkImage func(*transcript.Image) error) error {
	if err := cmp.Or(s.TemplatesWritable(), t.normaliseContent(checkImage)); err != nil {
		return err
	}
	var before []Field
	if i := indexOfTemplate(s.Templates, t.ID); i >= 0 {
		before = s.Templates[i].Fields
	} else if len(s.Templates) >= MaxTemplates {
		return fmt.Errorf("%w, at its limit of %d templates; delete one first", ErrFull, MaxTemplates)
	}
	return checkList(PartField, t.Fields, MaxFields, func(f *Field) error { return s.checkLibraryField(*f, before) })
}

func (s *Snapshot) checkLibraryField(f Field, before []Field) error {
	if f.Source != FromLibrary {
		return nil
	}
	if err := s.variablesBroken(); err != nil {
		return fmt.Errorf("a library field cannot be checked, because %w, or remove the field", err)
	}
	if slices.ContainsFunc(before, func(old Field) bool { return old.Name == f.Name && old.Source == f.Source && old.Kind == f.Kind }) {
		return nil
	}
	_, err := s.variableFor(f)
	if err != nil {
		return fmt.Errorf("%s %w", f.Name, err)
	}
	return nil
}

func (c concealed) checkTemplate(t Template) error {
	return cmp.Or(
		c.checkPart(PartName, t.Name),
		c.checkPart(PartDescription, t.Description),
		c.checkPart(PartBody, t.Body),
		checkList(PartTags, t.Tags, MaxTags, func(tag *string) error { return c.check("it", *tag) }),
		checkList(PartField, t.Fields, MaxFields, func(f *Field) error { return c.check("it", f.Name, f.Label, f.Default) }),
		checkList(PartImage, t.Images, MaxImages, func(image *transcript.Image) error { return c.check("its name", image.Name, image.Path) }),
	)
}

var slotForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{(` + nameForm + `)\}\}`) })

// Undeclared lists, in order of first appearance, the slots that no field declares. They are sent as written.
func (t Template) Undeclared() []string {
	seen := set[string]{}
	for _, field := range t.Fields {
		seen[field.Name] = true
	}
	var names []string
	for _, slot := range slotForm().FindAllStringSubmatch(t.Body, -1) {
		if name := slot[1]; !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// Declare makes the field for a slot: a library field where that variable exists, and otherwise a required one.
func (s *Snapshot) Declare(name string) Field {
	if v, found := s.Variable(name); found && v.Kind != KindSecretFile {
		return Field{Name: name, Label: name, Source: FromLibrary, Kind: v.Kind}
	}
	return Field{Name: name, Label: name, Required: true, Source: FromTemplate, Kind: KindText}
}

// Draft is the message as an editor shows it: a field with no default or variable keeps its slot.
func (s *Snapshot) Draft(t Template) Message {
	resolved := map[string]string{}
	for _, field := range t.Fields {
		if field.Kind == KindSecret {
			resolved[field.Name] = mask(field.Name)
		} else if value, _ := s.Initial(field); value != "" {
			resolved[field.Name] = value
		}
	}
	message, _ := compose(t, resolved)
	return message
}
