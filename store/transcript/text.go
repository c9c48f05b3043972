package transcript

import "slices"

// Texts yields all that can be read in an entry.
func (e Entry) Texts(yield func(string) bool) {
	more := true
	e.Mapped(func(text string) string {
		more = more && (text == "" || yield(text))
		return text
	})
}

// Mapped returns the entry with each of its texts passed through change, and whether that changed any.
// Only what changes is copied.
func (e Entry) Mapped(change func(string) string) (mapped Entry, changed bool) {
	changes := 0
	counted := func(text string) string {
		to := change(text)
		if to != text {
			changes++
		}
		return to
	}
	e.Text = counted(e.Text)
	e.Steps = mapAll(e.Steps, func(s Step) Step { return Step{counted(s.Text), s.Status} })
	e.Images = mapAll(e.Images, func(i Image) Image { return Image{counted(i.Name), counted(i.Path)} })
	if e.Tool != nil {
		before, tool := changes, *e.Tool
		tool.Title, tool.Command, tool.Input = counted(tool.Title), counted(tool.Command), counted(tool.Input)
		tool.Diffs = mapAll(tool.Diffs, func(d Diff) Diff { return Diff{counted(d.Path), counted(d.Old), counted(d.New), d.Created} })
		if changes > before {
			e.Tool = new(tool)
		}
	}
	return e, changes > 0
}

func mapAll[T comparable](all []T, change func(T) T) []T {
	shared := true
	for i := range all {
		if to := change(all[i]); to != all[i] {
			if shared {
				all, shared = slices.Clone(all), false
			}
			all[i] = to
		}
	}
	return all
}
