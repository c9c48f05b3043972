package missions

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/mission"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/launch"
	"battlelab/tui/pane"
	"battlelab/tui/picker"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

var (
	start     = keys.Declare("missions.start", "START: create the mission and have the model plan it", "ctrl+s", "ctrl+enter", "super+enter").Hint("START")
	saveBrief = keys.Declare("missions.save_brief", "Save the brief", "ctrl+s", "ctrl+enter", "super+enter").Hint("save")
)

// briefForm is the new-mission page, which also edits a brief. It stores and sends nothing until it is started.
type briefForm struct {
	*form.Form
	page    *Page
	project launch.Directory
	brief   *editor.Editor
	// was has no id for a new mission.
	was mission.Mission
}

func newBriefForm(p *Page, was mission.Mission) *briefForm {
	f := &briefForm{
		page: p, was: was,
		project: launch.NewDirectory(p.Assistant.Sessions.Paths, was.Dir),
		brief:   form.Text(editor.Options{Placeholder: "What is to be done, and how you will know that it is", Limit: mission.LongestBrief}, was.Brief),
	}
	brief := &form.Field{Label: "Brief", Required: true, Input: f.brief, Rows: 9}
	buttons := []*form.Field{{Input: form.NewButton("Save", f.save)}}
	if was.ID == "" {
		buttons = []*form.Field{
			{Input: form.NewButton("START", f.start), Help: "The model proposes a plan. No agent runs until you dispatch that."},
			{Input: form.NewButton("Plan by hand", func() tea.Cmd { return f.store(p.editPlan) })},
		}
	}
	f.Form = form.New(append([]*form.Field{
		{Label: "Project", Required: true, Input: f.project}, brief, {Input: form.NewButton("Template", f.pickTemplate)},
	}, buttons...)...)
	f.Focus(1)
	return f
}

func (f *briefForm) title() string {
	if f.was.ID != "" {
		return "The mission's brief"
	}
	return "New mission"
}

func (f *briefForm) Bindings() []keys.Binding {
	finish := start.Do(f.start)
	if f.was.ID != "" {
		finish = saveBrief.Do(f.save)
	}
	return append([]keys.Binding{
		finish,
		keys.Templates.Do(f.pickTemplate).Hinted("template"),
		dialog.Dismiss.Do(func() tea.Cmd { return f.Leave(func() tea.Cmd { return nil }) }).Hinted("cancel"),
	}, f.project.Over(f.Form, 0)...)
}

// Leave implements [pane.Guard].
func (f *briefForm) Leave(then func() tea.Cmd) tea.Cmd {
	leave := func() tea.Cmd {
		f.page.writing = nil
		return then()
	}
	if strings.TrimSpace(f.brief.Text()) == f.was.Brief {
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

func (f *briefForm) start() tea.Cmd { return f.store(f.page.propose) }

func (f *briefForm) save() tea.Cmd { return f.store(func(mission.Mission) tea.Cmd { return nil }) }

// store comes first, so that no failure of what follows loses the brief.
func (f *briefForm) store(then func(mission.Mission) tea.Cmd) tea.Cmd {
	p, project, brief := f.page, strings.TrimSpace(f.project.Text()), f.brief.Text()
	if project == "" {
		f.Focus(0)
		p.host.Notify("A mission needs a project; give its directory.")
		return nil
	}
	dir := f.project.Path()
	put := func() (mission.Mission, error) {
		if f.was.ID != "" {
			return p.Missions.SetBrief(f.was.ID, dir, brief)
		}
		return p.Missions.Create(dir, brief)
	}
	return pane.Fetch(p.host, put, func(m mission.Mission) tea.Cmd {
		p.writing = nil
		return tea.Batch(p.changed(m), then(m))
	})
}
