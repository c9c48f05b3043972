package suggested

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/suggest"
	"battlelab/store/library"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/template"
	"battlelab/tui/variables"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var (
	open    = keys.Declare("suggested.open", "Open the template in the editor, or add the variable to the library", "enter", "e").Hint("open in editor")
	dismiss = keys.Declare("suggested.dismiss", "Dismiss the suggestion for good", "d", "delete").Hint("dismiss")
	write   = keys.Declare("suggested.write", "Write me a template for…", "w").Hint("write")
	analyse = keys.Declare("suggested.analyse", "Analyse my messages", "a").Hint("analyse")
	preview = keys.Declare("suggested.preview", "Preview what an analysis would send", "p").Hint("preview")
	reread  = keys.Declare("suggested.reload", "Read the suggestions again", "r")
)

const analysing = "Analyse my messages"

// Bindings implements [pane.Pane].
func (s *Suggested) Bindings() []keys.Binding {
	if !s.loaded {
		return nil
	}
	none := keys.When(len(s.Suggestions) == 0, "No suggestion is selected")
	opens := open.Do(s.open).Unless(none)
	if s.selected().Kind == library.SuggestedVariable {
		opens = opens.Hinted("add to library")
	}
	return slices.Concat([]keys.Binding{
		opens, dismiss.Call(s.askToDismiss).Unless(none), write.Call(s.askWhatFor), analyse.Do(s.analyse),
		preview.Do(func() tea.Cmd { return s.prepare(true) }).Unless(keys.When(s.provider == "", "No model is set up, so an analysis sends nothing")),
		reread.Do(s.Enter),
	}, s.list.Bindings())
}

func (s *Suggested) open() tea.Cmd {
	chosen, kind := s.selected(), library.KindText
	if chosen.Kind == library.SuggestedTemplate {
		return s.edit(suggest.Template(chosen, s.Library), false)
	}
	if chosen.Secret {
		kind = library.KindSecret
	}
	variables.Offer(s.host, s.options.Options, s.Library, chosen.Name, kind, chosen.Value, s.Enter)
	return nil
}

func (s *Suggested) edit(t library.Template, unsaved bool) tea.Cmd {
	return template.Edit(s.host, template.Options{
		Library: s.options.Library, Paths: s.options.Assistant.Sessions.Paths, Show: s.options.Show, Unsaved: unsaved,
		Saved: func(library.Template) tea.Cmd { return s.Enter() },
	}, t)
}

func (s *Suggested) askToDismiss() {
	chosen := s.selected()
	name := "“" + s.line(chosen.Name) + "”"
	work := func() (string, error) { return name, s.suggester.Dismiss(chosen) }
	done := func(name string, err error) tea.Cmd {
		if err != nil {
			s.host.Fail(err)
		} else {
			s.host.Notify("Dismissed " + name + ".")
		}
		return s.Enter()
	}
	dialog.Ask(s.host, "Dismiss for good?", "No "+string(chosen.Kind)+" named "+name+" will be suggested again.",
		dialog.Answer{Label: "Keep it"},
		dialog.Answer{Label: "Dismiss", Do: func() tea.Cmd { return s.host.Hold(pane.Async(work, done)) }},
	)
}

func (s *Suggested) write(request string) tea.Cmd {
	work := func(ctx context.Context) (library.Template, error) { return s.suggester.Write(ctx, request) }
	return consult.Run(s.host, s.options.Assistant, "Write a template", work, func(t library.Template) tea.Cmd {
		s.request = ""
		return tea.Batch(s.Enter(), s.edit(t, true))
	})
}

func (s *Suggested) analyse() tea.Cmd { return s.prepare(false) }

func (s *Suggested) prepare(previewing bool) tea.Cmd {
	return consult.Run(s.host, s.options.Assistant, analysing, s.suggester.Prepare, func(plan *suggest.Plan) tea.Cmd {
		// The tab may have named another provider than the settings do by now.
		surprising := plan.Provider != s.provider
		s.provider, s.notes = plan.Provider, plan.Notes
		switch {
		case plan.Provider == "" && previewing:
			s.host.Notify("No model is set up, so an analysis sends nothing.")
		case plan.Provider == "" || plan.Stats.Distinct == 0 || !previewing && !plan.NeedsConsent && !surprising:
			return s.carryOut(plan)
		default:
			s.host.Open(&review{tab: s, plan: plan})
		}
		return nil
	})
}

func (s *Suggested) carryOut(plan *suggest.Plan) tea.Cmd {
	work := func(ctx context.Context) (suggest.Result, error) { return s.suggester.Analyse(ctx, plan) }
	return consult.Run(s.host, s.options.Assistant, analysing, work, func(result suggest.Result) tea.Cmd {
		s.host.Notify("Found " + text.Count(len(result.Suggestions), "suggestion") + ".")
		s.list.Select(0)
		return s.Enter()
	})
}
