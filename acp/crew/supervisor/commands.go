package supervisor

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

var errAnother = errors.New("this session has an active supervisor already; edit, pause or stop it in the Agent tab")

// command runs one of the user's commands on a session that no other window holds.
func (sv *Supervisors) command(s *session.Session, do func(*post, digest.Source) error) error {
	p := sv.postOf(s)
	p.commanding.Lock()
	defer p.commanding.Unlock()
	sv.mu.Lock()
	closed := sv.closed
	sv.mu.Unlock()
	if closed {
		return errors.New("battlelab is closing")
	}
	// Secrets that cannot be read must not keep the user from stopping one, so that failure is left to the first round.
	source, err := digest.Read(p.sessions, s.ID())
	if err != nil {
		source = digest.Source{Status: s.Status(), Entries: s.Entries(), Redactor: p.sessions.Redactor}
	}
	if holder := source.Status.Elsewhere; holder != nil {
		return fmt.Errorf("this session is live in %v; supervise it there", holder)
	}
	if err := p.load(); err != nil {
		return err
	}
	return do(p, source)
}

// commandOn is command for one supervisor. While that is active, it may change until [post.take].
func (sv *Supervisors) commandOn(s *session.Session, id string, do func(*post, digest.Source, View) error) error {
	return sv.command(s, func(p *post, source digest.Source) error {
		for _, v := range p.all() {
			if v.ID == id {
				return do(p, source, v)
			}
		}
		return errors.New("this session has no such supervisor")
	})
}

// take gives a supervisor that no longer runs.
func (p *post) take(v View) View {
	if v.State.Active() {
		if left, ran := p.recall(); ran {
			return left
		}
	}
	return v
}

// complete checks a spec, fills in what it leaves out, and finds its judge.
func (sv *Supervisors) complete(spec Spec, source digest.Source) (Spec, Judge, error) {
	if err := spec.check(); err != nil {
		return spec, nil, err
	}
	if source.Redactor.Text(spec.Until) != spec.Until {
		return spec, nil, errors.New("the command of --until holds a secret or a control character, and would be stored; put it in a script")
	}
	for _, entry := range slices.Backward(source.Entries) {
		if spec.Goal == "" && entry.Kind == transcript.KindUser && entry.Author != transcript.BySupervisor {
			spec.Goal = entry.Text
		}
	}
	spec.Goal, spec.Limits = strings.TrimSpace(source.Mask(spec.Goal)), spec.Limits.or(spec.Kind.Defaults())
	if spec.Goal == "" && spec.Until == "" {
		return spec, nil, fmt.Errorf("there is no request to take as the goal; give one, as in /%s make the tests pass", spec.Kind)
	}
	judge, err := sv.judgeOf(spec)
	return spec, judge, err
}

func active(v View) bool { return v.State.Active() }

// Start puts a supervisor on a session, in place of a paused one. It fails while another is active,
// and with assist.ErrNotSetUp where the spec needs a model and there is none.
func (sv *Supervisors) Start(s *session.Session, spec Spec) (v View, err error) {
	err = sv.command(s, func(p *post, source digest.Source) error {
		if slices.ContainsFunc(p.all(), active) {
			return errAnother
		}
		spec, judge, err := sv.complete(spec, source)
		if err != nil {
			return err
		}
		p.recall()
		for _, old := range p.all() {
			if old.State == Paused {
				old.decide(DidStop, Stopped, "You started another in its place.")
				p.put(old)
			}
		}
		v = View{ID: "supervisor:" + strings.ToLower(rand.Text()[:12]), Spec: spec, Started: time.Now()}
		v.decide(DidStart, Waiting, "You started it.")
		sv.launch(p, v, judge, nil)
		return nil
	})
	return v, err
}

// Pause keeps a supervisor from acting. A running turn goes on.
func (sv *Supervisors) Pause(s *session.Session, id string) error {
	return sv.commandOn(s, id, func(p *post, _ digest.Source, v View) error {
		if v = p.take(v); v.State.Active() {
			v.decide(DidPause, Paused, "You paused it.")
			p.put(v)
		}
		return nil
	})
}

// Stop ends a supervisor. A running turn goes on.
func (sv *Supervisors) Stop(s *session.Session, id string) error {
	return sv.commandOn(s, id, func(p *post, _ digest.Source, v View) error {
		if v = p.take(v); !v.State.Ended() {
			v.decide(DidStop, Stopped, "You stopped it.")
			p.put(v)
		}
		return nil
	})
}

// Resume lets a paused or ended supervisor go on, and one that left a question to the user push on
// without an answer. It fails at a limit, which Edit can raise.
func (sv *Supervisors) Resume(s *session.Session, id string) error {
	return sv.commandOn(s, id, func(p *post, source digest.Source, v View) error {
		var overruled *session.Mark
		switch {
		case v.asks:
			overruled = &source.Status.Mark
		case v.State.Active():
			return nil
		case slices.ContainsFunc(p.all(), active):
			return errAnother
		case v.spent() != "":
			return fmt.Errorf("it has reached its limit, %s; edit it to raise that", v.spent())
		}
		judge, err := sv.judgeOf(v.Spec)
		if err != nil {
			return err
		}
		v = p.take(v)
		p.recall()
		v.decide(DidResume, Waiting, "You resumed it.")
		sv.launch(p, v, judge, overruled)
		return nil
	})
}

// Rehear has an active supervisor judge again, as something that its judge goes by has changed.
func (sv *Supervisors) Rehear(s *session.Session, id string) error {
	return sv.commandOn(s, id, func(p *post, _ digest.Source, v View) error {
		judge, err := sv.judgeOf(v.Spec)
		if err != nil {
			return err
		}
		if v = p.take(v); v.State.Active() {
			v.enter(Waiting, "It judges again.")
			sv.launch(p, v, judge, nil)
		}
		return nil
	})
}

// Edit replaces a supervisor's spec, which [Spec.Args] gives as text. What it has used still counts, and one that is not active is left paused.
func (sv *Supervisors) Edit(s *session.Session, id string, spec Spec) error {
	return sv.commandOn(s, id, func(p *post, source digest.Source, v View) error {
		spec, judge, err := sv.complete(spec, source)
		if err != nil {
			return err
		}
		v = p.take(v)
		if v.Spec = spec; v.State.Active() {
			v.decide(DidEdit, Waiting, "You edited it.")
			sv.launch(p, v, judge, nil)
		} else {
			v.decide(DidEdit, Paused, "You edited it; resume it to go on.")
			p.put(v)
		}
		return nil
	})
}
