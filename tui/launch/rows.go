package launch

import (
	"errors"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/tui/pane"
)

// row is a loadout, or a harness with its defaults. The rows of one harness share what is known of it.
type row struct {
	*offer
	// spec has the route that is chosen, if it is a loadout's.
	spec session.Spec
	// applies is what a loadout was last seen to apply, and flaw why it cannot be launched.
	applies session.Description
	flaw    error
}

func (r *row) isLoadout() bool { return r.spec.Loadout != "" }

// survey is what the dialog reads as it opens.
type survey struct {
	rows []*row
	// mistake is why the loadouts cannot be read.
	mistake    error
	remembered []choice
	// from is the directory that the dialog starts at.
	from, project string
}

// look puts the loadouts first, and then the harnesses whose programs are there.
func (l *launcher) look(dir string) (s survey) {
	var present, absent []*row
	for _, h := range l.Sessions.Catalog {
		o := &offer{Harness: h, problem: h.Installed(l.Sessions.Env), terminalProblem: h.TerminalInstalled(l.Sessions.Env)}
		if r := (&row{offer: o, spec: session.Spec{Harness: h.ID}}); o.absent() {
			absent = append(absent, r)
		} else {
			present = append(present, r)
		}
	}
	harnesses := slices.Concat(present, absent)
	var specs []session.Spec
	specs, s.mistake = l.Sessions.Loadouts()
	if mistake, ok := errors.AsType[*config.Mistake](s.mistake); ok {
		mistake.Path = filepath.Base(mistake.Path) // the whole path would crowd out the line and the cause
	}
	for _, spec := range specs {
		r := &row{spec: spec}
		if h, err := l.Sessions.Catalog.Find(spec.Harness); err != nil {
			r.offer, r.flaw = &offer{Harness: h, untried: true}, err
		} else {
			r.offer = harnesses[slices.IndexFunc(harnesses, func(r *row) bool { return r.ID == h.ID })].offer
			if spec.Dir = dir; l.setsVariables(spec) {
				own := *r.offer
				r.offer, own.untried = &own, true
			}
		}
		s.rows = append(s.rows, r)
	}
	s.rows = append(s.rows, harnesses...)
	s.remembered, s.from, s.project = l.recallAll(), dir, projectKey(dir)
	return s
}

func (l *launcher) setsVariables(spec session.Spec) bool {
	if len(spec.Env) > 0 || len(spec.Kits) == 0 {
		return len(spec.Env) > 0
	}
	applies, _ := l.Sessions.Describe(spec) // a flaw shows when the row is selected
	return len(applies.Env) > 0
}

func (l *launcher) selected() *row {
	if len(l.rows) == 0 {
		return &row{offer: &offer{checking: true}}
	}
	return l.rows[l.list.Selected()]
}

// spec is what Enter would launch.
func (l *launcher) spec() session.Spec {
	r := l.selected()
	spec := r.spec
	spec.Dir, spec.Terminal = l.dir.path(), l.onTerminal(r)
	return spec
}

// describe reads what the selected loadout would apply, in the directory and on the route as they are now.
func (l *launcher) describe() tea.Cmd {
	r, spec := l.selected(), l.spec()
	if _, err := l.Sessions.Catalog.Find(spec.Harness); err != nil || !r.isLoadout() {
		return nil
	}
	work := func() (session.Description, error) {
		at := spec
		if _, err := session.Directory(at.Dir); err != nil { // it is still being typed
			at.Dir = l.Dir
		}
		return l.Sessions.Describe(at)
	}
	return pane.Async(work, func(applies session.Description, err error) tea.Cmd {
		if spec.Dir == l.dir.path() && spec.Terminal == l.onTerminal(r) {
			r.applies, r.flaw = applies, err
		}
		return nil
	})
}
