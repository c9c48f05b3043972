package fleet

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/workflow"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

var (
	retry      = keys.Declare("workflow.retry", "Retry the member", "r").Hint("retry")
	goOn       = keys.Declare("workflow.continue", "Continue the run", "c").Hint("continue")
	cancel     = keys.Declare("workflow.cancel", "Cancel the run", "ctrl+x").Hint("cancel run")
	copyAnswer = keys.Declare("workflow.copy", "Copy the member's answer", "y").Hint("copy")
)

// progress is the dialog for one run: its members, and below them what came of the selected one.
type progress struct {
	Options
	run    workflow.Run
	stop   func()
	list   list.List
	listAt int
	pager  pager.Pager
	// paged is the member that the pager has drawn.
	paged workflow.Member
	// steered is set once the user has moved the selection, which until then follows the run.
	steered  bool
	followed int
}

// Open shows a run, and keeps up with it.
func (o Options) Open(id string) tea.Cmd {
	return pane.Fetch(o.Host, func() (workflow.Run, error) { return o.Runs.Find(id) }, func(run workflow.Run) tea.Cmd {
		ctx, stop := context.WithCancel(context.Background())
		p := newProgress(o, run, stop)
		o.Host.Open(p)
		return pane.Follow(ctx, o.Host, pane.StreamEvery, o.Runs.Follow(run.ID), p.apply)
	})
}

func newProgress(o Options, run workflow.Run, stop func()) *progress {
	p := &progress{Options: o, stop: stop}
	p.list.Reset(len(run.Members))
	p.apply(run)
	return p
}

func (p *progress) apply(run workflow.Run) tea.Cmd {
	p.run, p.steered = run, p.steered || p.list.Selected() != p.followed
	if !p.steered {
		if p.followed = slices.IndexFunc(run.Members, func(m workflow.Member) bool { return m.State != workflow.Done }); p.followed < 0 {
			p.followed = len(run.Members) - len(run.Result())
		}
		p.list.Select(p.followed)
	}
	return nil
}

func (p *progress) selected() workflow.Member { return p.run.Members[p.list.Selected()] }

func (p *progress) Title() string { return "Workflow " + p.line(p.run.Workflow.Name) }

func (p *progress) Size() (width, height int) { return dialogWidth, 30 }

// Leave implements [pane.Guard], so that the watch ends with its dialog.
func (p *progress) Leave(then func() tea.Cmd) tea.Cmd {
	p.stop()
	return then()
}

func (p *progress) Bindings() []keys.Binding {
	m, state := p.selected(), p.run.State
	unless := func(condition bool, reason string) func() string {
		if p.run.Elsewhere {
			condition, reason = true, "Another window or command drives this run"
		}
		return keys.When(condition, reason)
	}
	return slices.Concat([]keys.Binding{
		dialog.Accept.Do(p.openSession).Hinted("open").Unless(keys.When(m.Session == "", "It has no session yet")),
		retry.Do(func() tea.Cmd { return p.goOn(m.Name) }).Unless(unless(!m.Retriable(), "It has not failed")),
		goOn.Do(func() tea.Cmd { return p.goOn("") }).Unless(unless(state == workflow.Running || state == workflow.Done, "The run is "+string(state))),
		cancel.Call(func() { p.Cancel(p.run.ID) }).Unless(unless(state == workflow.Cancelled || state == workflow.Done, "The run is "+string(state))),
		copyAnswer.Do(func() tea.Cmd { return p.Host.Copy(p.shown(m.Answer)) }).Unless(keys.When(m.Answer == "", "It has no answer")),
		dialog.Closing(p.Host, p), readOn.Call(p.pager.Down), readBack.Call(p.pager.Up),
	}, p.list.Bindings())
}

func (p *progress) goOn(member string) tea.Cmd {
	id := p.run.ID
	return p.launch(func() (workflow.Plan, error) { return p.Runs.PlanRest(id, member, nil) }, func(workflow.Run) tea.Cmd { return nil })
}

func (p *progress) openSession() tea.Cmd {
	p.stop()
	p.Host.Close(p)
	return p.Show(p.selected().Session)
}

func (p *progress) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok && wheel.Y >= p.listAt+p.list.Len() {
		p.pager.Wheel(wheel)
	} else {
		p.list.Mouse(msg, p.listAt)
	}
	return nil
}

func (p *progress) View(width, height int) pane.Frame {
	var frame pane.Frame
	standing := badge.Progress(p.run.State.Status()) + " " + p.line(p.run.Standing())
	if p.run.Elsewhere {
		standing = text.Join(standing, "in another window or command")
	}
	frame.Add(text.Spread(standing, theme.Dim.Render(p.run.ID), width))
	if p.run.Problem != "" {
		frame.Add(text.Wrap(p.shown(p.run.Problem), width, theme.Bad)...)
	}
	frame.Add("")
	p.listAt = len(frame.Lines)
	frame.Add(p.list.View(width, height/2-p.listAt, p.row)...)
	m := p.selected()
	frame.Add("", text.Rule(theme.Bold.Render(m.Name), p.line(m.Branch), width, theme.Dim))
	if m != p.paged {
		p.paged, p.pager = m, pager.Pager{}
	}
	frame.Stack(p.pager.View(width, height-len(frame.Lines), readOn.Key(), func() []string { return p.detail(m, width) }), "", 0)
	return frame.Sized(height)
}

func (p *progress) row(i, width int, _ bool) string {
	m, phase, phaseWidth := p.run.Members[i], "", 0
	for _, each := range p.run.Workflow.Phases {
		phaseWidth = max(phaseWidth, text.Width(p.line(each.Name)))
	}
	if i == 0 || p.run.Members[i-1].Phase != m.Phase {
		phase = theme.Bold.Render(p.line(m.Phase))
	}
	row, state := transcript.Child{Status: m.State.Status()}, theme.Dim.Render(string(m.State))
	if row.NeedsYou = m.State == workflow.Running && p.NeedsYou(m.Session); row.NeedsYou {
		state = theme.Warn.Render("needs you")
	}
	left := text.Fit(phase, min(phaseWidth, width/4)) + "  " + badge.ChildMark(row) + " " + m.Name + "  " + theme.Dim.Render(p.line(m.Loadout))
	return text.Spread(left, state, width)
}

func (p *progress) detail(m workflow.Member, width int) []string {
	const forgotten = "This project keeps no transcripts, so this was not stored."
	said := func(what, otherwise string, style theme.Style) []string {
		if p.run.Forgotten {
			otherwise = forgotten
		}
		return text.Wrap(cmp.Or(p.shown(what), otherwise), width, style)
	}
	switch m.State {
	case workflow.Done:
		return said(m.Answer, "It finished without a word.", theme.Plain)
	case workflow.Failed:
		return append(said(m.Cause, "", theme.Bad), "", text.Hint(retry.Key(), "tries it again in a new session"))
	case workflow.Running:
		return []string{text.Hint(dialog.Accept.Key(), "opens its session")}
	case workflow.Waiting:
		return []string{theme.Dim.Render("It has not started.")}
	}
	return []string{"It was cut short.", "", text.Hint(goOn.Key(), "continues the run, without redoing finished members")}
}
