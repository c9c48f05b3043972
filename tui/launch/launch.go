// Package launch is the new-session dialog: a directory and a harness.
package launch

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
)

var (
	start       = keys.Declare("launch.start", "Start the session, or check a harness again", "enter").Hint("start")
	complete    = keys.Declare("launch.complete", "Complete the directory", "tab").Hint("complete")
	copyCommand = keys.Declare("launch.copy", "Copy the install or sign-in command", "ctrl+o").Hint("copy the command")
)

// offer is a harness and what is known of its route.
type offer struct {
	harness.Harness
	checking, checked bool
	report            harness.Report
	problem           error
}

func (o *offer) notReady() harness.NotReady {
	if problem, ok := errors.AsType[*harness.NotReady](o.problem); ok {
		return *problem
	}
	return harness.NotReady{}
}

// Options is where the dialog starts, and where its result goes.
type Options struct {
	Sessions     *session.Manager
	Dir, Harness string
	Launched     func(*session.Session) tea.Cmd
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
		o := &offer{Harness: h, problem: h.Installed(l.Sessions.Env)}
		if o.notReady().Absent {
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
	if o := l.selected(); !o.checked && o.problem == nil {
		return l.check(o)
	}
	return nil
}

func (l *launcher) check(o *offer) tea.Cmd {
	if o.checking {
		return nil
	}
	o.checking = true
	return pane.Async(
		func() (harness.Report, error) { return l.Sessions.Check(l.ctx, o.Harness) },
		func(report harness.Report, err error) tea.Cmd {
			o.checking, o.checked, o.report, o.problem = false, true, report, err
			return nil
		})
}

func (l *launcher) Bindings() []keys.Binding {
	o := l.selected()
	bindings := []keys.Binding{start.Do(l.launch)}
	if o.problem != nil {
		bindings[0] = start.Do(func() tea.Cmd { return l.check(o) }).Hinted("check again")
	}
	if command := o.notReady().Command; command != "" {
		bindings = append(bindings, copyCommand.Do(func() tea.Cmd { return l.host.Copy(command) }))
	}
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
	spec := session.Spec{Dir: l.dir.path(), Harness: l.selected().ID}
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
