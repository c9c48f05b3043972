package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// change is a new value for an option, on its way to the harness.
type change struct {
	option transcript.Option
	value  string
}

// SetOption changes an option. Messages wait until the harness has taken the change.
func (s *Session) SetOption(option transcript.Option, value string) {
	s.edit(func() { s.change(change{option, value}) })
}

// CycleMode moves to the mode after the one last asked for.
func (s *Session) CycleMode() {
	s.edit(func() {
		if s.link == nil {
			return
		}
		mode, ok := s.link.options.Find(transcript.Mode)
		if !ok {
			return
		}
		for _, pending := range s.link.changes {
			if pending.option.ID == mode.ID {
				mode.Value = pending.value
			}
		}
		next := (slices.Index(mode.Choices, mode.Current()) + 1) % len(mode.Choices)
		s.change(change{mode, mode.Choices[next].Value})
	})
}

func (s *Session) change(c change) {
	l := s.link
	if l == nil || !l.ready {
		return
	}
	if l.changes = append(l.changes, c); len(l.changes) == 1 {
		s.spawn(func() { s.applyChange(l, c) })
	}
}

// applyChange makes the first of the waiting changes. They go one at a time, so the last one asked for wins.
func (s *Session) applyChange(l *link, c change) {
	err := s.setOption(l, c)
	s.edit(func() {
		if err != nil && l.ready {
			s.root.notice(transcript.Error, err.Error())
			s.pauseQueue()
		}
		if l.changes = l.changes[1:]; len(l.changes) > 0 {
			next := l.changes[0]
			s.spawn(func() { s.applyChange(l, next) })
		}
	})
}

func (s *Session) setOption(l *link, c change) error {
	ctx, done := s.manager.patiently(l.ctx)
	defer done()
	if err := l.conn.SetOption(ctx, c.option, c.value); err != nil {
		return fmt.Errorf("%s could not be set to %s: %w", c.option.Name, c.value, err)
	}
	return nil
}

// applyChoices sets a starting session's options: those chosen now, and otherwise those that it last had,
// since some harnesses forget them and come back with more freedom than they were left with.
func (s *Session) applyChoices(l *link, h harness.Harness, chosen Choices, last registry.Details) error {
	if chosen.Ask && chosen.Mode == "" && !slices.Contains(h.AskingModes(), last.Mode) {
		chosen.Mode = askingMode(h, s.Status().Options)
		if chosen.Mode == "" && len(h.Asking) > 0 {
			return errors.New("it offers no mode that is known to ask before acting; choose a mode yourself")
		}
	}
	// The model goes first: it decides which efforts there are.
	for _, want := range []struct {
		category           transcript.Category
		word, chosen, last string
	}{
		{transcript.Model, "model", chosen.Model, last.Model},
		{transcript.Effort, "effort", chosen.Effort, last.Effort},
		{transcript.Mode, "mode", chosen.Mode, last.Mode},
	} {
		value := cmp.Or(want.chosen, want.last)
		if value == "" {
			continue
		}
		option, _ := s.Status().Options.Find(want.category)
		choice, offered := option.Lookup(value)
		switch {
		case offered && choice.Value != option.Value:
			if err := s.setOption(l, change{option, choice.Value}); err != nil {
				return err
			}
		case offered:
		case want.chosen != "" || want.category == transcript.Mode:
			return fmt.Errorf("it has no %s %q; it offers %s", want.word, value, offers(option))
		default:
			s.edit(func() {
				s.root.notice(transcript.Warning, fmt.Sprintf("The %s %s is no longer on offer.", want.word, value))
			})
		}
	}
	return nil
}

func askingMode(h harness.Harness, options transcript.Options) string {
	mode, _ := options.Find(transcript.Mode)
	for _, asking := range append([]string{mode.Value}, h.AskingModes()...) {
		if _, offered := mode.Lookup(asking); offered && slices.Contains(h.AskingModes(), asking) {
			return asking
		}
	}
	return ""
}

func offers(option transcript.Option) string {
	var values []string
	for _, choice := range option.Choices {
		values = append(values, choice.Value)
	}
	return cmp.Or(strings.Join(values, ", "), "none")
}

// rememberOptions records the options in force. Those that a harness comes up with, before ours are put back, do not count.
func (s *Session) rememberOptions(l *link) {
	if !l.ready {
		return
	}
	value := func(category transcript.Category) string {
		option, _ := l.options.Find(category)
		return s.root.text(option.Value)
	}
	s.record.Model, s.record.Effort, s.record.Mode = value(transcript.Model), value(transcript.Effort), value(transcript.Mode)
}
