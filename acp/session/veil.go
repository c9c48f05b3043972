package session

import (
	"strings"
)

// veil is what a session knows of the secrets that its conversation was sent.
type veil struct {
	found uncovered
	// torn is set where one of them could not be found again. Nothing that the harness has from before can then be used.
	torn bool
}

// title makes a harness's title safe to show, or gives "". A title may be a prompt cut off in the middle of a secret.
func (v veil) title(m *Manager, raw string) string {
	const telling = 4
	title := m.Redactor.Text(raw)
	for _, secret := range v.found.values() {
		if value := secret.Reveal(); strings.Contains(title, value[:min(len(value), telling)]) {
			return ""
		}
	}
	if v.torn {
		return ""
	}
	return firstLine(title)
}
