package battle

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"battlelab/acp/crew/worktree"
	"battlelab/store/transcript"
)

// Battle is one message's contest at one moment. Its text is clean and masked.
type Battle struct {
	ID string `json:"id"`
	// Message is "" where no transcripts are kept, and once the sessions are deleted.
	Message string `json:"message,omitempty"`
	Project string `json:"project"`
	// Base is the commit that all began from. LeftOut counts the uncommitted files that they did not get.
	Base       string      `json:"base"`
	LeftOut    int         `json:"left_out,omitzero"`
	Check      string      `json:"check,omitempty"`
	Started    time.Time   `json:"started"`
	Contenders []Contender `json:"contenders"`
	// Winner is a contender's name, or "".
	Winner string `json:"winner,omitempty"`
}

// State is how far a contender has come.
type State string

// The states. Interrupted is for one whose battlelab ended first.
const (
	Starting    State = "starting"
	Working     State = "working"
	NeedsYou    State = "needs you"
	Checking    State = "checking"
	Done        State = "done"
	Failed      State = "failed"
	Cancelled   State = "cancelled"
	Interrupted State = "interrupted"
)

// Running reports whether there is more to come.
func (s State) Running() bool { return s == Starting || s == Working || s == NeedsYou || s == Checking }

// Contender is one loadout's attempt. A figure that is zero or nil is unknown.
type Contender struct {
	// Loadout is its name, or a harness's id. Name adds a number for one that is entered twice.
	Loadout string `json:"loadout"`
	Name    string `json:"name"`
	Session string `json:"session,omitempty"`
	// Dir is in its worktree, and "" while it has none.
	Dir     string           `json:"dir,omitempty"`
	State   State            `json:"state"`
	Problem string           `json:"problem,omitempty"`
	Answer  string           `json:"answer,omitempty"`
	Seconds float64          `json:"seconds,omitzero"`
	Tokens  int              `json:"tokens,omitzero"`
	Cost    *transcript.Cost `json:"cost,omitempty"`
	Diff    *Diff            `json:"diff,omitempty"`
	Check   *Verdict         `json:"check,omitempty"`
}

// Diff is what a contender has changed.
type Diff struct {
	Files   []string `json:"files"`
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	// Fingerprint differs whenever the files' content does.
	Fingerprint string `json:"fingerprint"`
}

func diffOf(files []worktree.File) *Diff {
	d := &Diff{Files: []string{}, Fingerprint: worktree.Fingerprint(files)}
	for _, f := range files {
		d.Files, d.Added, d.Removed = append(d.Files, f.Path), d.Added+f.Added, d.Removed+f.Removed
	}
	return d
}

func (d *Diff) same(other *Diff) bool { return other != nil && d.Fingerprint == other.Fingerprint }

// Verdict is how the check went.
type Verdict struct {
	Passed  bool   `json:"passed"`
	Outcome string `json:"outcome"`
	Output  string `json:"output,omitempty"`
	// Stale is set if the diff has changed since.
	Stale bool `json:"stale,omitzero"`
}

// Running reports whether any contender is.
func (b Battle) Running() bool {
	return slices.ContainsFunc(b.Contenders, func(c Contender) bool { return c.State.Running() })
}

// Names lists the contenders.
func (b Battle) Names() (names []string) {
	for _, c := range b.Contenders {
		names = append(names, c.Name)
	}
	return names
}

// Worktrees counts those that are still there.
func (b Battle) Worktrees() (n int) {
	for _, c := range b.Contenders {
		if c.Dir != "" {
			n++
		}
	}
	return n
}

// Standing says in a few words how the battle stands.
func (b Battle) Standing() string {
	switch {
	case b.Winner != "":
		return b.Winner + " won"
	case b.Running():
		return "running"
	}
	return "undecided"
}

// Contender finds one by its name, or by its place from 1.
func (b Battle) Contender(name string) (int, error) {
	if i := slices.Index(b.Names(), name); i >= 0 {
		return i, nil
	}
	if place, err := strconv.Atoi(name); err == nil && 0 < place && place <= len(b.Contenders) {
		return place - 1, nil
	}
	return 0, fmt.Errorf("this battle has no contender %q; it has %q", name, b.Names())
}

// WhyNotKeep says why a contender cannot be made the winner now, or "".
func (b Battle) WhyNotKeep(i int) string {
	switch c := b.Contenders[i]; {
	case b.Winner != "":
		return b.Winner + " has won already"
	case c.State.Running():
		return c.Name + " has not finished; wait for it, or cancel the battle"
	case c.Dir == "":
		return c.Name + " has no worktree to merge"
	case c.Session == "":
		return c.Name + " never started"
	}
	return ""
}
