package template

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
)

var placeOf = map[library.Part]int{
	library.PartName: atName, library.PartDescription: atDescription, library.PartTags: atTags,
	library.PartBody: atBody, library.PartField: atFields, library.PartImage: atImages,
}

func (s *sheet) save() tea.Cmd {
	// A path that was typed but not yet added would otherwise be lost.
	if !s.images.path.Empty() {
		return s.images.upload(s.save)
	}
	return s.write(s.options.Library.SaveTemplate)
}

func (s *sheet) overwrite() tea.Cmd { return s.write(s.options.Library.OverwriteTemplate) }

func (s *sheet) write(store func(library.Template) (library.Template, error)) tea.Cmd {
	draft := s.draft()
	return s.host.Hold(pane.Async(func() (library.Template, error) { return store(draft) }, s.written))
}

func (s *sheet) written(saved library.Template, err error) tea.Cmd {
	if err != nil {
		return s.refused(err)
	}
	s.host.Close(s)
	s.host.Notify("Saved “" + s.line(saved.Name) + "”.")
	if s.options.Saved == nil {
		return nil
	}
	return s.options.Saved(saved)
}

func (s *sheet) refused(err error) tea.Cmd {
	keep := dialog.Answer{Label: "Keep editing"}
	switch {
	case errors.Is(err, library.ErrConflict):
		dialog.Ask(s.host, "Changed elsewhere", "This template was changed elsewhere since you opened it, so yours is not saved yet.",
			keep, dialog.Answer{Label: "Reload theirs", Do: s.reload}, dialog.Answer{Label: "Overwrite with yours", Do: s.overwrite})
	case errors.Is(err, library.ErrGone):
		dialog.Ask(s.host, "Deleted elsewhere", "This template was deleted elsewhere since you opened it, so yours is not saved yet.",
			keep, dialog.Answer{Label: "Save yours again", Do: s.overwrite})
	default:
		s.explain(err)
		return nil
	}
	if s.options.Outdated == nil {
		return nil
	}
	return s.options.Outdated()
}

// explain shows why a save was refused until the next edit, and goes to the place if there is one.
func (s *sheet) explain(err error) {
	s.refresh()
	s.refusal = "Not saved: " + s.line(err.Error())
	rule, placed := errors.AsType[*library.RuleError](err)
	if !placed {
		return
	}
	s.focus(placeOf[rule.Part])
	switch rule.Part {
	case library.PartImage:
		s.images.moveTo(rule.Index)
	case library.PartField:
		// A field past the limit needs removing, which is done in the list.
		if s.fields.moveTo(rule.Index); rule.Index < library.MaxFields {
			s.fields.open()
		}
	}
}

func (s *sheet) focus(at int) {
	s.unfolded, s.previewing = nil, false
	s.form.Focus(at)
}

// reload replaces the draft with the template as it is stored now.
func (s *sheet) reload() tea.Cmd {
	return s.host.Hold(pane.Async(s.options.Library.Load, func(snapshot *library.Snapshot, err error) tea.Cmd {
		if err != nil {
			return s.refused(err)
		}
		for _, theirs := range snapshot.Templates {
			if theirs.ID == s.opened.ID {
				s.start(snapshot, theirs)
				return nil
			}
		}
		return s.refused(library.ErrGone)
	}))
}
