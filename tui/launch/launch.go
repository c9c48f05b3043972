// Package launch is the new-session dialog: a directory, a loadout, a route and perhaps a worktree.
package launch

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/job"
	"battlelab/tui/keys"
	"battlelab/tui/loadout"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
)

var (
	start       = keys.Declare("launch.start", "Start the session, or check a harness again", "enter").Hint("start")
	complete    = keys.Declare("launch.complete", "Complete the directory", "tab").Hint("complete")
	switchRoute = keys.Declare("launch.route", "Choose the route: ACP or terminal", "shift+tab").Hint("route")
	template    = keys.Declare("launch.template", "Start the session, and pick a template for it", "ctrl+t").Hint("template")
	showAll     = keys.Declare("launch.applied", "Show all that the loadout applies", "ctrl+l").Hint("show all")
	runCommand  = keys.Declare("launch.run", "Install or sign in", "ctrl+r")
	copyCommand = keys.Declare("launch.copy", "Copy the install or sign-in command", "ctrl+o").Hint("copy")
)

// Options is where the dialog starts, and where its result goes.
type Options struct {
	Sessions *session.Manager
	Dir      string
	// InPlace keeps a Dir that is in a worktree, where the dialog would start at the directory that it came from.
	InPlace bool
	// Loadout, Harness and Terminal are the choice for a project that has no last one.
	Loadout, Harness string
	Terminal         bool
	Launched         func(*session.Session) tea.Cmd
	// FromTemplate, if set, takes the place of Launched for a session that is to start from a template.
	FromTemplate func(*session.Session) tea.Cmd
}

type launcher struct {
	Options
	survey
	host  pane.Host
	dir   *directory
	tree  tree
	list  list.List
	listY int
	// terminal is the route of the harnesses' rows. chosen is set once the user has picked a row or a route.
	terminal, chosen bool

	ctx    context.Context
	cancel context.CancelFunc
}

// Open shows the dialog at once, and checks the harnesses behind it.
func Open(host pane.Host, options Options) tea.Cmd {
	l := &launcher{Options: options, host: host, dir: newDirectory(options.Sessions.Paths, options.Dir)}
	l.tree.chosen = options.InPlace
	l.ctx, l.cancel = context.WithCancel(context.Background())
	host.Open(l)
	return pane.Fetch(host, func() (survey, error) { return l.look(l.origin(options.Dir)), nil }, func(found survey) tea.Cmd {
		l.survey = found
		l.list.Reset(len(l.rows))
		if l.from != l.Dir {
			l.Dir, l.dir = l.from, newDirectory(l.Sessions.Paths, l.from)
		}
		return tea.Batch(l.dir.list(nil), l.preselect())
	})
}

// inspect checks only the harness in view: each check starts a large program.
func (l *launcher) inspect() tea.Cmd {
	if r := l.selected(); !r.checked && !r.untried && r.problem == nil && !l.onTerminal(r) {
		return tea.Batch(l.describe(), l.check(r, nil))
	}
	return l.describe()
}

func (l *launcher) choose() tea.Cmd {
	l.chosen = true
	return l.inspect()
}

// check looks at the chosen route again, and calls ready, which may be nil, if nothing is wrong with it.
func (l *launcher) check(r *row, ready func() tea.Cmd) tea.Cmd {
	if r.checking {
		return nil
	}
	r.checking = true
	found, terminal := *r.offer, l.onTerminal(r)
	look := func() (offer, error) {
		if found.terminalProblem = found.TerminalInstalled(l.Sessions.Env); found.untried {
			found.problem = found.Installed(l.Sessions.Env)
		} else if !terminal {
			found.report, found.problem = l.Sessions.Check(l.ctx, found.Harness)
			found.checked = true
		}
		return found, nil
	}
	return pane.Async(look, func(found offer, _ error) tea.Cmd {
		*r.offer = found
		r.checking = false
		if ready != nil && l.ctx.Err() == nil && l.selected() == r && l.problem(r) == nil {
			return ready()
		}
		return nil
	})
}

func (l *launcher) switchRoute() tea.Cmd {
	terminal := l.route(l.selected())
	*terminal = !*terminal
	return l.choose()
}

func (l *launcher) Bindings() []keys.Binding {
	r := l.selected()
	launch := func() tea.Cmd { return l.launch(l.Launched) }
	bindings := []keys.Binding{start.Do(launch)}
	if l.problem(r) != nil {
		bindings[0] = start.Do(func() tea.Cmd { return l.check(r, nil) }).Hinted("check again")
	}
	if remedy := (job.Remedy{Harness: &r.Harness, Command: notReady(l.problem(r)).Command}); remedy.Command != "" {
		bindings = append(bindings,
			runCommand.Call(func() {
				remedy.Offer(l.host, l.Sessions, "Then the session starts, if "+r.Name+" is ready.", func() tea.Cmd { return l.check(r, launch) })
			}).Hinted(remedy.Verb()),
			copyCommand.Do(func() tea.Cmd { return l.host.Copy(remedy.Command) }))
	}
	if l.FromTemplate != nil {
		bindings = append(bindings, template.Do(func() tea.Cmd { return l.launch(l.FromTemplate) }).Unless(keys.When(l.problem(r) != nil, "This harness is not ready")))
	}
	if r.isLoadout() {
		bindings = append(bindings, showAll.Call(l.showAll))
	}
	bindings = append(bindings, switchRoute.Do(l.switchRoute).Unless(keys.When(!r.hasBothRoutes(), "This harness has only one route")))
	bindings = append(bindings, l.worktreeBindings()...)
	for _, move := range l.list.Bindings() {
		bindings = append(bindings, move.Do(func() tea.Cmd { return tea.Batch(move.Run(l.host.Notify), l.choose()) }))
	}
	completed := func() tea.Cmd { return tea.Batch(l.dir.complete(), l.followDirectory()) }
	return append(bindings, complete.Do(func() tea.Cmd { return l.host.Hold(l.dir.list(completed)) }), dialog.Dismiss.Call(l.close))
}

func (l *launcher) showAll() {
	r := l.selected()
	body := loadout.InFull(r.spec, r.applies)
	if r.flaw != nil {
		body = r.flaw.Error()
	}
	dialog.Tell(l.host, "What "+r.spec.Loadout+" applies", l.Sessions.Redactor.Text(body))
}

func (l *launcher) close() {
	l.cancel()
	l.host.Close(l)
}

func (l *launcher) launch(then func(*session.Session) tea.Cmd) tea.Cmd {
	spec := l.spec()
	if l.tree.on {
		return l.launchInWorktree(spec, then)
	}
	return l.start(spec, func() (*session.Session, error) { return l.Sessions.Launch(spec) }, then)
}

// start launches, and remembers spec as its project's choice.
func (l *launcher) start(spec session.Spec, launch func() (*session.Session, error), then func(*session.Session) tea.Cmd) tea.Cmd {
	terminal, inWorktree := *l.route(l.selected()), l.tree.on
	var forgotten error
	work := func() (*session.Session, error) {
		s, err := launch()
		if err == nil && !l.InPlace {
			forgotten = l.remember(spec, terminal, inWorktree)
		}
		return s, err
	}
	return pane.Fetch(l.host, work, func(s *session.Session) tea.Cmd {
		l.close()
		if forgotten != nil {
			l.host.Fail(fmt.Errorf("this choice will not be remembered: %w", forgotten))
		}
		return then(s)
	})
}

func (l *launcher) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		if was := l.list.Selected(); l.list.Mouse(msg, l.listY) || l.list.Selected() != was {
			return l.choose()
		}
		return nil
	}
	before := l.dir.Version()
	cmd := l.dir.update(msg)
	if l.dir.Version() == before {
		return cmd
	}
	return tea.Batch(cmd, l.followDirectory())
}
