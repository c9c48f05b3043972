package delegate

import (
	"fmt"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// room says which cap keeps one more session, new or woken, from working below a parent.
func (d *Delegates) room(parent session.Status, task Task, opens bool) error {
	if opens && parent.Depth >= MostDepth {
		return fmt.Errorf("sessions nest at most %d deep, and this one is that deep; do the task here", MostDepth)
	}
	first := parent
	for first.Parent != "" {
		above, err := d.sessions.Open(first.Parent)
		if err != nil {
			break // it was deleted
		}
		first = above.Status()
	}
	var opened, running int
	for _, row := range first.Tree {
		if row.Session != "" {
			if opened++; row.Running() {
				running++
			}
		}
	}
	switch {
	case running >= MostRunning:
		return fmt.Errorf("%d sessions already work on this job, which is the most; wait for one, or stop one", running)
	case opens && opened >= MostOpened && task.Author != transcript.ByUser:
		return fmt.Errorf("%d sessions were opened for this job, which is the most; send one of them a follow-up", opened)
	}
	return nil
}
