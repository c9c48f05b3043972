package importer

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"battlelab/store/lazy"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// draftMatter is all of a template but its body.
type draftMatter struct {
	Name        string             `yaml:"name"`
	Description string             `yaml:"description"`
	Tags        []string           `yaml:"tags,flow"`
	Fields      []draftField       `yaml:"fields"`
	Images      []transcript.Image `yaml:"images"`
	Revision    string             `yaml:"revision"`
}

type draftField struct {
	Name     string         `yaml:"name"`
	Label    string         `yaml:"label"`
	Default  string         `yaml:"default,omitempty"`
	Required bool           `yaml:"required"`
	Source   library.Source `yaml:"source"`
	Kind     library.Kind   `yaml:"kind"`
}

// MarshalYAML quotes the default, as a block would lose the blank lines that start it.
func (f draftField) MarshalYAML() (any, error) {
	type plain draftField
	text := f.Default
	f.Default = ""
	var node yaml.Node
	err := node.Encode(plain(f))
	if text != "" {
		node.Content = append(node.Content,
			&yaml.Node{Kind: yaml.ScalarNode, Value: "default"},
			&yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.DoubleQuotedStyle})
	}
	return &node, err
}

// FormatDraft writes a template as Markdown with front matter, which [ParseDraft] reads back exactly.
func FormatDraft(t library.Template) (string, error) {
	matter := draftMatter{
		Name: t.Name, Description: t.Description, Tags: t.Tags, Images: t.Images,
		Revision: strconv.FormatFloat(float64(t.UpdatedAt), 'f', -1, 64),
	}
	for _, field := range t.Fields {
		matter.Fields = append(matter.Fields, draftField(field))
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(matter), encoder.Close())
	return "---\n" + text.String() + "---\n" + t.Body + "\n", err
}

// ParseDraft returns t as a draft of it has it. An unknown key is a mistake, since saving would lose it.
func ParseDraft(t library.Template, text string) (library.Template, error) {
	front, body, err := cutMatter(text)
	if err != nil {
		return t, err
	}
	if front == "" {
		return t, errors.New("the front matter is missing; start the file with ---, the name and the other keys, then ---")
	}
	var matter draftMatter
	decoder := yaml.NewDecoder(strings.NewReader(front))
	decoder.KnownFields(true)
	if err := decoder.Decode(&matter); err != nil {
		return t, fmt.Errorf("the front matter has a mistake: %s", yamlJargon().ReplaceAllString(err.Error(), ""))
	}
	if matter.Revision != "" {
		if err := t.UpdatedAt.UnmarshalJSON([]byte(matter.Revision)); err != nil {
			return t, errors.New("the revision was changed; put it back, or delete its line")
		}
	}
	t.Name, t.Description, t.Tags, t.Images = matter.Name, matter.Description, matter.Tags, matter.Images
	t.Body, t.Fields = strings.TrimSuffix(body, "\n"), fieldsOf(matter.Fields)
	return t, nil
}

var yamlJargon = lazy.Regexp(`^yaml: (?:unmarshal errors:\s*)?| (?:in type|into) \S*(?:importer|transcript)\.\w+`)

func fieldsOf(drafts []draftField) []library.Field {
	var fields []library.Field
	for _, draft := range drafts {
		fields = append(fields, library.Field(draft))
	}
	return fields
}

// Masked returns a copy of t with mask applied to each of its free texts.
func Masked(t library.Template, mask func(string) string) library.Template {
	t.Name, t.Description, t.Body = mask(t.Name), mask(t.Description), mask(t.Body)
	t.Tags, t.Fields, t.Images = slices.Clone(t.Tags), slices.Clone(t.Fields), slices.Clone(t.Images)
	for i, tag := range t.Tags {
		t.Tags[i] = mask(tag)
	}
	for i, field := range t.Fields {
		t.Fields[i].Label, t.Fields[i].Default = mask(field.Label), mask(field.Default)
	}
	for i, image := range t.Images {
		t.Images[i].Name = mask(image.Name)
	}
	return t
}
