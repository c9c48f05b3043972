package supervisor

import (
	"cmp"
	"errors"
	"time"
)

// Kind is a supervisor's slash command, without the slash.
type Kind string

// The kinds. NoHalt ends when its goal is met, and Forever picks the next piece of work instead.
const (
	NoHalt  Kind = "nohalt"
	Forever Kind = "forever"
)

// Limits bound a supervisor, or count what it has used. Turns are its own messages, and Cost is in the harness's currency.
type Limits struct {
	Turns  int           `json:"turns,omitempty"`
	Time   time.Duration `json:"time,omitempty"`
	Tokens int           `json:"tokens,omitempty"`
	Cost   float64       `json:"cost,omitempty"`
}

// Defaults are the limits that a spec leaves at zero.
func (k Kind) Defaults() Limits {
	if k == Forever {
		return Limits{Turns: 50, Time: 8 * time.Hour, Tokens: 50_000_000, Cost: 50}
	}
	return Limits{Turns: 20, Time: 2 * time.Hour, Tokens: 20_000_000, Cost: 20}
}

func (l Limits) or(other Limits) Limits {
	return Limits{cmp.Or(l.Turns, other.Turns), cmp.Or(l.Time, other.Time), cmp.Or(l.Tokens, other.Tokens), cmp.Or(l.Cost, other.Cost)}
}

// Spec is what a supervisor is asked to do.
type Spec struct {
	Kind Kind `json:"kind"`
	// Goal is the user's last request where it is left empty.
	Goal string `json:"goal,omitempty"`
	// Until is a shell command that passes once the goal is met, and Timeout how long it may run.
	Until   string        `json:"until,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Limits  Limits        `json:"limits"`
}

func (s Spec) check() error {
	switch {
	case s.Kind == Forever && s.Until != "":
		return errors.New("/forever has no end to check; use /nohalt with --until")
	case s.Timeout != 0 && s.Until == "":
		return errors.New("--timeout bounds the command of --until; for the supervisor's own limit, use --time")
	}
	return nil
}
