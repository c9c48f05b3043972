package launch

import (
	"errors"

	"battlelab/acp/harness"
)

// offer is a harness and what is known of its routes.
type offer struct {
	harness.Harness
	// checking, checked, report and problem are about the ACP route. The terminal route needs only its program.
	checking, checked        bool
	report                   harness.Report
	problem, terminalProblem error
	// untried is for a loadout that sets variables. They may be what signs it in, so a check without them says nothing.
	untried bool
}

func notReady(problem error) harness.NotReady {
	if reason, ok := errors.AsType[*harness.NotReady](problem); ok {
		return *reason
	}
	return harness.NotReady{}
}

// absent reports whether no part of the harness is installed.
func (o *offer) absent() bool {
	if len(o.ACP) == 0 {
		return o.terminalProblem != nil
	}
	return notReady(o.problem).Absent && o.terminalProblem != nil
}

func (o *offer) hasBothRoutes() bool { return len(o.ACP) > 0 && len(o.Terminal) > 0 }

// route is where the choice of a row's route is kept. The harnesses share one.
func (l *launcher) route(r *row) (terminal *bool) {
	if r.isLoadout() {
		return &r.spec.Terminal
	}
	return &l.terminal
}

// onTerminal reports whether a row would start on the terminal route: by choice, or for want of another.
func (l *launcher) onTerminal(r *row) bool {
	return len(r.Terminal) > 0 && (*l.route(r) || len(r.ACP) == 0)
}

// problem is what keeps a row's harness from starting on that route.
func (l *launcher) problem(r *row) error {
	if l.onTerminal(r) {
		return r.terminalProblem
	}
	return r.problem
}
