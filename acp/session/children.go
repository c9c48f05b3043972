package session

import (
	"cmp"

	"battlelab/store/transcript"
)

// child is a subagent that streams as a conversation of its own.
type child struct {
	*recorder
	title  string
	status transcript.Status
}

// childOf also takes an id that was never announced, since its requests need an answer all the same.
func (s *Session) childOf(l *link, id string) *child {
	if l.children[id] == nil {
		l.children[id] = &child{recorder: s.manager.newRecorder(), title: "a subagent"}
	}
	return l.children[id]
}

func (s *Session) recorderOf(l *link, from string) *recorder {
	if from == "" {
		return s.root
	}
	return s.childOf(l, from).recorder
}

// childChanged keeps a row for the subagent in its parent's conversation, where no tool call stands for it.
func (s *Session) childChanged(l *link, parent *recorder, event transcript.Child) {
	c := s.childOf(l, event.ID)
	c.title = cmp.Or(firstLine(parent.text(event.Title)), c.title)
	if event.Status == transcript.Pending && c.status.Finished() {
		return // the harness has lost track of it, but we saw it end
	}
	if event.Status.Finished() && c.status == transcript.InProgress {
		c.closeMessage()
		s.stir(l) // the parent may now start a turn of its own
	}
	c.status = cmp.Or(event.Status, c.status)
	parent.tool(transcript.ToolUpdate{Tool: transcript.Tool{ID: "child:" + event.ID, Title: "Subagent: " + c.title, Kind: "think", Status: c.status}})
}

func (l *link) childrenWorking() bool {
	for _, c := range l.children {
		if c.status == transcript.InProgress {
			return true
		}
	}
	return false
}
