package missions

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/mission"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
)

var (
	create     = keys.Declare("missions.new", "New mission", "n").Hint("new")
	dispatch   = keys.Declare("missions.dispatch", "Dispatch the mission", "d").Hint("dispatch")
	editPlan   = keys.Declare("missions.edit", "Write or edit the mission's plan", "e").Hint("edit plan")
	propose    = keys.Declare("missions.propose", "Have the model propose a plan", "p").Hint("propose")
	open       = keys.Declare("missions.session", "Open a session of the mission", "enter").Hint("session")
	resume     = keys.Declare("missions.resume", "Resume the mission", "r").Hint("resume")
	tick       = keys.Declare("missions.tick", "Tick an objective as met", "t").Hint("tick")
	waive      = keys.Declare("missions.waive", "Waive an objective, or restore it", "w").Hint("waive")
	accept     = keys.Declare("missions.accept", "Read a check command, to accept it", "a")
	closeIt    = keys.Declare("missions.close", "Close the mission, as done or abandoned", "c").Hint("close")
	reopen     = keys.Declare("missions.reopen", "Reopen the mission", "o").Hint("reopen")
	editBrief  = keys.Declare("missions.brief", "Edit the mission's brief", "b").Hint("brief")
	remove     = keys.Declare("missions.delete", "Delete the mission", "x").Hint("delete")
	scrollUp   = keys.Declare("missions.page_up", "Scroll up a page", "pgup")
	scrollDown = keys.Declare("missions.page_down", "Scroll down a page", "pgdown")
)

func refusal(m mission.Mission, step mission.Step) string {
	if err := m.Refuses(step); err != nil {
		return err.Error()
	}
	return ""
}

func (p *Page) actions() []keys.Binding {
	bindings := []keys.Binding{create.Call(func() { p.writing = newBriefForm(p, mission.Mission{Dir: p.Dir}) })}
	m := p.selected()
	if m.ID == "" {
		return bindings
	}
	step := func(action *keys.Action, step mission.Step, do func(mission.Mission) tea.Cmd) keys.Binding {
		return action.Do(func() tea.Cmd { return do(m) }).Unless(func() string { return refusal(m, step) })
	}
	ticking := step(tick, mission.Ticking, p.tick)
	if !slices.ContainsFunc(m.Objectives, func(o mission.Objective) bool { return o.Command == "" && !o.Holds() }) {
		ticking = ticking.Hinted("")
	}
	return append(bindings,
		step(dispatch, mission.Dispatching, p.dispatch),
		step(editPlan, mission.Planning, p.editPlan),
		step(propose, mission.Planning, p.proposeAgain),
		open.Do(func() tea.Cmd { return p.openSession(m) }).Unless(keys.When(len(m.Sessions) == 0, "This mission has had no session yet")),
		step(resume, mission.Resuming, func(m mission.Mission) tea.Cmd { return p.do(p.Missions.Resume, m) }),
		ticking,
		step(closeIt, mission.Abandoning, p.close),
		step(waive, mission.Amending, p.waive),
		step(reopen, mission.Reopening, p.reopen),
		step(editBrief, mission.Rebriefing, func(m mission.Mission) tea.Cmd {
			p.writing = newBriefForm(p, m)
			return nil
		}),
		step(remove, mission.Deleting, p.remove),
		step(accept, mission.Amending, func(m mission.Mission) tea.Cmd {
			if m.ToAccept() < 0 {
				p.host.Notify("No command waits to be accepted.")
			}
			return p.acceptAll(m, p.changed)
		}),
		scrollUp.Call(p.scroll.PageUp), scrollDown.Call(p.scroll.PageDown),
	)
}

func (p *Page) do(step func(id string) (mission.Mission, error), m mission.Mission) tea.Cmd {
	return pane.Fetch(p.host, func() (mission.Mission, error) { return step(m.ID) }, p.changed)
}

func (p *Page) propose(m mission.Mission) tea.Cmd {
	return consult.Run(p.host, p.Assistant, "Planning the mission", func(ctx context.Context) (mission.Mission, error) {
		return p.Missions.Propose(ctx, m.ID)
	}, p.changed)
}

func (p *Page) proposeAgain(m mission.Mission) tea.Cmd {
	if m.State == mission.Draft {
		return p.propose(m)
	}
	dialog.Ask(p.host, "Replace the plan?", "The model's new plan takes the place of this one, with any edits of yours.",
		dialog.Answer{Label: "Keep this plan"}, dialog.Answer{Label: "Replace it", Do: func() tea.Cmd { return p.propose(m) }})
	return nil
}

func (p *Page) dispatch(m mission.Mission) tea.Cmd {
	return p.acceptAll(m, func(m mission.Mission) tea.Cmd {
		return consult.Run(p.host, p.Assistant, "Dispatching the mission", func(ctx context.Context) (mission.Mission, error) {
			return p.Missions.Dispatch(ctx, m.ID, m.Revision)
		}, p.changed)
	})
}

func (p *Page) openSession(m mission.Mission) tea.Cmd {
	if len(m.Sessions) == 1 {
		return p.Show(m.Sessions[0].ID)
	}
	var items []dialog.Item
	for _, s := range slices.Backward(m.Sessions) {
		items = append(items, dialog.Item{Label: s.Loadout, Note: s.ID, Right: theme.Dim.Render(when(s.At)), Do: func() tea.Cmd { return p.Show(s.ID) }})
	}
	dialog.Pick(p.host, "Sessions of the mission", items, 0)
	return nil
}

func when(at time.Time) string { return at.Local().Format("Jan _2 15:04") }

type amendment func(id string, i int, seen mission.Objective) (mission.Mission, error)

func (p *Page) pickObjective(title string, m mission.Mission, amend amendment, whyNot func(mission.Objective) string) tea.Cmd {
	var items []dialog.Item
	for i, o := range m.Objectives {
		items = append(items, dialog.Item{Label: fmt.Sprint(i+1, ". ", o.Text), Right: theme.Dim.Render(o.Status()), Disabled: whyNot(o), Do: func() tea.Cmd {
			return p.do(func(id string) (mission.Mission, error) { return amend(id, i, o) }, m)
		}})
	}
	dialog.Pick(p.host, title, items, max(slices.IndexFunc(m.Objectives, func(o mission.Objective) bool { return !o.Holds() && whyNot(o) == "" }), 0))
	return nil
}

func (p *Page) waive(m mission.Mission) tea.Cmd {
	return p.pickObjective("Waive or restore an objective", m, p.Missions.Waive, func(mission.Objective) string { return "" })
}

func (p *Page) tick(m mission.Mission) tea.Cmd {
	return p.pickObjective("Tick an objective as met", m, p.Missions.Tick, func(o mission.Objective) string {
		if o.Command != "" {
			return "Only its command can meet it"
		}
		return ""
	})
}

func (p *Page) close(m mission.Mission) tea.Cmd {
	answers := []dialog.Answer{{Label: "Keep it open"}}
	if m.Refuses(mission.Finishing) == nil {
		answers = append(answers, dialog.Answer{Label: "Close it as done", Do: func() tea.Cmd { return p.do(p.Missions.Finish, m) }})
	}
	body := fmt.Sprintf("%d of %d objectives are met or waived.", m.Held(), len(m.Objectives))
	if m.State == mission.Running {
		body += " Its supervisor stops, and abandoning it also cancels the running turn."
	}
	dialog.Ask(p.host, "Close the mission?", body, append(answers, dialog.Answer{Label: "Abandon it", Do: func() tea.Cmd { return p.do(p.Missions.Abandon, m) }})...)
	return nil
}

func (p *Page) reopen(m mission.Mission) tea.Cmd {
	body := "It goes back to its plan, which you can edit and dispatch to a new session. What was found of its objectives is cleared."
	if m.State == mission.Running {
		body += " Its supervisor stops, and the running turn is cancelled."
	}
	dialog.Ask(p.host, "Reopen the mission?", body,
		dialog.Answer{Label: "Leave it as it is"}, dialog.Answer{Label: "Reopen it", Do: func() tea.Cmd { return p.do(p.Missions.Reopen, m) }})
	return nil
}

func (p *Page) remove(m mission.Mission) tea.Cmd {
	gone := func(id string) (mission.Mission, error) { return m, p.Missions.Delete(id) }
	dialog.Ask(p.host, "Delete the mission?", p.line(m.Name())+"\n\nIts brief, plan and timeline are lost. Its sessions stay.",
		dialog.Answer{Label: "Keep it"}, dialog.Answer{Label: "Delete it", Do: func() tea.Cmd { return p.do(gone, m) }})
	return nil
}
