package desk

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/overview"
	"battlelab/tui/widget/dialog"
)

// noteHandoff learns the way forward from a handoff's source. Only the new session's record has the link.
func (d *Desk) noteHandoff(status session.Status) {
	if from := status.HandedFrom; from != "" && !slices.Contains(d.handedTo[from], status.ID) {
		d.handedTo[from] = append(d.handedTo[from], status.ID)
	}
}

// links lists the current session's parent and the other ends of its handoffs, but for those that have been deleted.
func (d *Desk) links() (links []overview.Link) {
	status := &d.current.Status
	if row := d.rail.Row(status.Parent); row != nil {
		links = append(links, overview.Link{ID: row.ID, Title: row.Title, Parent: true})
	}
	for i, id := range append([]string{status.HandedFrom}, d.handedTo[status.ID]...) {
		if row := d.rail.Row(id); row != nil {
			links = append(links, overview.Link{ID: id, Title: row.Title, Source: i == 0})
		}
	}
	return links
}

func (d *Desk) followLink() tea.Cmd {
	var items []dialog.Item
	for _, link := range d.links() {
		items = append(items, dialog.Item{Label: link.Title, Note: link.Label(), Right: d.rail.Row(link.ID).Badge.String(), Do: func() tea.Cmd { return d.Open(link.ID) }})
	}
	if len(items) == 1 {
		return items[0].Do()
	}
	dialog.Pick(d.Host, "Linked sessions", items, 0)
	return nil
}
