package desk

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/picker"
	"battlelab/tui/rail"
	"battlelab/tui/sent"
	"battlelab/tui/template"
	"battlelab/tui/widget/dialog"
)

var (
	sentHistory = keys.Declare("desk.history", "Sent history", "prefix h").Slash("history")
	saveDraft   = keys.Declare("desk.save_template", "Save the draft as a template", "prefix T")
)

func (d *Desk) templateBindings() []keys.Binding {
	history := sent.Options{Sessions: d.Sessions, SaveAsTemplate: d.saveAsTemplate}
	if d.current != nil {
		history.Restore = d.current.Insert
	}
	return []keys.Binding{
		keys.Templates.Do(func() tea.Cmd { return d.pickTemplate("") }).
			Unless(keys.When(d.current == nil, "Open a session first, or start one: "+keys.NewSession.Key())),
		sentHistory.Do(func() tea.Cmd { return sent.Open(d.Host, history) }),
		saveDraft.Do(func() tea.Cmd { return d.saveAsTemplate(d.current.Draft()) }).
			Unless(keys.When(d.current == nil || !d.current.HasDraft(), "The composer is empty")),
	}
}

// targets lists the sessions that a template can go to, the working ones first.
func (d *Desk) targets() (targets []picker.Target) {
	readiness := func(row *rail.Row) int {
		switch t := d.tabs[row.ID]; {
		case t != nil && t.Status.State.Busy():
			return 0
		case t != nil && t.Status.State.Live():
			return 1
		}
		return 2
	}
	rows := slices.SortedStableFunc(slices.Values(d.Rows()), func(a, b *rail.Row) int { return readiness(a) - readiness(b) })
	for _, row := range rows {
		targets = append(targets, picker.Target{ID: row.ID, Title: row.Title, Project: row.ProjectName(), Badge: row.Badge.String()})
	}
	return targets
}

func (d *Desk) pickTemplate(id string) tea.Cmd {
	t := d.current
	return picker.Open(d.Host, picker.Options{
		Library: d.Library, Show: d.Sessions.Redactor.Text, Changed: d.Sessions.RefreshSecretsSoon,
		Targets: d.targets(), Session: t.Session.ID(), Template: id,
		Send: func(to string, filled library.Message) error {
			s, err := d.Sessions.Open(to)
			if err != nil {
				return err
			}
			message := session.FromTemplate(filled)
			message.Pressed = true
			return s.SendWhenStarted(context.Background(), message)
		},
		Insert: func(filled library.Message) { t.Insert(session.FromTemplate(filled)) },
	})
}

// UseTemplate asks for a session, and opens it with the picker on a template. arrive brings this page on screen.
func (d *Desk) UseTemplate(t library.Template, arrive func(then func() tea.Cmd) tea.Cmd) {
	pick := func() tea.Cmd { return d.pickTemplate(t.ID) }
	var items []dialog.Item
	for _, target := range d.targets() {
		items = append(items, dialog.Item{Label: target.Title, Note: target.Project, Right: target.Badge, Do: func() tea.Cmd {
			return arrive(func() tea.Cmd { return d.openThen(target.ID, pick) })
		}})
	}
	items = append(items, dialog.Item{Label: "Start a new session…", Do: func() tea.Cmd {
		return arrive(func() tea.Cmd { return d.launchThen(pick, nil) })
	}})
	dialog.Pick(d.Host, "Use "+t.Name+" in", items, 0)
}

func (d *Desk) saveAsTemplate(message session.Message) tea.Cmd {
	options := template.Options{Library: d.Library, Paths: d.Sessions.Paths, Show: d.Sessions.Redactor.Text}
	options.Saved = func(saved library.Template) tea.Cmd {
		d.Host.Notify("Saved " + saved.Name + ".")
		return nil
	}
	return template.Edit(d.Host, options, library.Template{Body: d.Sessions.Redactor.Mask(message.Body()), Images: message.Images})
}
