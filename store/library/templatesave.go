package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"battlelab/store"
	"battlelab/store/transcript"
)

// SaveTemplate creates a template whose ID is "", and otherwise updates it, provided that its UpdatedAt
// is still the stored one. Pictures outside the uploads folder are copied in. It returns what was stored.
func (l *Library) SaveTemplate(t Template) (Template, error) {
	return only(l.SaveTemplates([]Template{t}))
}

// OverwriteTemplate saves over whatever was done elsewhere, even a deletion.
func (l *Library) OverwriteTemplate(t Template) (Template, error) {
	return only(l.saveTemplates([]Template{t}, true))
}

// SaveTemplates is [Library.SaveTemplate] for many, in one write. A refused template does not
// hold back the others. An error means that none was saved.
func (l *Library) SaveTemplates(templates []Template) ([]Saved[Template], error) {
	return l.saveTemplates(templates, false)
}

func (l *Library) saveTemplates(templates []Template, overwrite bool) ([]Saved[Template], error) {
	// Copying can be slow, and the web app's sends wait only briefly for the lock.
	results, copies := make([]Saved[Template], len(templates)), make([][]string, len(templates))
	for i, t := range templates {
		results[i].Record = t.clone()
		copies[i], results[i].Err = l.bringIn(results[i].Record.Images)
	}
	err := l.changeTemplates(func(file *templateFile) error {
		variables, fault := l.readVariables()
		secrets := l.concealed()
		for i := range results {
			if result := &results[i]; result.Err == nil {
				current := Snapshot{Templates: file.Templates, Variables: variables.Variables, variablesFault: fault}
				result.Err = l.putTemplate(file, &current, secrets, &result.Record, overwrite)
			}
		}
		return unlessAnyAccepted(results)
	})
	for i := range results {
		if err != nil || results[i].Err != nil {
			results[i].Record = Template{}
			for _, path := range copies[i] {
				_ = os.Remove(path)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (l *Library) putTemplate(file *templateFile, current *Snapshot, secrets concealed, t *Template, overwrite bool) error {
	if t.ID != "" && !overwrite {
		if _, err := file.unchanged(*t); err != nil {
			return err
		}
	}
	if err := current.admit(t, func(image *transcript.Image) error { return normaliseImage(image, l.paths.Uploads) }); err != nil {
		return err
	}
	if t.ID == "" {
		t.ID = file.mintID(t.Name)
	}
	if err := cmp.Or(templateIDShape.check("the id", t.ID), secrets.checkTemplate(*t)); err != nil {
		return err
	}
	i := indexOfTemplate(file.Templates, t.ID)
	if i < 0 {
		t.Stamps, t.UsedCount, t.LastUsedAt = l.created(), 0, nil
		file.Templates = append(file.Templates, *t)
		return nil
	}
	old := file.Templates[i]
	t.Stamps, t.UsedCount, t.LastUsedAt = l.revised(old.Stamps), old.UsedCount, old.LastUsedAt
	file.Templates[i] = *t
	return nil
}

// DuplicateTemplate saves a copy named "<name> (copy)".
func (l *Library) DuplicateTemplate(id string) (Template, error) {
	const suffix = " (copy)"
	file, fault := l.readTemplates()
	if err := refusesTemplateWrites(fault); err != nil {
		return Template{}, err
	}
	i, err := file.find(id)
	if err != nil {
		return Template{}, err
	}
	t := file.Templates[i]
	name := []rune(t.Name)
	t.ID, t.Name = "", string(name[:min(len(name), MaxName-len(suffix))])+suffix
	return l.SaveTemplate(t)
}

// DeleteTemplate removes a template, provided that its UpdatedAt is still the stored one.
// Its pictures stay, as other templates and past messages may show them.
func (l *Library) DeleteTemplate(t Template) error {
	return l.changeTemplates(func(file *templateFile) error {
		i, err := file.unchanged(t)
		if err == nil {
			file.Templates = slices.Delete(file.Templates, i, i+1)
		}
		return err
	})
}

// MarkSent counts a send. It is no revision, so it does not disturb an open editor.
func (l *Library) MarkSent(id string) error {
	return l.changeTemplates(func(file *templateFile) error {
		i, err := file.find(id)
		if err == nil {
			file.Templates[i].UsedCount++
			file.Templates[i].LastUsedAt = new(l.time())
		}
		return err
	})
}

// changeTemplates writes the file as change leaves it, unless change fails.
func (l *Library) changeTemplates(change func(*templateFile) error) error {
	return l.locked(l.paths.Templates, func() error {
		file, fault := l.readTemplates()
		if err := refusesTemplateWrites(fault); err != nil {
			return err
		}
		if err := change(&file); err != nil {
			return err
		}
		if fault != nil {
			if err := l.quarantine(); err != nil {
				return fmt.Errorf("cannot keep a copy of the damaged %s: %w; move it aside yourself", fault.Path, err)
			}
		}
		file.Version = templatesVersion
		return writeStore(l, l.paths.Templates, file)
	})
}

func refusesTemplateWrites(fault *FileError) error {
	if fault == nil || fault.Fault == Damaged {
		return nil
	}
	return fault
}

func (l *Library) quarantine() error {
	name := l.paths.Templates + ".corrupt-" + l.now().Format(fileStamp)
	err := store.KeepAs(l.paths.Templates, name)
	for n := 1; errors.Is(err, fs.ErrExist); n++ {
		err = store.KeepAs(l.paths.Templates, fmt.Sprintf("%s-%d", name, n))
	}
	return err
}

func (f *templateFile) find(id string) (int, error) {
	i := indexOfTemplate(f.Templates, id)
	if i < 0 {
		return 0, fmt.Errorf("the template %q %w", id, ErrGone)
	}
	return i, nil
}

// unchanged finds the stored template, which must be at the same revision.
func (f *templateFile) unchanged(t Template) (int, error) {
	i, err := f.find(t.ID)
	if err == nil && f.Templates[i].UpdatedAt != t.UpdatedAt {
		return 0, fmt.Errorf("the template %q %w", t.ID, ErrConflict)
	}
	return i, err
}

func (f *templateFile) mintID(name string) string {
	// The web app lower-cases İ to an i and a combining dot.
	name = strings.ToLower(strings.ReplaceAll(name, "İ", "i\u0307"))
	slug := strings.Join(strings.FieldsFunc(name, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') }), "-")
	slug = cmp.Or(strings.TrimRight(slug[:min(len(slug), 48)], "-"), "template")
	id := slug
	for n := 2; indexOfTemplate(f.Templates, id) >= 0; n++ {
		id = fmt.Sprintf("%s-%d", slug, n)
	}
	return id
}
