package missions

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/mission"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/picker"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

var start = keys.Declare("missions.start", "START: create the mission and have the model plan it", "ctrl+s", "ctrl+enter", "super+enter").Hint("START")

// briefForm is the new-mission page. It stores and sends nothing until it is started.
type briefForm struct {
	*form.Form
	page           *Page
	project, brief *editor.Editor
}

func newBriefForm(p *Page) *briefForm {
	f := &briefForm{
		page:    p,
		project: form.Text(editor.Options{SingleLine: true, Limit: 4096}, p.Assistant.Sessions.Paths.Abbreviate(p.Dir)),
		brief:   form.Text(editor.Options{Placeholder: "What is to be done, and how you will know that it is", Limit: mission.LongestBrief}, ""),
	}
	brief := &form.Field{Label: "Brief", Required: true, Input: f.brief, Rows: 9}
	f.Form = form.New(
		&form.Field{Label: "Project", Required: true, Input: f.project}, brief,
		&form.Field{Input: form.NewButton("Template", f.pickTemplate)},
		&form.Field{Input: form.NewButton("START", f.start), Help: "The model proposes a plan. No agent runs until you dispatch that."},
		&form.Field{Input: form.NewButton("Plan by hand", func() tea.Cmd { return f.create(p.editPlan) })},
	)
	f.Focus(1)
	return f
}

func (f *briefForm) Bindings() []keys.Binding {
	return append([]keys.Binding{
		start.Do(f.start),
		keys.Templates.Do(f.pickTemplate).Hinted("template"),
		dialog.Dismiss.Do(func() tea.Cmd { return f.Leave(func() tea.Cmd { return nil }) }).Hinted("cancel"),
	}, f.Form.Bindings()...)
}

// Leave implements [pane.Guard].
func (f *briefForm) Leave(then func() tea.Cmd) tea.Cmd {
	leave := func() tea.Cmd {
		f.page.writing = nil
		return then()
	}
	if strings.TrimSpace(f.brief.Text()) == "" {
		return leave()
	}
	dialog.Discard(f.page.host, "the brief", leave)
	return nil
}

func (f *briefForm) pickTemplate() tea.Cmd {
	sessions := f.page.Assistant.Sessions
	return picker.Open(f.page.host, picker.Options{
		Library: sessions.Library(), Show: sessions.Redactor.Text, Changed: sessions.RefreshSecretsSoon,
		Only: &picker.Action{
			Label: "Insert into mission brief", Do: f.appendTemplate,
			NoSecrets: "A brief is stored and goes to a model, so it takes no template with a secret field",
		},
	})
}

func (f *briefForm) appendTemplate(filled library.Message) tea.Cmd {
	added := f.page.Assistant.Sessions.Redactor.Text(filled.Text)
	if !f.brief.Empty() {
		added = "\n\n" + added
	}
	end := len(f.brief.Text())
	if err := f.brief.Replace(end, end, added); err != nil {
		f.page.host.Fail(err)
	}
	f.Focus(1)
	return nil
}

func (f *briefForm) start() tea.Cmd { return f.create(f.page.propose) }

// create stores the draft first, so that no failure of what follows loses the brief.
func (f *briefForm) create(then func(mission.Mission) tea.Cmd) tea.Cmd {
	p, project, brief := f.page, strings.TrimSpace(f.project.Text()), f.brief.Text()
	if project == "" {
		f.Focus(0)
		p.host.Notify("A mission needs a project; give its directory.")
		return nil
	}
	dir := p.Assistant.Sessions.Paths.Expand(project, p.Dir)
	return pane.Fetch(p.host, func() (mission.Mission, error) { return p.Missions.Create(dir, brief) }, func(m mission.Mission) tea.Cmd {
		p.writing = nil
		return tea.Batch(p.changed(m), then(m))
	})
}
