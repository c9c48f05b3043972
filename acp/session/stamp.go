package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"battlelab/acp"
	"battlelab/acp/harness"
	"battlelab/store/config"
	"battlelab/store/lessons"
	"battlelab/store/library"
	"battlelab/store/registry"
	"battlelab/vault"
)

// maxInstructions leaves room in the 128 KiB that Linux allows one argument.
const maxInstructions = 100 << 10

// stamp is what a session's loadout and kits came to at its launch. Secrets are in it by name.
type stamp struct {
	Instructions string                   `json:"instructions,omitempty"`
	Env          config.Env               `json:"env,omitempty"`
	Servers      map[string]config.Server `json:"servers,omitempty"`
	Delegation   bool                     `json:"delegation,omitempty"`
}

func (m *Manager) stamps() registry.Records[stamp] {
	return registry.RecordsOf[stamp](m.registry, "equipment")
}

func (st stamp) empty() bool {
	return st.Instructions == "" && len(st.Env)+len(st.Servers) == 0 && !st.Delegation
}

// gather reads a launch's kits. A later kit's variable goes over an earlier one's, and the loadout's over all.
func (m *Manager) gather(spec Spec, project string) (st stamp, kits []KitDescription, err error) {
	st = stamp{Env: config.Env{}, Servers: map[string]config.Server{}}
	if spec.Loadout != "" {
		settings, err := config.Load(m.Paths.Settings)
		if err != nil {
			return st, nil, err
		}
		st.Delegation = settings.Loadout[spec.Loadout].Delegation
	}
	if len(spec.Kits) > 0 {
		if err := m.RefreshSecrets(); err != nil {
			return st, nil, fmt.Errorf("the kits cannot be checked for secrets: %w", err)
		}
	}
	var parts []string
	for _, name := range spec.Kits {
		kit, err := config.LoadKit(m.Paths, name)
		if err != nil {
			return st, nil, err
		}
		learned, err := lessons.Carried(m.registry, name, project)
		if err != nil {
			return st, nil, err
		}
		d := KitDescription{Name: name, Instructions: m.Redactor.Text(kit.Instructions), Lessons: m.Redactor.Text(learned), SelfLearning: kit.SelfLearning}
		kits, parts = append(kits, d), append(parts, d.Instructions, d.Lessons)
		maps.Copy(st.Env, kit.Env)
		for server := range kit.MCP {
			if _, taken := st.Servers[server]; taken {
				return st, nil, fmt.Errorf("two kits have an MCP server named %s; rename the one in %s", server, name)
			}
		}
		maps.Copy(st.Servers, kit.MCP)
	}
	maps.Copy(st.Env, spec.Env)
	st.Instructions = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	if size := len(st.Instructions); size > maxInstructions {
		return st, nil, fmt.Errorf("the kits' instructions and lessons come to %d bytes, and the limit is %d; use fewer kits", size, maxInstructions)
	}
	return st, kits, nil
}

// opener turns names of secrets into their values.
type opener struct {
	library *library.Library
	secrets []vault.Secret
	err     error
}

func (o *opener) open(env config.Env) map[string]string {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if values[name] = env[name].Text; env[name].Secret == "" {
			continue
		}
		secret, err := o.library.OpenSecret(env[name].Secret)
		if err != nil {
			o.err = errors.Join(o.err, fmt.Errorf("%s needs a stored secret: %w", name, err))
			continue
		}
		values[name], o.secrets = secret.Reveal(), append(o.secrets, secret)
	}
	return values
}

// unstamp opens a stamp's secrets. Those of its servers stay shut on the terminal route, which starts none.
func (m *Manager) unstamp(st stamp, terminal bool) (harness.Equipment, []vault.Secret, error) {
	o := opener{library: m.library}
	e := harness.Equipment{Instructions: st.Instructions, Folder: m.equipmentFolder(), Env: o.open(st.Env)}
	for _, name := range slices.Sorted(maps.Keys(st.Servers)) {
		if s := st.Servers[name]; !terminal {
			e.Servers = append(e.Servers, acp.Server{Name: name, Command: s.Command, URL: s.URL, Env: o.open(s.Env), Headers: o.open(s.Headers)})
		}
	}
	for _, secret := range o.secrets {
		e.Secrets = append(e.Secrets, secret.Reveal())
	}
	return e, o.secrets, o.err
}

func (m *Manager) stampOf(record registry.Session) (stamp, error) {
	if !record.Equipped {
		return stamp{}, nil
	}
	st, found, err := m.stamps().Get(record.ID)
	if err == nil && !found {
		err = errors.New("the record of the kits and environment that it was launched with is gone; start a new session")
	}
	return st, err
}

// MayDelegate reports whether a session's loadout, as it was at the launch, lets its agent open child sessions.
func (m *Manager) MayDelegate(record registry.Session) (bool, error) {
	st, err := m.stampOf(record)
	return st.Delegation, err
}

// dropUnusedStamps removes the stamps of sessions that were launched and never stored.
func (m *Manager) dropUnusedStamps(sessions []*Session) {
	for _, s := range sessions {
		if status := s.Status(); status.Equipped && !status.Stored {
			_ = m.stamps().Delete(s.id) // if it stays, nothing reads it
		}
	}
}
