package bundle

import (
	"os"
	"path"
	"slices"
	"strings"

	"battlelab/store/library"
	"battlelab/store/library/importer"
)

// Plan says what an import would do. Variables come first, as collections and templates need them.
func (b *Bundle) Plan(im importer.Importer) importer.Plan {
	var plan importer.Plan
	for _, v := range b.variables(im.Snapshot) {
		plan = append(plan, b.planVariable(im, v))
	}
	for _, c := range b.manifest.Collections {
		plan = append(plan, planCollection(im, c))
	}
	return append(plan, b.planTemplates(im)...)
}

// variables adds an unset one for each library field that had none, without which its template could not be saved.
func (b *Bundle) variables(snapshot *library.Snapshot) []variable {
	variables := slices.Clone(b.manifest.Variables)
	for _, t := range b.manifest.Templates {
		for _, field := range t.Fields {
			_, here := snapshot.Variable(field.Name)
			brought := slices.ContainsFunc(variables, func(v variable) bool { return v.Name == field.Name })
			if field.Source == library.FromLibrary && !here && !brought {
				variables = append(variables, variable{Name: field.Name, Kind: field.Kind})
			}
		}
	}
	return variables
}

func (b *Bundle) planVariable(im importer.Importer, v variable) importer.Item {
	edit := library.VariableEdit{Name: v.Name, Kind: v.Kind, Definition: v.Definition}
	if secret, unsealed := b.secrets[v.Name]; unsealed {
		edit.Secret = &secret
	} else if v.Value != "" {
		edit.Value = &v.Value
	}
	item := im.Variable(edit)
	if edit.Value == nil && edit.Secret == nil && item.Outcome == importer.Added {
		item.Notes = append(item.Notes, "it has no value yet")
	}
	return item
}

func planCollection(im importer.Importer, c collection) importer.Item {
	item := importer.Item{Kind: importer.Collection, Name: c.Name, Outcome: importer.Added}
	var target library.Collection
	for _, old := range im.Snapshot.Collections {
		if strings.EqualFold(old.Name, c.Name) {
			target = old
			item = item.Meet(old.ID, slices.Equal(members(im.Snapshot, old), c.Variables), im.Overwrite)
		}
	}
	item.Save = func() (string, error) {
		// The members have ids only now.
		current, err := im.Library.Load()
		if err != nil {
			return "", err
		}
		target.Name, target.VariableIDs = c.Name, nil
		for _, name := range c.Variables {
			if v, found := current.Variable(name); found {
				target.VariableIDs = append(target.VariableIDs, v.ID)
			}
		}
		saved, err := im.Library.SaveCollection(target)
		return saved.ID, err
	}
	return item
}

// planTemplates pairs each template with at most one of its name, since names may repeat. Equal ones pair first.
func (b *Bundle) planTemplates(im importer.Importer) importer.Plan {
	templates := b.manifest.Templates
	partners, equal := make([]library.Template, len(templates)), make([]bool, len(templates))
	taken := map[string]bool{}
	for _, onlyEqual := range []bool{true, false} {
		for i, t := range templates {
			for _, old := range im.Namesakes(t.Name) {
				if partners[i].ID == "" && !taken[old.ID] && (!onlyEqual || t.equals(old)) {
					partners[i], equal[i], taken[old.ID] = old, onlyEqual, true
				}
			}
		}
	}
	plan := make(importer.Plan, len(templates))
	for i, t := range templates {
		plan[i] = importer.Item{
			Kind: importer.Template, Name: t.Name, Outcome: importer.Added, Notes: importer.DescribeFields(t.Fields),
			Save: func() (string, error) { return b.save(im.Library, t, partners[i]) },
		}
		if partners[i].ID != "" {
			plan[i] = plan[i].Meet(partners[i].ID, equal[i], im.Overwrite)
		}
	}
	return plan
}

func (t template) text() library.Template {
	return library.Template{Name: t.Name, Description: t.Description, Tags: t.Tags, Body: t.Body, Fields: t.Fields}
}

func (t template) equals(old library.Template) bool {
	if !importer.SameText(t.text(), old) {
		return false
	}
	var entries []string
	for _, image := range old.Images {
		if _, entry, err := readPicture(image.Path); err == nil {
			entries = append(entries, entry)
		}
	}
	return slices.EqualFunc(t.Pictures, entries, func(p picture, entry string) bool { return p.Entry == entry })
}

func (b *Bundle) save(into *library.Library, t template, over library.Template) (id string, err error) {
	saving := t.text()
	saving.ID, saving.Stamps = over.ID, over.Stamps
	defer func() {
		for _, image := range saving.Images {
			if err != nil {
				_ = os.Remove(image.Path) // at worst an unused upload stays
			}
		}
	}()
	for _, picture := range t.Pictures {
		data, err := b.read(picture.Entry, maxPicture)
		if err != nil {
			return "", damaged(err)
		}
		name := picture.Name
		if !library.IsImageName(name) {
			name += path.Ext(picture.Entry)
		}
		image, err := into.Upload(name, data)
		if err != nil {
			return "", err
		}
		image.Name = picture.Name
		saving.Images = append(saving.Images, image)
	}
	saved, err := into.SaveTemplate(saving)
	return saved.ID, err
}
