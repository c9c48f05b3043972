package loadout

import (
	"slices"
	"strings"

	"battlelab/acp/session"
	"battlelab/tui/theme"
)

// Choices writes the model, effort and mode that a spec names. Like all text from here, it is plain and not yet masked.
func Choices(spec session.Spec) string {
	var parts []string
	for _, choice := range [][2]string{{spec.Model, ""}, {spec.Effort, " effort"}, {spec.Mode, " mode"}} {
		if choice[0] != "" {
			parts = append(parts, choice[0]+choice[1])
		}
	}
	return strings.Join(parts, theme.Dot)
}

// Line is one thing that a launch applies.
type Line struct{ Label, Text string }

// Applied lists what a launch applies, leaving out what is not set.
func Applied(spec session.Spec, d session.Description) []Line {
	var kits []string
	for _, kit := range d.Kits {
		if kit.Lessons != "" {
			kit.Name += " with lessons"
		}
		kits = append(kits, kit.Name)
	}
	equipped := strings.Join(kits, ", ")
	if d.Means != "" {
		equipped += theme.Dot + d.Means
	}
	lines := []Line{{"Applies", Choices(spec)}, {"Kits", equipped}, {"Servers", strings.Join(d.Servers, ", ")}, {"Variables", strings.Join(d.Env, ", ")}}
	return slices.DeleteFunc(lines, func(l Line) bool { return l.Text == "" })
}

// InFull is [Applied] with the warnings, and the whole text of each kit.
func InFull(spec session.Spec, d session.Description) string {
	var lines []string
	for _, warning := range d.Warnings {
		lines = append(lines, theme.Caution+" "+warning)
	}
	for _, line := range Applied(spec, d) {
		lines = append(lines, line.Label+": "+line.Text)
	}
	for _, kit := range d.Kits {
		for _, part := range []Line{{"Instructions", kit.Instructions}, {"Lessons", kit.Lessons}} {
			if part.Text != "" {
				lines = append(lines, "", theme.Rule+" "+part.Label+" of "+kit.Name, part.Text)
			}
		}
	}
	if len(lines) == 0 {
		return "Nothing but the harness's own defaults."
	}
	return strings.Join(lines, "\n")
}
