package session

import (
	"errors"
	"fmt"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// vetChoices holds what was chosen for a harness's own UI against what its ACP route offers, since
// the UIs pass over a value that they do not know. It gives each choice by its value, and not its name.
func (s *Session) vetChoices(l *link, h harness.Harness, launch harness.Launch, chosen Choices) (Choices, error) {
	m := s.manager
	if err := h.CheckSeat(launch, harness.Seat{Model: chosen.Model, Effort: chosen.Effort, Mode: chosen.Mode}); err != nil {
		return chosen, err
	}
	// Modes are the user's own only where settings decide what is asked. The other UIs refuse one that they lack.
	ownMode := chosen.Mode != "" && h.AsksBySetting()
	if chosen.Model+chosen.Effort == "" && !ownMode || h.Tested == "" || h.Installed(m.Env) != nil {
		return chosen, nil
	}
	ctx, done := m.patiently(l.ctx)
	defer done()
	h.Equipment.Instructions = ""
	options, err := h.Offers(ctx, m.launch(launch.Dir), chosen.Model)
	if problem, ok := errors.AsType[*harness.NotReady](err); ok {
		// Its own UI is where the user signs in.
		s.edit(func() {
			s.root.notice(transcript.Warning, "The model, effort and mode could not be checked: "+problem.Reason)
		})
		return chosen, nil
	} else if err != nil {
		return chosen, err
	}
	for _, want := range []struct {
		category transcript.Category
		word     string
		value    *string
	}{{transcript.Model, "model", &chosen.Model}, {transcript.Effort, "effort", &chosen.Effort}, {transcript.Mode, "mode", &chosen.Mode}} {
		if *want.value == "" {
			continue
		}
		option, _ := options.Find(want.category)
		choice, offered := option.Lookup(*want.value)
		if !offered {
			return chosen, fmt.Errorf("%s has no %s %q; it offers %s", h.Name, want.word, *want.value, offers(option))
		}
		*want.value = choice.Value
	}
	return chosen, nil
}
