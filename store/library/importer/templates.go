package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"battlelab/store"
	"battlelab/store/library"
)

const (
	// MaxFile is the most bytes in a file to import.
	MaxFile = 1 << 20
	// maxEntries stops a folder that was given by mistake.
	maxEntries = 2000
)

var textExtensions = []string{".md", ".markdown", ".mdc", ".txt", ".text"}

// promptFile has the name that its template takes unless its front matter gives one.
type promptFile struct {
	path, name string
	inFolder   bool
	err        error
}

// Templates plans the import of files and folders, with an item for each file.
func (im Importer) Templates(paths []string, dialect Dialect, tags []string) (Plan, error) {
	var plan Plan
	sources := map[string]string{}
	for _, path := range paths {
		files, err := listFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			item := im.planFile(file, dialect, tags)
			if key := strings.ToLower(item.Name); item.Save != nil {
				if earlier, taken := sources[key]; taken {
					item = item.End(Skipped, earlier+" has the same name; rename one of them")
				} else {
					sources[key] = file.path
				}
			}
			item.Source = file.path
			plan = append(plan, item)
		}
	}
	return plan, nil
}

func listFiles(root string) ([]promptFile, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []promptFile{{path: root, name: nameFor(root, filepath.Base(root)), err: err}}, nil
	}
	var files []promptFile
	entries := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if entries++; entries > maxEntries {
			return fmt.Errorf("%s holds more than %d entries; give the folder that has the prompts", root, maxEntries)
		}
		hidden := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		switch path := filepath.Join(root, name); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil, !hidden && !entry.IsDir():
			files = append(files, promptFile{path: path, name: nameFor(path, name), inFolder: true, err: err})
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no files to import; give a hidden folder, such as .claude/commands, by its own path", root)
	}
	return files, err
}

// nameFor keeps a file's sub-folders, which tell apart commands of one name.
func nameFor(path, relative string) string {
	if absolute, err := filepath.Abs(path); err == nil && filepath.Base(path) == "SKILL.md" {
		return filepath.Base(filepath.Dir(absolute))
	}
	return strings.TrimSuffix(relative, filepath.Ext(relative))
}

func (im Importer) planFile(file promptFile, dialect Dialect, tags []string) Item {
	item := Item{Kind: Template, Name: file.name}
	if file.err != nil {
		return item.End(Failed, file.err.Error())
	}
	if file.inFolder && !isTextFile(file.path) {
		return item.End(Skipped, "it is not a Markdown or text file")
	}
	text, err := store.ReadText(file.path, MaxFile)
	if err != nil {
		return item.End(Failed, err.Error())
	}
	prompt, err := ParsePrompt(text, file.path, dialect)
	if err != nil {
		return item.End(Failed, err.Error())
	}
	prompt.Name = cmp.Or(prompt.Name, file.name)
	prompt.Tag(tags...)
	return im.Prompt(prompt)
}

func isTextFile(path string) bool {
	info, err := os.Stat(path)
	return slices.Contains(textExtensions, strings.ToLower(filepath.Ext(path))) && (err != nil || info.Mode().IsRegular())
}

// Prompt plans one template, and declares its slots. One that it replaces keeps its description,
// tags and images where the prompt has none.
func (im Importer) Prompt(prompt Prompt) Item {
	t := prompt.Template
	for _, name := range t.Undeclared() {
		t.Fields = append(t.Fields, im.Snapshot.Declare(name))
	}
	item := Item{Kind: Template, Name: t.Name, Outcome: Added, Notes: append(DescribeFields(t.Fields), prompt.Notes...)}
	switch namesakes := im.Namesakes(t.Name); len(namesakes) {
	case 0:
	case 1:
		old := namesakes[0]
		t.ID, t.Stamps, t.Description = old.ID, old.Stamps, cmp.Or(t.Description, old.Description)
		if len(t.Images) == 0 {
			t.Images = old.Images
		}
		if len(t.Tags) == 0 {
			t.Tags = old.Tags
		}
		item = item.Meet(old.ID, SameText(t, old) && len(prompt.Images) == 0, im.Overwrite)
	default:
		return item.End(Skipped, fmt.Sprintf("%d templates have this name; rename or remove them first", len(namesakes)))
	}
	if err := im.Snapshot.CheckTemplate(t); err != nil && item.writes() {
		return item.End(Failed, err.Error())
	}
	item.Save = func() (string, error) {
		saved, err := im.Library.SaveTemplate(t)
		return saved.ID, err
	}
	return item
}

// Namesakes returns the library's templates of that name, in any case.
func (im Importer) Namesakes(name string) []library.Template {
	return slices.DeleteFunc(slices.Clone(im.Snapshot.Templates), func(t library.Template) bool {
		return !strings.EqualFold(t.Name, strings.TrimSpace(name))
	})
}

// SameText reports whether two templates agree in description, tags, body and fields.
func SameText(a, b library.Template) bool {
	spelledOut := func(f library.Field) library.Field {
		f.Label, f.Source, f.Kind = cmp.Or(f.Label, f.Name), cmp.Or(f.Source, library.FromTemplate), cmp.Or(f.Kind, library.KindText)
		return f
	}
	return a.Description == b.Description && a.Body == b.Body && slices.Equal(a.Tags, b.Tags) &&
		slices.EqualFunc(a.Fields, b.Fields, func(f, g library.Field) bool { return spelledOut(f) == spelledOut(g) })
}

// DescribeFields is a note on what a template asks for, and on what it takes from the library.
func DescribeFields(fields []library.Field) []string {
	var names []string
	for _, field := range fields {
		switch {
		case field.Source != library.FromLibrary:
			names = append(names, field.Name)
		case field.Kind == library.KindSecret:
			names = append(names, field.Name+" (sends the stored secret)")
		default:
			names = append(names, field.Name+" (from library)")
		}
	}
	if names == nil {
		return nil
	}
	return []string{"fields: " + strings.Join(names, ", ")}
}
