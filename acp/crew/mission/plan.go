package mission

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"battlelab/redact"
	"battlelab/store/library"
)

// The limits. Lengths are in characters.
const (
	MostObjectives   = 6
	LongestBrief     = 100_000
	LongestObjective = 1000
	LongestCommand   = 4000
)

// ErrChanged means that the plan is no longer the one that the user had in front of them.
var ErrChanged = errors.New("the plan was changed in another window meanwhile")

func checkText(what, text string, longest int) error {
	switch length := utf8.RuneCountInString(text); {
	case length == 0:
		return fmt.Errorf("%s is empty; write it first", what)
	case length > longest:
		return fmt.Errorf("%s has %d characters; shorten it to %d", what, length, longest)
	}
	return nil
}

// Check tidies an objective, and says what is wrong with it.
func (o Objective) Check(redactor *redact.Redactor) (Objective, error) {
	o.Text, o.Command = strings.Join(strings.Fields(redactor.Text(o.Text)), " "), strings.TrimSpace(o.Command)
	if err := checkText("the objective", o.Text, LongestObjective); err != nil || o.Command == "" {
		return o, err
	}
	for _, r := range o.Command {
		if invisible(r) {
			return o, fmt.Errorf("the command holds a line break or a character that cannot be seen (%U); write it as one plain line, or put it in a script", r)
		}
	}
	if redactor.Text(o.Command) != o.Command || library.HoldsMask(o.Command) {
		return o, errors.New("the command holds a secret or the mask of one, and would be stored; put it in a script")
	}
	return o, checkText("the command", o.Command, LongestCommand)
}

func invisible(r rune) bool {
	const brailleBlank = '\u2800'
	return !unicode.IsPrint(r) || r == utf8.RuneError || r == brailleBlank || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// checked is a plan as it may be stored, whoever wrote it. It has no finding, waiver or acceptance.
func (ms *Missions) checked(p Plan) (Plan, error) {
	switch n := len(p.Objectives); {
	case n == 0:
		return p, errors.New("the plan has no objective; add one")
	case n > MostObjectives:
		return p, fmt.Errorf("the plan has %d objectives; keep at most %d", n, MostObjectives)
	case p.Loadout == "":
		return p, errors.New("the plan has no loadout; choose one")
	}
	p.Objectives = slices.Clone(p.Objectives)
	for i, o := range p.Objectives {
		var err error
		if p.Objectives[i], err = (Objective{Text: o.Text, Command: o.Command}).Check(ms.sessions.Redactor); err != nil {
			return p, fmt.Errorf("objective %d: %w", i+1, err)
		}
	}
	if _, err := ms.sessions.Loadout(p.Loadout); err != nil {
		return p, err
	}
	p.Message = strings.TrimSpace(ms.sessions.Redactor.Text(p.Message))
	return p, checkText("the opening message", p.Message, LongestBrief)
}

// SetPlan replaces the plan that a mission had at a revision, or fails with [ErrChanged].
func (ms *Missions) SetPlan(id string, revision int, plan Plan) (Mission, error) {
	return ms.setPlan(id, revision, plan, "You saved the plan.")
}

func (ms *Missions) setPlan(id string, revision int, plan Plan, note string) (Mission, error) {
	if err := ms.refreshSecrets(); err != nil {
		return Mission{}, err
	}
	plan, err := ms.checked(plan)
	if err != nil {
		return Mission{}, err
	}
	return ms.take(id, Planning, func(m *Mission) error {
		if m.Revision != revision {
			return ErrChanged
		}
		for i := range plan.Objectives {
			o := &plan.Objectives[i]
			for _, old := range m.Objectives {
				if old.Command == o.Command && o.Seal == "" {
					o.Seal, o.Waived = old.Seal, old.Waived && old.Text == o.Text
				}
			}
		}
		m.Plan, m.Revision = plan, m.Revision+1
		m.enter(Planned, "")
		m.note(note)
		return nil
	})
}

// amend edits the objective at an index, if it is still the one that the user saw.
func (ms *Missions) amend(id string, step Step, i int, seen Objective, edit func(*Objective) (did string)) (Mission, error) {
	return ms.take(id, step, func(m *Mission) error {
		if i < 0 || i >= len(m.Objectives) || m.Objectives[i].Text != seen.Text || m.Objectives[i].Command != seen.Command {
			return ErrChanged
		}
		m.note(fmt.Sprintf("You %s objective %d.", edit(&m.Objectives[i]), i+1))
		m.Revision++
		return nil
	})
}

// Accept lets an objective's command run. Call it only once the user has seen all of that, and agreed.
func (ms *Missions) Accept(id string, i int, seen Objective) (Mission, error) {
	if _, err := seen.Check(ms.sessions.Redactor); err != nil {
		return Mission{}, err
	}
	return ms.amend(id, Amending, i, seen, func(o *Objective) string {
		o.Seal = seal(o.Command)
		return "accepted the command of"
	})
}

// Waive lets the mission go to review without an objective, or takes that back.
func (ms *Missions) Waive(id string, i int, seen Objective) (Mission, error) {
	return ms.amend(id, Amending, i, seen, func(o *Objective) string {
		if o.Waived, o.Finding = !seen.Waived, (Finding{}); o.Waived {
			return "waived"
		}
		return "restored"
	})
}
