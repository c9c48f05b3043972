package supervisor

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const closedReason = "battlelab was closed."

// post is one session's supervisors, of which at most one is active.
type post struct {
	sessions *session.Manager
	session  *session.Session
	// changed follows each put.
	changed func(View)

	// commanding is held for the whole of a command of the user's, and guards run.
	commanding sync.Mutex
	run        *run

	mu    sync.Mutex
	views []View
	// unsaved is set while the registry lacks something, and active while a supervisor runs here.
	unsaved, active bool
	// current ends when the views change.
	current context.Context
	outdate context.CancelFunc
}

func (p *post) records() registry.Records[[]View] {
	return registry.RecordsOf[[]View](p.sessions.Registry(), "supervisors").Of(p.session.ID())
}

func (p *post) publish(views []View) {
	if p.outdate != nil {
		p.outdate()
	}
	p.views = views
	p.current, p.outdate = context.WithCancel(context.Background())
}

// load reads what an earlier process or another window has stored, unless this one knows better.
func (p *post) load() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active || p.unsaved {
		return nil
	}
	views, found, err := p.records().Get(p.session.ID())
	if !found {
		return err
	}
	views, elsewhere := p.masked(views), p.session.Status().Elsewhere != nil
	for i, v := range views {
		if v.State.Active() && !elsewhere {
			views[i].State, views[i].Reason = Paused, closedReason
		}
	}
	if !reflect.DeepEqual(views, p.views) {
		p.publish(views)
	}
	return nil
}

// masked is a copy without the secrets that have become known since.
func (p *post) masked(views []View) []View {
	mask := p.sessions.Redactor.Text
	views = slices.Clone(views)
	for i := range views {
		v := &views[i]
		v.Goal, v.Until, v.Reason, v.Decisions = mask(v.Goal), mask(v.Until), mask(v.Reason), slices.Clone(v.Decisions)
		for j := range v.Decisions {
			v.Decisions[j].Reason = mask(v.Decisions[j].Reason)
		}
	}
	return views
}

// store reports whether the registry now has the views.
func (p *post) store(views []View) bool {
	status, registry := p.session.Status(), p.sessions.Registry()
	if !status.Stored || status.Elsewhere != nil {
		return false
	}
	if unlogged, err := registry.Unlogged(status.Project); err != nil || unlogged || p.records().Put(status.ID, views) != nil {
		return false
	}
	if _, err := registry.Find(status.ID); err != nil { // deleting the session is what paused it
		_ = p.records().Delete(status.ID)
		return false
	}
	return true
}

func (p *post) all() []View {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.views
}

// put stores a supervisor, and shows it here and in the tree.
func (p *post) put(v View) {
	defer p.changed(v)
	p.mu.Lock()
	defer p.mu.Unlock()
	views := slices.Clone(p.views)
	if i := slices.IndexFunc(views, func(other View) bool { return other.ID == v.ID }); i >= 0 {
		views[i] = v
	} else {
		views = append(views, v)
	}
	views = p.masked(views)
	// What is not stored now is tried again at the next change, and a failing registry shows in the session's status.
	p.active, p.unsaved = slices.ContainsFunc(views, active), !p.store(views)
	p.publish(views)
	p.session.Attach(v.row())
}

func (v View) row() transcript.Child {
	row := transcript.Child{
		ID: v.ID, Kind: transcript.ChildSupervisor, Title: "/" + string(v.Kind) + " " + cmp.Or(v.Goal, v.Until), Phase: string(v.State),
		Status: transcript.InProgress, Tokens: v.Used.Tokens, Started: v.Started, NeedsYou: v.asks,
	}
	if status, over := map[State]transcript.Status{Paused: transcript.Pending, Met: transcript.Completed, Stopped: transcript.Cancelled}[v.State]; over {
		row.Status, row.Ended = status, v.Decisions[len(v.Decisions)-1].At
	}
	return row
}

// enter changes the state, and runs the clock only while the supervisor does not wait for the user.
func (v *View) enter(state State, reason string) {
	now := time.Now()
	if !v.Since.IsZero() {
		v.Used.Time += now.Sub(v.Since)
	}
	if v.State, v.Reason, v.Since, v.asks = state, reason, now, false; !state.Active() || state == NeedsYou {
		v.Since = time.Time{}
	}
}

// decide adds to the history and enters the state that follows.
func (v *View) decide(action Action, state State, reason string) {
	reason = digest.Line(reason, 500)
	v.Decisions = append(slices.Clip(v.Decisions), Decision{time.Now(), action, reason})
	v.enter(state, reason)
}

// Watch follows one session's supervisors.
type Watch struct {
	post    *post
	current context.Context
	// rows and elsewhere are the session as it last was. They tell of what another window does.
	rows      []transcript.Child
	elsewhere bool
}

// Next gives the supervisors, oldest first: at once, and from then on when they may have changed. Call it from one goroutine at a time.
func (w *Watch) Next(ctx context.Context) ([]View, error) {
	p := w.post
	if w.current != nil {
		waiting, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(w.current, stop)()
		_, _ = p.session.Await(waiting, w.moved) // which of the two ended it is asked below
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	w.moved(p.session.Status())
	_ = p.load() // the next command says why not
	p.mu.Lock()
	defer p.mu.Unlock()
	w.current = p.current
	return p.views, nil
}

func (w *Watch) moved(status session.Status) bool {
	var rows []transcript.Child
	for _, child := range status.Tree {
		if child.Kind == transcript.ChildSupervisor {
			rows = append(rows, child)
		}
	}
	moved := !slices.Equal(rows, w.rows) || w.elsewhere != (status.Elsewhere != nil)
	w.rows, w.elsewhere = rows, status.Elsewhere != nil
	return moved
}
