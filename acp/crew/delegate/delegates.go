// Package delegate opens child sessions for a parent, and brings their answers back.
package delegate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"battlelab/acp/assist"
	"battlelab/acp/crew/child"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// The caps.
const (
	// MostDepth is how many levels of sessions may be below the first.
	MostDepth = 3
	// MostRunning counts the sessions that work at once below the first, at any depth.
	MostRunning = 8
	// MostOpened counts all that were ever opened below the first. It binds only agents.
	MostOpened = 64
)

// Delegates are those of one process.
type Delegates struct {
	sessions *session.Manager
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	// mu is held from a check of the caps until the child counts.
	mu sync.Mutex
	// errands has the latest for each delegate, by its session's id.
	errands map[string]*errand
}

// New does no I/O.
func New(assistant *assist.Assistant) *Delegates {
	d := &Delegates{sessions: assistant.Sessions, errands: map[string]*errand{}}
	d.ctx, d.stop = context.WithCancel(context.Background())
	return d
}

// Close stops waiting. The answers that are still owed are for [Delegates.Recover].
func (d *Delegates) Close() {
	d.mu.Lock()
	d.stop()
	d.mu.Unlock()
	d.running.Wait()
}

// Task is a child to start.
type Task struct {
	// Loadout may name a harness. It and Dir are the parent's by default, and a relative Dir starts from the parent's.
	Loadout, Dir string
	Text         string
	// Author is ByAgent by default. The text is a command for nobody.
	Author transcript.Author
	// Spawn lets it run, and returns no answer.
	Spawn bool
	// Asked is [child.Order]'s.
	Asked func(*session.Session, transcript.Request)
}

func (t Task) order() child.Order {
	order := child.Order{
		Message: session.Message{Text: t.Text, Author: cmp.Or(t.Author, transcript.ByAgent)},
		Kind:    transcript.ChildDelegate, Owed: !t.Spawn, Asked: t.Asked,
	}
	if t.Spawn {
		order.Kind = transcript.ChildSpawn
	}
	return order
}

// Plan is what a task would launch, for the user to approve. It checks the caps, and starts nothing.
func (d *Delegates) Plan(parent *session.Session, task Task) (spec session.Spec, err error) {
	status := parent.Status()
	if task.order().Message.Check() != nil {
		return spec, errors.New("there is no task; say what the new session is to do")
	}
	if err := d.room(status, task, true); err != nil {
		return spec, err
	}
	if spec, err = d.sessions.Loadout(cmp.Or(task.Loadout, status.Loadout, status.Harness.ID)); err != nil {
		return spec, err
	}
	if spec.Harness == harness.Shell {
		return spec, errors.New("a shell would run the task as a command; name an agent's loadout")
	}
	if spec.Dir, err = session.Directory(d.sessions.Paths.Expand(cmp.Or(task.Dir, "."), status.Dir)); err != nil {
		return spec, err
	}
	_, err = d.sessions.Describe(spec)
	return spec, err
}

// Start opens a delegate or a spawn. A delegate's answer goes to the parent as a message, unless [Delegates.Wait] takes it.
func (d *Delegates) Start(ctx context.Context, parent *session.Session, task Task) (*session.Session, error) {
	spec, err := d.Plan(parent, task)
	if err != nil {
		return nil, err
	}
	return d.Launch(ctx, parent, task, spec)
}

// Launch is [Delegates.Start] with the spec that was approved, whatever the settings say by now.
func (d *Delegates) Launch(ctx context.Context, parent *session.Session, task Task, spec session.Spec) (*session.Session, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	status := parent.Status()
	if err := cmp.Or(d.ctx.Err(), d.room(status, task, true)); err != nil {
		return nil, err
	}
	order := task.order()
	order.Spec, order.Parent = spec, parent
	c, err := child.Open(ctx, d.sessions, order)
	if err != nil {
		return nil, err
	}
	d.follow(parent, c, order, status.Interrupts)
	return c.Session, nil
}

// Children lists the rows of a parent's own delegates and spawns, oldest first. A row's ID is its session's.
func (d *Delegates) Children(parent *session.Session) []transcript.Child {
	return slices.DeleteFunc(slices.Clone(parent.Status().Tree), func(row transcript.Child) bool { return row.Session == "" || row.Parent != "" })
}

func (d *Delegates) own(parent *session.Session, id string) (*session.Session, transcript.Child, error) {
	for _, row := range d.Children(parent) {
		if row.ID == id {
			s, err := d.sessions.Open(id)
			return s, row, err
		}
	}
	return nil, transcript.Child{}, fmt.Errorf("this session has no delegate or spawn with the id %q", id)
}

// Send gives one of a parent's own children a follow-up, whose answer returns as the first did.
// Of the task, it uses Text, Author and Asked.
func (d *Delegates) Send(ctx context.Context, parent *session.Session, id string, task Task) error {
	s, row, err := d.own(parent, id)
	if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	status := parent.Status()
	if !row.Running() {
		err = d.room(status, task, false)
	}
	if err := cmp.Or(d.ctx.Err(), err); err != nil {
		return err
	}
	task.Spawn = row.Kind == transcript.ChildSpawn
	order := task.order()
	if e := d.errands[id]; e != nil && !e.over {
		e.more = true
		return s.Send(order.Message)
	}
	c, err := child.Send(ctx, s, order)
	if err == nil {
		d.follow(parent, c, order, status.Interrupts)
	}
	return err
}

// Stop ends the processes of one of a parent's own children, and of that one's delegates.
func (d *Delegates) Stop(parent *session.Session, id string) error {
	s, _, err := d.own(parent, id)
	if err == nil {
		s.Dismiss()
	}
	return err
}
