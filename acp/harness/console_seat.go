package harness

import (
	"fmt"
	"slices"
	"strings"
)

// TakesEffort reports whether the harness's own UI can be started at an effort.
func (h Harness) TakesEffort() bool { return h.ui.efforts != nil }

// CheckSeat refuses a choice that the harness's own UI would pass over.
func (h Harness) CheckSeat(launch Launch, seat Seat) error {
	const instead = "leave it out, or use the ACP route"
	switch {
	case h.ui.open == nil && seat.Model+seat.Effort+seat.Mode != "":
		return fmt.Errorf("battlelab cannot give %s a model, effort or mode on the terminal route; %s", h.Name, instead)
	case h.ID == gemini.ID && seat.Mode != "" && seat.Mode != "default" && !geminiTrusts(h.launchEnv(launch), launch.Dir):
		return fmt.Errorf("%s ignores the mode %s in a folder that it does not trust; run gemini there once and trust it", h.Name, seat.Mode)
	case seat.Effort == "" || seat.Effort == "default":
	case !h.TakesEffort():
		return fmt.Errorf("%s takes no effort on the terminal route; %s", h.Name, instead)
	case !slices.Contains(h.ui.efforts, strings.ToLower(seat.Effort)):
		return fmt.Errorf("%s has no effort %q; it offers %s", h.Name, seat.Effort, strings.Join(h.ui.efforts, ", "))
	}
	return nil
}
