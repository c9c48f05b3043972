// Package supervisor keeps a session going until a goal is met.
//
// The methods of [Supervisors] that give an error may do I/O and block. The error is for the user to read.
package supervisor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"battlelab/acp/assist"
	"battlelab/acp/session"
)

// Supervisors are those of one process.
type Supervisors struct {
	assistant *assist.Assistant
	// Retry is the wait after a first error, and four times that after a second.
	Retry time.Duration

	mu     sync.Mutex
	posts  map[*session.Session]*post
	judges map[Kind]Judge
	closed bool
}

// New does no I/O.
func New(assistant *assist.Assistant) *Supervisors {
	return &Supervisors{assistant: assistant, Retry: 10 * time.Second, posts: map[*session.Session]*post{}, judges: map[Kind]Judge{}}
}

// Register adds a kind of supervisor that has a judge of its own.
func (sv *Supervisors) Register(kind Kind, judge Judge) {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.judges[kind] = judge
}

func (sv *Supervisors) judgeOf(spec Spec) (Judge, error) {
	sv.mu.Lock()
	judge := sv.judges[spec.Kind]
	sv.mu.Unlock()
	switch {
	case judge != nil:
		return judge, nil
	case spec.Kind != NoHalt && spec.Kind != Forever:
		return nil, fmt.Errorf("this version has no supervisor of the kind %q", spec.Kind)
	case spec.Until != "":
		return untilJudge{sv.assistant.Sessions}, nil
	}
	_, err := sv.assistant.Provider()
	return modelJudge{sv.assistant}, err
}

func (sv *Supervisors) postOf(s *session.Session) *post {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.posts[s] == nil {
		sv.posts[s] = &post{sessions: sv.assistant.Sessions, session: s, changed: func(v View) { sv.tell(s, v) }}
		sv.posts[s].publish(nil)
	}
	return sv.posts[s]
}

func (sv *Supervisors) tell(s *session.Session, v View) {
	sv.mu.Lock()
	observer, observes := sv.judges[v.Kind].(Observer)
	sv.mu.Unlock()
	if observes {
		observer.Observe(s, v)
	}
}

// Watch does no I/O, and needs no closing.
func (sv *Supervisors) Watch(s *session.Session) *Watch { return &Watch{post: sv.postOf(s)} }

// Close pauses them all.
func (sv *Supervisors) Close() {
	sv.mu.Lock()
	sv.closed = true
	posts := slices.Collect(maps.Values(sv.posts))
	sv.mu.Unlock()
	for _, p := range posts {
		p.commanding.Lock()
		if v, ran := p.recall(); ran && v.State.Active() {
			v.decide(DidPause, Paused, closedReason)
			p.put(v)
		}
		p.commanding.Unlock()
	}
}

// launch runs a supervisor, and its session if that has no process.
func (sv *Supervisors) launch(p *post, v View, judge Judge, overruled *session.Mark) {
	ctx, stop := context.WithCancel(context.Background())
	if !p.session.Status().State.Live() {
		p.session.Start(session.Choices{})
	}
	r := &run{
		post: p, view: v, judge: judge, retry: sv.Retry, stop: stop, done: make(chan struct{}),
		began: time.Now(), seen: p.session.Status(), overruled: overruled,
	}
	if cost := r.seen.Figures.Cost; cost != nil {
		r.cost = cost.Amount
	}
	p.run = r
	p.put(v)
	go r.loop(ctx)
}

// recall ends the post's run, if any, and gives its supervisor as the run left it.
func (p *post) recall() (View, bool) {
	r := p.run
	if r == nil {
		return View{}, false
	}
	r.stop()
	<-r.done
	p.run = nil
	return r.view, true
}
