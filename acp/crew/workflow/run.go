package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"battlelab/store/config"
	"battlelab/store/transcript"
)

// State is how far a run or a member has come.
type State string

// The states. Only a member is ever Waiting.
const (
	Waiting   State = "waiting"
	Running   State = "running"
	Paused    State = "paused"
	Failed    State = "failed"
	Cancelled State = "cancelled"
	Done      State = "done"
)

// Status is the state as a tree has it.
func (s State) Status() transcript.Status {
	return cmp.Or(map[State]transcript.Status{
		Running: transcript.InProgress, Failed: transcript.Failed, Cancelled: transcript.Cancelled, Done: transcript.Completed,
	}[s], transcript.Pending)
}

// Run is one use of a workflow, with the definition and inputs that it started with. It is stored as JSON.
type Run struct {
	ID       string            `json:"id"`
	Session  string            `json:"session"`
	Dir      string            `json:"dir"`
	Workflow config.Workflow   `json:"workflow"`
	Inputs   map[string]string `json:"inputs"`
	// Base is the commit that its worktrees start from.
	Base string `json:"base,omitempty"`
	// Ask is set if members whose loadouts name no mode are put in one that asks.
	Ask   bool  `json:"ask,omitempty"`
	State State `json:"state"`
	// Problem is a failure that is no member's.
	Problem string    `json:"problem,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Members are in the order of the file.
	Members []Member `json:"members"`
	// Forgotten is set where inputs and answers were left out, since the project keeps no transcripts.
	Forgotten bool `json:"forgotten,omitempty"`
	// Elsewhere is set while another process drives the run.
	Elsewhere bool `json:"-"`
}

// Member is what has come of a member's latest attempt.
type Member struct {
	Name    string `json:"name"`
	Phase   string `json:"phase"`
	Loadout string `json:"loadout"`
	State   State  `json:"state"`
	Session string `json:"session,omitempty"`
	// Dir and Branch are those of its worktree.
	Dir    string `json:"dir,omitempty"`
	Branch string `json:"branch,omitempty"`
	Answer string `json:"answer,omitempty"`
	// Answered is set once there is an answer, which may be empty.
	Answered bool   `json:"answered,omitempty"`
	Cause    string `json:"cause,omitempty"`
}

// Retriable reports whether the member was started and did not finish.
func (m Member) Retriable() bool {
	return m.State == Failed || m.State == Cancelled || m.State == Paused
}

func (r Run) clone() Run {
	r.Members = slices.Clone(r.Members)
	return r
}

func (r Run) member(name string) *Member {
	if i := slices.IndexFunc(r.Members, func(m Member) bool { return m.Name == name }); i >= 0 {
		return &r.Members[i]
	}
	return nil
}

// Phase is the first that has an unfinished member, or else the last.
func (r Run) Phase() config.Phase {
	for _, phase := range r.Workflow.Phases {
		if slices.ContainsFunc(phase.Members, func(m config.Member) bool { return r.member(m.Name).State != Done }) {
			return phase
		}
	}
	return r.Workflow.Phases[len(r.Workflow.Phases)-1]
}

// Result is the members of the last phase, once the run is done.
func (r Run) Result() []Member {
	if r.State != Done {
		return nil
	}
	return r.Members[len(r.Members)-len(r.Phase().Members):]
}

// Standing is the state and the phase in a few words.
func (r Run) Standing() string {
	if r.State == Done {
		return string(Done)
	}
	return fmt.Sprintf("%s in %s", r.State, r.Phase().Name)
}

func (r Run) count(state State) (n int) {
	for _, m := range r.Members {
		if m.State == state {
			n++
		}
	}
	return n
}

// Slots gives the inputs, and the answers that there are.
func (r Run) Slots() map[string]string {
	values := map[string]string{}
	maps.Copy(values, r.Inputs)
	for _, m := range r.Members {
		if m.State == Done {
			values[m.Name] = m.Answer
		}
	}
	return values
}

// interrupt puts the run, and the members that were at work, in a state.
func (r *Run) interrupt(state State) {
	r.State = state
	for i, m := range r.Members {
		if m.Answered {
			r.Members[i].State = Done
		} else if m.State == Running || m.State == Paused {
			r.Members[i].State = state
		}
	}
	if r.count(Done) == len(r.Members) {
		r.State = Done
	}
}

func (r Run) forgetting() Run {
	r = r.clone()
	r.Inputs, r.Forgotten = nil, true
	for i := range r.Members {
		r.Members[i].Answer, r.Members[i].Cause = "", ""
	}
	return r
}

func (r Run) row() transcript.Child {
	row := transcript.Child{
		ID: r.ID, Kind: transcript.ChildRun, Title: r.Workflow.Name, Phase: r.Standing(),
		Status: r.State.Status(), Started: r.Started, Ended: r.Ended, Stoppable: r.State == Running,
	}
	if r.State == Running {
		row.Phase = r.Phase().Name
	}
	return row
}
