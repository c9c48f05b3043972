package session

import "battlelab/store/config"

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

// Describe reads what a launch would apply. An error is one that the launch would give too.
func (m *Manager) Describe(spec Spec) (d Description, err error) {
	for _, name := range spec.Kits {
		kit, err := config.LoadKit(m.Paths, name)
		if err != nil {
			return d, err
		}
		d.Kits = append(d.Kits, KitDescription{Name: name, Instructions: kit.Instructions, SelfLearning: kit.SelfLearning})
	}
	return d, nil
}
