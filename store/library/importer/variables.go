package importer

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"battlelab/redact"
	"battlelab/store/lazy"
	"battlelab/store/library"
	"battlelab/vault"
)

// Variables plans the import of a .env file's text, with an item for each entry.
// A value that holds a secret, from the file or known to the redactor, is a secret too.
func (im Importer) Variables(text string, known *redact.Redactor) (Plan, error) {
	settings, err := parseDotenv(text)
	if err != nil {
		return nil, err
	}
	own := redact.New()
	last := map[string]int{}
	for _, s := range settings {
		last[variableName(s.name)] = s.line
		if redact.IsCredential(s.name, s.value) {
			own.Add(s.value)
		}
	}
	var plan Plan
	for _, s := range settings {
		item := im.planSetting(s, redact.IsCredential(s.name, s.value) || known.Mask(own.Mask(s.value)) != s.value)
		if line := last[item.Name]; line > s.line {
			item = item.End(Skipped, fmt.Sprintf("line %d sets it again", line))
		}
		item.Source = fmt.Sprintf("line %d", s.line)
		plan = append(plan, item)
	}
	return plan, nil
}

func variableName(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
}

var reference = lazy.Regexp(`\$\{\w+|^\$[A-Z_]+\b`)

func (im Importer) planSetting(s setting, secret bool) Item {
	edit := library.VariableEdit{Name: variableName(s.name), Kind: library.KindText, Value: &s.value}
	if old, exists := im.Snapshot.Variable(edit.Name); secret || exists && old.Kind != library.KindText {
		edit.Kind, edit.Value, edit.Secret = library.KindSecret, nil, new(vault.NewSecret(strings.TrimSpace(s.value)))
	}
	item := Item{Kind: kindOf(edit.Kind), Name: edit.Name}
	switch badName := library.CheckName(edit.Name); {
	case strings.Trim(s.value, "= \t\n") == "":
		if badName != nil {
			item.Name = "" // it may be a line of base64
		}
		return item.End(Skipped, "it has no value")
	case badName != nil:
		return item.End(Skipped, badName.Error()+"; rename it")
	case item.Kind == Secret && utf8.RuneCountInString(edit.Secret.Reveal()) < library.MinSecret:
		return item.End(Skipped, fmt.Sprintf("it looks like a credential, but is too short for a secret, which has at least %d characters", library.MinSecret))
	}
	item = im.Variable(edit)
	if item.writes() && reference().MatchString(s.value) {
		item.Notes = append(item.Notes, "its $ is kept as written, not expanded")
	}
	return item
}

// Variable plans one variable. Giving an unset variable its value overwrites nothing.
func (im Importer) Variable(edit library.VariableEdit) Item {
	item := Item{Kind: kindOf(edit.Kind), Name: edit.Name, Outcome: Added}
	if old, exists := im.Snapshot.Variable(edit.Name); exists {
		if old.Kind != edit.Kind {
			return item.End(Skipped, fmt.Sprintf("the library has it as %s, and a kind cannot change; remove that one first", old.Kind))
		}
		edit.Revision = &old.UpdatedAt
		sameDefinition := edit.Definition.Type == "" || reflect.DeepEqual(edit.Definition, old.Definition)
		// A stored secret is not opened to compare it.
		sameValue := edit.Secret == nil && (edit.Value == nil || *edit.Value == old.Value)
		if !old.Unset || sameValue || !sameDefinition {
			item = item.Meet(old.ID, sameDefinition && sameValue, im.Overwrite)
		}
	}
	item.Save = func() (string, error) {
		saved, err := im.Library.SaveVariable(edit)
		return saved.ID, err
	}
	return item
}
