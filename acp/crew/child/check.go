package child

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// Check sees that every route is ready and every choice valid. It opens no session.
func Check(ctx context.Context, m *session.Manager, specs ...session.Spec) error {
	c := checker{m, map[string]bool{}, map[[2]string]transcript.Options{}}
	for _, spec := range specs {
		if err := c.check(ctx, spec); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(spec.Loadout, spec.Harness), err)
		}
	}
	return nil
}

// checker asks each harness each question once.
type checker struct {
	sessions *session.Manager
	ready    map[string]bool
	offers   map[[2]string]transcript.Options
}

func (c checker) check(ctx context.Context, spec session.Spec) error {
	description, err := c.sessions.Describe(spec)
	if err != nil {
		return err
	}
	h, err := c.sessions.Catalog.Find(spec.Harness)
	switch {
	case err != nil:
		return err
	case h.ID == harness.Shell:
		return fmt.Errorf("%s would run the message as a command; choose an agent", h.Name)
	case description.Terminal:
		return h.TerminalInstalled(c.sessions.Env)
	case !c.ready[h.ID]:
		if _, err := c.sessions.Check(ctx, h); err != nil {
			return err
		}
		c.ready[h.ID] = true
	}
	return c.choices(ctx, h, spec.Choices)
}

func (c checker) choices(ctx context.Context, h harness.Harness, chosen session.Choices) (err error) {
	for _, want := range []struct {
		category    transcript.Category
		word, value string
	}{{transcript.Model, "model", chosen.Model}, {transcript.Effort, "effort", chosen.Effort}, {transcript.Mode, "mode", chosen.Mode}} {
		if want.value == "" {
			continue
		}
		key := [2]string{h.ID, chosen.Model}
		if _, asked := c.offers[key]; !asked {
			if c.offers[key], err = c.sessions.Offers(ctx, h, chosen.Model); err != nil {
				return err
			}
		}
		option, _ := c.offers[key].Find(want.category)
		if _, offered := option.Lookup(want.value); !offered {
			var values []string
			for _, choice := range option.Choices {
				values = append(values, choice.Value)
			}
			return fmt.Errorf("it has no %s %q; it offers %s", want.word, want.value, c.sessions.Redactor.Text(cmp.Or(strings.Join(values, ", "), "none")))
		}
	}
	return nil
}
