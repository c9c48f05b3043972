package overview_test

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/assist/digest"
	"battlelab/tui/overview"
)

func noted() overview.Extras {
	return overview.Extras{
		Recap:  overview.Note{Note: digest.Note{Lines: []string{"Found the cause.", "Fixing it."}, At: time.Now().Add(-3 * time.Hour)}},
		Review: overview.Note{Note: digest.Note{Lines: []string{"It waits."}, NeedsYou: true, Reason: "Pick one.", At: time.Now()}},
		Links:  []overview.Link{{Title: "Older", Source: true}, {Title: "Newer"}},
	}
}

func TestNotesAndLinks(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*overview.Extras)
		sees   string
	}{
		"current ones lead": {func(*overview.Extras) {}, "Review just now ! Needs you. Pick one. It waits. Recap 3h ago - Found the cause. - Fixing it. Taken from Older Handed to Newer /linked goes there Context"},
		"all is well":       {func(e *overview.Extras) { e.Review.NeedsYou = false }, "✓ Does not need you. It waits."},
		"an old one":        {func(e *overview.Extras) { e.Recap.At = time.Now().Add(-50 * time.Hour) }, "Recap 2d ago"},
		"out of date":       {func(e *overview.Extras) { e.Recap.Outdated = true }, "Add a test Recap out of date · /recap - Found the cause."},
	} {
		extras := noted()
		c.change(&extras)
		drawn := ansi.Strip(strings.Join(overview.View(reopened(), "~/shop", 30, extras), "\n"))
		if !strings.Contains(strings.Join(strings.Fields(drawn), " "), c.sees) {
			t.Errorf("%s: want %q in\n%s", name, c.sees, drawn)
		}
	}
}
