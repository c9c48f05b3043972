package arena

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/battle"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/launch"
	"battlelab/tui/pane"
	"battlelab/tui/picker"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

const dirField = 3

var (
	begin       = keys.Declare("battle.start", "Start the battle", "enter").Hint("start")
	useTemplate = keys.Declare("battle.template", "Use a template as the message, or go back to typing", "ctrl+t").Hint("template")
)

// offer is what the form starts from.
type offer struct {
	dir     string
	targets []session.Target
	last    battle.Lineup
}

// entry is the form for a new battle.
type entry struct {
	Options
	targets        []session.Target
	form           *form.Form
	first          form.Field
	message, check *editor.Editor
	dir            launch.Directory
	loadouts       *form.Checklist
	// template, if set, goes in place of what is typed.
	template *library.Message
	problem  string
	// callOff is set while the checks run.
	callOff context.CancelFunc
}

// Start opens the form, with a message typed already.
func Start(o Options, message string) tea.Cmd {
	return pane.Fetch(o.Host, o.offer, func(offer offer) tea.Cmd {
		o.Host.Open(newEntry(o, offer, message))
		return nil
	})
}

func (o Options) offer() (f offer, err error) {
	if f.targets, err = o.Sessions.Targets(); err != nil {
		return f, err
	}
	if len(f.targets) < 2 {
		return f, errors.New("a battle needs two loadouts or installed harnesses; add a loadout in Settings")
	}
	// From a contender's session, the next battle is still meant for the checkout.
	f.dir = o.Dir
	if tree, found, _ := worktree.Of(o.Sessions, o.Dir); found { // Prepare reports a failure
		f.dir = tree.Repository
	}
	f.last, err = battle.LastLineup(o.Sessions, f.dir)
	return f, err
}

func newEntry(o Options, offer offer, message string) *entry {
	e := &entry{Options: o, targets: offer.targets}
	var options []form.Option
	var ticked []int
	for i, target := range offer.targets {
		option := form.Option{Label: o.line(target.Name)}
		if target.Spec.Loadout != "" {
			option.Note = o.line(text.Join(target.HarnessName, target.Spec.Model, target.Spec.Mode))
		}
		if options = append(options, option); slices.Contains(offer.last.Loadouts, battle.NameOf(target.Spec)) {
			ticked = append(ticked, i)
		}
	}
	e.loadouts = form.NewChecklist(options, ticked...)
	e.message = form.Text(editor.Options{Placeholder: "What each contender is to do"}, message)
	e.check = form.Text(editor.Options{SingleLine: true, Placeholder: "optional, such as go test ./..."}, offer.last.Check)
	e.dir = launch.NewDirectory(o.Sessions.Paths, offer.dir)
	e.setTemplate(nil)
	e.form = form.New(&e.first,
		&form.Field{Label: "Loadouts", Required: true, Note: "two or more, each in its own worktree", Input: e.loadouts},
		&form.Field{Label: "Check", Note: "runs in each worktree at the end", Input: e.check},
		&form.Field{Label: "Directory", Input: e.dir})
	return e
}

func (e *entry) setTemplate(filled *library.Message) {
	e.template, e.first = filled, form.Field{Label: "Message", Required: true, Input: e.message}
	if filled != nil {
		e.first.Note, e.first.Input = "from a template", form.NewButton(text.Cut(e.line(filled.Text), 60), e.start)
	}
}

func (e *entry) pickTemplate() tea.Cmd {
	if e.template != nil {
		e.setTemplate(nil)
		return nil
	}
	return picker.Open(e.Host, picker.Options{
		Library: e.Sessions.Library(), Show: e.show, Changed: e.Sessions.RefreshSecretsSoon,
		Only: &picker.Action{Label: "Use in the battle", Do: func(filled library.Message) tea.Cmd {
			e.setTemplate(&filled)
			return nil
		}},
	})
}

func (e *entry) order() battle.Order {
	order := battle.Order{Dir: e.dir.Path(), Message: session.Typed(e.message.Text()), Check: e.check.Text()}
	if e.template != nil {
		order.Message = session.FromTemplate(*e.template)
	}
	for _, i := range e.loadouts.Ticked() {
		order.Specs = append(order.Specs, e.targets[i].Spec)
	}
	return order
}

func (e *entry) start() tea.Cmd {
	order := e.order()
	if len(order.Specs) < 2 {
		e.problem = "Tick two or more loadouts, with Space"
		e.form.Focus(1)
		return nil
	}
	ctx, callOff := context.WithCancel(context.Background())
	e.problem, e.callOff = "", callOff
	return pane.Async(func() (battle.Plan, error) { return e.Battles.Prepare(ctx, order) }, func(plan battle.Plan, err error) tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		switch e.stopChecking(); {
		case err != nil:
			e.problem = err.Error()
		case plan.LeftOut == 0:
			return e.launch(plan)
		default:
			dialog.Ask(e.Host, "Uncommitted work", LeftOut(plan.LeftOut)+". To give them that work, commit it first.",
				dialog.Answer{Label: "Go back"}, dialog.Answer{Label: "Start without it", Do: func() tea.Cmd { return e.launch(plan) }})
		}
		return nil
	})
}

func (e *entry) stopChecking() {
	e.callOff()
	e.callOff = nil
}

func (e *entry) launch(plan battle.Plan) tea.Cmd {
	lineup := battle.Lineup{Check: plan.Check}
	for _, spec := range plan.Specs {
		lineup.Loadouts = append(lineup.Loadouts, battle.NameOf(spec))
	}
	return pane.Fetch(e.Host, func() (battle.Battle, error) {
		if err := battle.SaveLineup(e.Sessions, plan.Dir, lineup); err != nil {
			return battle.Battle{}, err
		}
		return e.Battles.Start(plan)
	}, func(started battle.Battle) tea.Cmd {
		e.Host.Close(e)
		return compare(e.Options, started)
	})
}

// Leave implements [pane.Guard].
func (e *entry) Leave(then func() tea.Cmd) tea.Cmd {
	if e.callOff != nil {
		e.stopChecking()
	}
	if e.template == nil && strings.TrimSpace(e.message.Text()) == "" {
		return then()
	}
	dialog.Discard(e.Host, "the battle", then)
	return nil
}

func (e *entry) Title() string { return "New battle" }

func (e *entry) Size() (width, height int) { return 90, 28 }

func (e *entry) Bindings() []keys.Binding {
	if e.callOff != nil {
		return []keys.Binding{dialog.Dismiss.Call(e.stopChecking).Hinted("cancel")}
	}
	template := useTemplate.Do(e.pickTemplate)
	if e.template != nil {
		template = template.Hinted("type instead")
	}
	return append([]keys.Binding{begin.Do(e.start), template, dialog.Closing(e.Host, e)}, e.dir.Over(e.form, dirField)...)
}

func (e *entry) Update(msg tea.Msg) tea.Cmd {
	if e.callOff != nil {
		return nil
	}
	return e.form.Update(msg)
}

func (e *entry) View(width, height int) pane.Frame {
	var status []string
	if e.callOff != nil {
		status = []string{theme.Accent.Render(theme.Running + " Checking the loadouts" + theme.Ellipsis)}
	} else if e.problem != "" {
		status = text.FirstOf(text.Wrap(theme.Failed+" "+e.show(e.problem), width, theme.Bad), height/3, width)
	}
	frame := e.form.View(width, e.form.Height(width, max(height-len(status), 1)))
	frame.Add(status...)
	return frame.Focused(e.callOff == nil)
}
