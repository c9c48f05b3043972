package session

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"battlelab/acp/harness"
	"battlelab/store/registry"
)

// Description is what a launch will apply, beside its harness and choices. It holds no value of any variable.
type Description struct {
	// Terminal is the route that it will take.
	Terminal bool
	Kits     []KitDescription
	// Means says how the instructions go in, such as "added to its system prompt". It is "" if there are none.
	Means string
	// Servers names the MCP servers that the harness will be given.
	Servers []string
	// Env names the variables, each as NAME or as "NAME (secret: name)".
	Env      []string
	Warnings []string
}

// KitDescription is one kit of a launch, with its lessons for the launch's project.
type KitDescription struct {
	Name, Instructions, Lessons string
	SelfLearning                bool
}

// Describe reads what a launch would apply, and starts nothing. An error is one that the launch would give too.
func (m *Manager) Describe(spec Spec) (Description, error) {
	p, err := m.plan(spec)
	return p.Description, err
}

// ComposerCarries is the warning for a terminal whose harness has no means to take instructions.
const ComposerCarries = "The kits' instructions go with the first message from the composer. What you type in the pane does not carry them."

// launchPlan is a launch that has passed every check that needs no process.
type launchPlan struct {
	Description
	workspace registry.Workspace
	stamp     stamp
}

func (m *Manager) plan(spec Spec) (p launchPlan, err error) {
	h, err := m.Catalog.Find(spec.Harness)
	if err != nil {
		return p, err
	}
	dir, err := Directory(spec.Dir)
	if err != nil {
		return p, err
	}
	p.workspace = registry.Workspace{Dir: dir, Harness: spec.Harness, Project: projectOf(dir)}
	p.Terminal = spec.Route == TerminalRoute || spec.Terminal && spec.Route != ACPRoute || len(h.ACP) == 0
	if p.stamp, p.Kits, err = m.gather(spec, p.workspace.Project); err != nil {
		return p, err
	}
	for _, name := range slices.Sorted(maps.Keys(p.stamp.Env)) {
		if err := h.CheckVariable(name); err != nil {
			return p, err
		}
		if secret := p.stamp.Env[name].Secret; secret != "" {
			name += " (secret: " + secret + ")"
		}
		p.Env = append(p.Env, name)
	}
	launch := m.launch(dir)
	if h.Equipment, _, err = m.unstamp(p.stamp, p.Terminal); err != nil {
		return p, err
	}
	if p.stamp.Instructions != "" {
		p.Means = h.Means(launch, p.Terminal)
	}
	if h.RefusesServers(launch, p.Terminal) == "" {
		p.Servers = slices.Sorted(maps.Keys(p.stamp.Servers))
	}
	p.Warnings = shortfalls(h, launch, p.Terminal, slices.Sorted(maps.Keys(p.stamp.Servers)))
	if p.Terminal && p.Means == harness.Ahead {
		p.Warnings = append(p.Warnings, ComposerCarries)
	}
	if p.Terminal {
		err = h.CheckSeat(launch, harness.Seat{Model: spec.Model, Effort: spec.Effort, Mode: spec.Mode})
	}
	return p, err
}

// shortfalls says what of its equipment a launch will go without.
func shortfalls(h harness.Harness, launch harness.Launch, terminal bool, servers []string) (warnings []string) {
	if len(servers) > 0 {
		if reason := h.RefusesServers(launch, terminal); reason != "" {
			warnings = append(warnings, notStarted(servers, reason))
		}
	}
	if h.Equipment.Instructions != "" && h.Means(launch, terminal) == "" {
		warnings = append(warnings, "The kits' instructions are left out: a shell would run them.")
	}
	if len(h.Equipment.Secrets) > 0 && h.Tested == "" && h.ID != harness.Shell {
		warnings = append(warnings, h.Name+" is untested: it may put the secrets that it is given in a file or on a command line.")
	}
	return warnings
}

func notStarted(servers []string, reason string) string {
	return fmt.Sprintf("MCP servers not started (%s): %s.", strings.Join(servers, ", "), reason)
}
