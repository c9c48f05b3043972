package session

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"battlelab/acp"
	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

func (m *Manager) equipmentFolder() string { return filepath.Join(m.Paths.State, "equipment") }

func (s *Session) instructionsPath() string {
	return filepath.Join(s.manager.equipmentFolder(), s.id+".md")
}

func equipmentHolder(id string) string { return id + "/equipment" }

const noDelegation = "The tools to delegate and spawn are not offered: "

// equip adds what the session was stamped with to its harness, and says in the conversation what it will go without.
func (s *Session) equip(h *harness.Harness, launch harness.Launch, record registry.Session) error {
	m := s.manager
	st, err := m.stampOf(record)
	if err != nil {
		return err
	}
	equipment, secrets, err := m.unstamp(st, record.Terminal)
	if err != nil {
		return err
	}
	if len(secrets) > 0 {
		m.secrets.Hold(equipmentHolder(s.id), secrets)
		_ = m.RefreshSecrets() // these values are known whatever else is not
	}
	equipment.File = s.instructionsPath()
	h.Equipment = equipment
	servers := slices.Sorted(maps.Keys(st.Servers))
	var own []acp.Server
	if m.Servers != nil && !record.Terminal {
		own = m.Servers(record)
	}
	for _, server := range own {
		if slices.Contains(servers, server.Name) {
			return fmt.Errorf("a kit has an MCP server named %s, as battlelab's own is; rename it, and start a new session", server.Name)
		}
		servers = append(servers, server.Name)
	}
	warnings := shortfalls(*h, launch, record.Terminal, servers)
	switch {
	case !st.Delegation:
	case record.Terminal:
		warnings = append(warnings, noDelegation+"they are only for the ACP route.")
	case !m.Window:
		warnings = append(warnings, noDelegation+"outside the workbench, nobody could approve a launch.")
	}
	for _, server := range own {
		// What our own servers are given stays off command lines, as a secret does.
		h.Equipment.Servers = append(h.Equipment.Servers, server)
		h.Equipment.Secrets = slices.AppendSeq(h.Equipment.Secrets, maps.Values(server.Env))
	}
	s.edit(func() {
		s.record.Briefed = s.record.Briefed && record.Prompted && record.Conversation != ""
		for _, warning := range warnings {
			s.root.noticeOnce(s.root.text(warning))
		}
	})
	return nil
}

// unequip clears up after a process. Its secrets stay masked for as long as the session is open.
func (s *Session) unequip() {
	_ = os.Remove(s.instructionsPath()) // few launches write one
}

// preface gives the instructions that are still to go ahead of a message, or "". A command would become text behind them.
func (s *Session) preface(instructions string, message Message) string {
	if s.record.Briefed || message.Command && message.looksLikeCommand() {
		return ""
	}
	return instructions
}

// briefed shows the instructions that have gone ahead of a message.
func (s *Session) briefed(instructions string) {
	if instructions != "" {
		s.record.Briefed = true
		s.root.notice(transcript.Info, "The kits' instructions went ahead of your message:\n"+instructions)
	}
}

func prefaced(instructions, text string) string {
	if instructions == "" {
		return text
	}
	return harness.Prefaced(instructions, text)
}
