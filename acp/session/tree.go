package session

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"battlelab/store/transcript"
)

// tree is what runs, or ran, below a session. The session's lock guards it.
type tree struct {
	nodes []*node
	byID  map[string]*node
	// agents counts what runs and keeps the session from halting, and running all that runs.
	agents, running int
	// Of what runs, harnessed is the harness's own, drivers may send more, and asking is attached and needs the user.
	harnessed, drivers, asking int
	// attached is the version at the last change to an attached row.
	attached int
	// list is the nodes as last handed out, or nil after a change. version counts the changes that are worth storing.
	list    []transcript.Child
	version int
}

type node struct {
	transcript.Child
	// talk is the conversation of a child that streams, while this process has heard it.
	talk *recorder
	// here is set for an attached row that this process runs.
	here bool
}

// of also takes an id that was never announced, since its requests need an answer all the same.
func (t *tree) of(id string) *node {
	if t.byID[id] == nil {
		if t.byID == nil {
			t.byID = map[string]*node{}
		}
		t.byID[id] = &node{Child: transcript.Child{ID: id, Status: transcript.Pending}}
		t.nodes, t.list = append(t.nodes, t.byID[id]), nil
		t.version++
	}
	return t.byID[id]
}

// put replaces a node's facts.
func (t *tree) put(n *node, child transcript.Child) {
	if child == n.Child {
		return
	}
	t.count(n.Child, -1)
	t.count(child, 1)
	if n.Heard = child.Heard; child != n.Child {
		t.version++
	}
	n.Child, t.list = child, nil
}

func (t *tree) count(child transcript.Child, by int) {
	if !child.Running() {
		return
	}
	t.running += by
	if child.Awaited() {
		t.agents += by
	}
	if !child.Kind.Attached() {
		t.harnessed += by
	}
	if child.NeedsYou {
		t.asking += by
	} else if child.Kind.Drives() {
		t.drivers += by
	}
}

func (t *tree) children() []transcript.Child {
	if t.list == nil {
		for _, n := range t.nodes {
			t.list = append(t.list, n.Child)
		}
	}
	return t.list
}

// endAll leaves nothing of the harness's running, once there is no process to run it.
func (t *tree) endAll(at time.Time) {
	for _, n := range t.nodes {
		if child := n.Child; child.Running() && !child.Kind.Attached() {
			child.Status, child.Ended = transcript.Cancelled, at
			t.put(n, child)
		}
		if n.talk != nil {
			n.talk.abandon()
		}
	}
}

// merged is a child after an event.
func (s *Session) merged(was, e transcript.Child) transcript.Child {
	text := func(raw string) string { return firstLine(s.root.text(raw)) }
	is := transcript.Child{
		ID: was.ID, Parent: cmp.Or(s.root.text(e.Parent), was.Parent), Kind: cmp.Or(e.Kind, was.Kind),
		Title: cmp.Or(text(e.Title), was.Title), Phase: cmp.Or(text(e.Phase), was.Phase),
		Status: cmp.Or(defined(e.Status), was.Status), Tokens: max(e.Tokens, was.Tokens),
		Started: cmp.Or(was.Started, e.Started), Ended: cmp.Or(was.Ended, e.Ended), Heard: cmp.Or(e.Heard, was.Heard),
		Call: cmp.Or(was.Call, s.root.text(e.Call)), Output: cmp.Or(s.root.text(e.Output), was.Output),
		Streams: was.Streams || e.Streams, Stoppable: was.Stoppable || e.Stoppable,
	}
	for above := s.tree.byID[is.Parent]; above != nil; above = s.tree.byID[above.Parent] {
		if above.ID == is.ID {
			is.Parent = was.Parent // nothing runs below itself
			break
		}
	}
	if is.Parent == is.ID {
		is.Parent = ""
	}
	if is.Status == transcript.Pending && was.Status.Finished() {
		is.Status = was.Status // the harness has lost track of it, but we saw it end
	}
	if is.Running() {
		is.Ended = time.Time{}
	}
	return is
}

// childChanged takes a live event about a child, which came for the session or child from.
func (s *Session) childChanged(l *link, from string, e transcript.Child) {
	n, now := s.tree.of(s.root.text(e.ID)), time.Now()
	if n.Parent == "" {
		e.Parent = cmp.Or(e.Parent, from)
	}
	e.Started, e.Heard = cmp.Or(e.Started, now), now
	if e.Status.Finished() {
		e.Ended = cmp.Or(e.Ended, now)
	}
	child := s.merged(n.Child, e)

	// Where no tool call stands for an agent, a row does, at that place in its parent's conversation.
	row := transcript.ChildRow(child.ID)
	if above := s.tree.byID[child.Parent]; child.Streams && (above == nil || above.Streams) {
		if parent := s.recorderOf(child.Parent); child.Call == row || parent.tools[child.Call] == nil {
			child.Call = row
			parent.tool(transcript.ToolUpdate{Tool: transcript.Tool{ID: row, Title: "Subagent: " + ChildName(child), Kind: "think", Status: child.Status}})
		}
	}
	s.update(l, n, child)
}

// update is where a child's end is noticed, whichever source reported it.
func (s *Session) update(l *link, n *node, child transcript.Child) {
	if n.Kind.Attached() {
		return
	}
	ended := n.Running() && !child.Running()
	s.tree.put(n, child)
	if ended && n.talk != nil {
		n.talk.closeMessage()
	}
	if !ended || l == nil || !l.wakes {
		return
	}
	if c := s.root.tools[child.Call]; c != nil && s.root.At(c.seq).Tool.Status.Finished() {
		l.unreported++ // its call did not wait for it
	}
	if child.Kind != transcript.ChildShell {
		s.stir(l) // the parent is about to start a turn of its own
	}
}

// heardFrom notes that a child has said something.
func (s *Session) heardFrom(id string, event transcript.Event) {
	n := s.tree.of(id)
	child := n.Child
	if usage, ok := event.(transcript.Usage); ok {
		child.Tokens = cmp.Or(usage.Used, child.Tokens)
	}
	if now := time.Now(); now.Sub(child.Heard) > time.Second {
		child.Heard = now
	}
	s.tree.put(n, child)
}

func (s *Session) recorderOf(from string) *recorder {
	if from == "" {
		return s.root
	}
	n := s.tree.of(from)
	if n.talk == nil {
		n.talk = s.manager.newRecorder()
	}
	return n.talk
}

// ChildName is a child's title, or what stands in for one.
func ChildName(child transcript.Child) string {
	return cmp.Or(child.Title, map[transcript.ChildKind]string{
		transcript.ChildAgent: "a subagent", transcript.ChildWorkflow: "a workflow", transcript.ChildShell: "a background command",
		transcript.ChildSupervisor: "a supervisor", transcript.ChildDelegate: "a delegate", transcript.ChildSpawn: "a spawn",
		transcript.ChildRun: "a workflow run",
	}[child.Kind])
}

// describeTree fills in a status.
func (s *Session) describeTree(status *Status) {
	status.Tree, status.Below, status.RunningBelow = s.tree.children(), len(s.tree.nodes), s.tree.running
	status.Driven, status.harnessed = s.tree.drivers > 0 && status.State.Live() && status.State != Unknown, s.tree.harnessed > 0
	if s.tree.asking > 0 {
		if i := slices.IndexFunc(status.Tree, func(row transcript.Child) bool { return row.NeedsYou && row.Session != "" }); i >= 0 {
			status.Asker = status.Tree[i]
		}
	}
	if s.link == nil || len(s.link.requests) == 0 && (s.link.console == nil || s.link.console.asker == "") {
		return
	}
	status.Tree = slices.Clone(status.Tree)
	for i, child := range status.Tree {
		status.Tree[i].NeedsYou = child.NeedsYou || s.link.asks(child.ID)
	}
}

// WhyNotStop says why a child cannot be stopped, or "".
func (s Status) WhyNotStop(child transcript.Child) string {
	switch {
	case !child.Running():
		return "It is not running"
	case child.Kind == transcript.ChildSupervisor:
		return "Stop it in the Agent tab"
	case child.Kind.Crewed() && s.Elsewhere != nil:
		return fmt.Sprintf("It runs in %v", s.Elsewhere)
	case child.Kind.Crewed():
	case s.Terminal:
		return "Stop it in the harness's own UI"
	case !child.Stoppable:
		return s.Harness.Name + " offers no way to stop this one alone"
	}
	return ""
}

// StopChild stops a child that is a session, or asks the harness to stop one of its own.
func (s *Session) StopChild(id string) {
	s.edit(func() {
		s.reach(func(row transcript.Child) bool { return row.ID == id }, (*Session).Dismiss)
		l, n := s.link, s.tree.byID[id]
		if l == nil || l.conn == nil || n == nil || !n.Stoppable {
			return
		}
		l.conn.CancelChild(id)
		l.requests = slices.DeleteFunc(l.requests, func(r request) bool {
			if r.child == id {
				l.dismiss(r)
			}
			return r.child == id
		})
	})
}
