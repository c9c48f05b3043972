// Package launch is the new-session dialog: a directory, a harness and a route.
package launch

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/tui/job"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
)

var (
	start       = keys.Declare("launch.start", "Start the session, or check a harness again", "enter").Hint("start")
	complete    = keys.Declare("launch.complete", "Complete the directory", "tab").Hint("complete")
	switchRoute = keys.Declare("launch.route", "Choose the route: ACP or terminal", "shift+tab").Hint("route")
	runCommand  = keys.Declare("launch.run", "Install or sign in", "ctrl+r")
	copyCommand = keys.Declare("launch.copy", "Copy the install or sign-in command", "ctrl+o").Hint("copy")
)

// Options is where the dialog starts, and where its result goes.
type Options struct {
	Sessions     *session.Manager
	Dir, Harness string
	// Terminal chooses the terminal route, for a harness that has both.
	Terminal bool
	Launched func(*session.Session) tea.Cmd
}

type launcher struct {
	Options
	host   pane.Host
	dir    *directory
	offers []*offer
	list   list.List
	listY  int

	ctx    context.Context
	cancel context.CancelFunc
}

// Open shows the dialog at once, and checks the harnesses behind it.
func Open(host pane.Host, options Options) tea.Cmd {
	l := &launcher{Options: options, host: host, dir: newDirectory(options.Sessions.Paths, options.Dir)}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	host.Open(l)
	return tea.Batch(l.dir.list(nil), host.Hold(pane.Async(l.survey, l.surveyed)))
}

// survey sees which programs are there, and puts those first.
func (l *launcher) survey() ([]*offer, error) {
	var present, absent []*offer
	for _, h := range l.Sessions.Catalog {
		o := &offer{Harness: h, problem: h.Installed(l.Sessions.Env), terminalProblem: h.TerminalInstalled(l.Sessions.Env)}
		if o.absent() {
			absent = append(absent, o)
		} else {
			present = append(present, o)
		}
	}
	return append(present, absent...), nil
}

func (l *launcher) surveyed(offers []*offer, _ error) tea.Cmd {
	l.offers = offers
	l.list.Reset(len(offers))
	preferred := slices.IndexFunc(offers, func(o *offer) bool { return o.ID == l.Harness })
	if preferred < 0 {
		preferred = slices.IndexFunc(offers, func(o *offer) bool { return o.problem == nil })
	}
	if preferred < 0 { // someone with no agent yet is shown how to get one
		preferred = slices.IndexFunc(offers, func(o *offer) bool { return o.ID != harness.Shell })
	}
	l.list.Select(preferred)
	return l.checkSelected()
}

func (l *launcher) selected() *offer {
	if len(l.offers) == 0 {
		return &offer{checking: true}
	}
	return l.offers[l.list.Selected()]
}

// checkSelected checks only the harness in view: each check starts a large program.
func (l *launcher) checkSelected() tea.Cmd {
	if o := l.selected(); !o.checked && o.problem == nil && !l.onTerminal(o) {
		return l.check(o, nil)
	}
	return nil
}

// check looks at the chosen route again, and calls ready, which may be nil, if nothing is wrong with it.
func (l *launcher) check(o *offer, ready func() tea.Cmd) tea.Cmd {
	if o.checking {
		return nil
	}
	o.checking = true
	found, terminal := *o, l.onTerminal(o)
	look := func() (offer, error) {
		if found.terminalProblem = found.TerminalInstalled(l.Sessions.Env); !terminal {
			found.report, found.problem = l.Sessions.Check(l.ctx, found.Harness)
			found.checked = true
		}
		return found, nil
	}
	return pane.Async(look, func(found offer, _ error) tea.Cmd {
		*o = found
		o.checking = false
		if ready != nil && l.ctx.Err() == nil && l.selected() == o && l.problem(o) == nil {
			return ready()
		}
		return nil
	})
}

func (l *launcher) remedy(o *offer) job.Remedy {
	return job.Remedy{Harness: &o.Harness, Command: notReady(l.problem(o)).Command}
}

func (l *launcher) switchRoute() tea.Cmd {
	l.Terminal = !l.Terminal
	return l.checkSelected()
}

func (l *launcher) Bindings() []keys.Binding {
	o := l.selected()
	bindings := []keys.Binding{start.Do(l.launch)}
	if l.problem(o) != nil {
		bindings[0] = start.Do(func() tea.Cmd { return l.check(o, nil) }).Hinted("check again")
	}
	if remedy := l.remedy(o); remedy.Command != "" {
		bindings = append(bindings,
			runCommand.Call(func() {
				remedy.Offer(l.host, l.Sessions, "Then the session starts, if "+o.Name+" is ready.", func() tea.Cmd { return l.check(o, l.launch) })
			}).Hinted(remedy.Verb()),
			copyCommand.Do(func() tea.Cmd { return l.host.Copy(remedy.Command) }))
	}
	bindings = append(bindings, switchRoute.Do(l.switchRoute).Unless(keys.When(!o.hasBothRoutes(), "This harness has only one route")))
	for _, move := range l.list.Bindings() {
		bindings = append(bindings, move.Do(func() tea.Cmd { return tea.Batch(move.Run(l.host.Notify), l.checkSelected()) }))
	}
	return append(bindings, complete.Do(func() tea.Cmd { return l.host.Hold(l.dir.list(l.dir.complete)) }), dialog.Dismiss.Call(l.close))
}

func (l *launcher) close() {
	l.cancel()
	l.host.Close(l)
}

func (l *launcher) launch() tea.Cmd {
	spec := session.Spec{Dir: l.dir.path(), Harness: l.selected().ID, Terminal: l.onTerminal(l.selected())}
	return l.host.Hold(pane.Async(
		func() (*session.Session, error) { return l.Sessions.Launch(spec) },
		func(s *session.Session, err error) tea.Cmd {
			if err != nil {
				l.host.Fail(err)
				return nil
			}
			l.close()
			return l.Launched(s)
		}))
}

func (l *launcher) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		l.list.Mouse(msg, l.listY)
		return l.checkSelected()
	}
	return l.dir.update(msg)
}
