package library

// PrepareSearch does the slow part of a snapshot's first search, so that a pane can have it done off its event loop.
func (s *Snapshot) PrepareSearch() {
	if len(s.Templates) > 0 {
		s.searchTexts()
	}
}
