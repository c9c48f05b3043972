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

// onTerminal reports whether a harness would start on the terminal route: by choice, or for want of another.
func (l *launcher) onTerminal(o *offer) bool {
	return len(o.Terminal) > 0 && (l.Terminal || len(o.ACP) == 0)
}

// problem is what keeps a harness from starting on that route.
func (l *launcher) problem(o *offer) error {
	if l.onTerminal(o) {
		return o.terminalProblem
	}
	return o.problem
}
