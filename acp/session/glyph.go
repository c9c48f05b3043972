package session

import (
	"hash/crc32"
	"slices"

	"battlelab/store/registry"
)

// Glyphs is how many glyphs there are to tell the sessions of one harness apart.
const Glyphs = 12

// GlyphIndex is the session's glyph, from 0.
func (s Status) GlyphIndex() int { return glyphIndex(&s.Session) }

func glyphIndex(record *registry.Session) int {
	if record.Glyph > 0 {
		return (record.Glyph - 1) % Glyphs
	}
	return int(crc32.ChecksumIEEE([]byte(record.ID)) % Glyphs)
}

// chooseGlyph moves a new session off its glyph if a neighbour has the same. It reads the registry.
func (s *Session) chooseGlyph() {
	s.manager.choosingGlyph.Lock()
	defer s.manager.choosingGlyph.Unlock()
	own := s.Status()
	free := make([]int, Glyphs)
	for i := range free {
		free[i] = (own.GlyphIndex() + i) % Glyphs
	}
	for _, other := range s.manager.neighbours(own.Workspace) {
		if len(free) > 1 && other.ID != own.ID {
			free = slices.DeleteFunc(free, func(i int) bool { return i == glyphIndex(&other) })
		}
	}
	s.edit(func() { s.record.Glyph = free[0] + 1 })
}

// neighbours lists the sessions of a workspace's harness, the likeliest to be seen beside a new one first.
func (m *Manager) neighbours(w registry.Workspace) (near []registry.Session) {
	for _, s := range m.all() {
		if status := s.Status(); status.Harness.ID == w.Harness && !status.Archived {
			near = append(near, status.Session)
		}
	}
	slices.SortFunc(near, func(a, b registry.Session) int { return b.Active.Compare(a.Active) })
	if m.nothingStored() {
		return near
	}
	stored, _ := m.registry.Neighbours(w, 4*Glyphs) // at worst, two sessions look alike
	return append(near, stored...)
}
