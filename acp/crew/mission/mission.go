package mission

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/acp/crew/worktree"
)

// Mission is one piece of work at one moment. Its text is safe to show.
type Mission struct {
	ID    string `json:"id"`
	Brief string `json:"brief"`
	// Dir is where its sessions work and its commands run.
	Dir   string `json:"dir"`
	State State  `json:"state"`
	// Reason says why it failed, or what its supervisor is doing.
	Reason string `json:"reason,omitempty"`
	// Paused and NeedsYou qualify Running.
	Paused   bool `json:"paused,omitempty"`
	NeedsYou bool `json:"needs_you,omitempty"`
	Plan
	// Sessions and Timeline have the oldest first.
	Sessions []Session `json:"sessions"`
	Timeline []Event   `json:"timeline"`
	// Revision counts the user's changes to the plan and its objectives.
	Revision int `json:"revision"`
	// Before is the project at the first dispatch. What was so already is no evidence.
	Before worktree.Mark `json:"before,omitzero"`
	// Watch is the supervisor of the last session.
	Watch Watch `json:"watch,omitzero"`
}

// Watch is a mission's supervisor as last seen.
type Watch struct {
	ID string `json:"id,omitempty"`
	// Pid is that of the process it runs in, and Decisions how many of its decisions the timeline has seen.
	Pid       int `json:"pid"`
	Decisions int `json:"decisions,omitempty"`
}

// Session is one that a dispatch opened.
type Session struct {
	ID      string    `json:"id"`
	Loadout string    `json:"loadout"`
	At      time.Time `json:"at"`
}

// Event is a line of the timeline.
type Event struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Plan is how a mission is to be done.
type Plan struct {
	Objectives []Objective `json:"objectives"`
	// Loadout names a loadout or a harness, and Why is the model's reason for it.
	Loadout string `json:"loadout,omitempty"`
	Why     string `json:"why,omitempty"`
	Message string `json:"message,omitempty"`
}

// Objective is something that must hold for the mission to go to review.
type Objective struct {
	Text string `json:"text"`
	// Command passes where the objective is met. Without one, a model or the user judges.
	Command string `json:"command,omitempty"`
	// Seal stands for the command that the user accepted, so that no change to it can stay accepted.
	Seal   string `json:"seal,omitempty"`
	Waived bool   `json:"waived,omitempty"`
	// Ticked is how far the session had come when the user ticked it. The tick lapses when the session moves on.
	Ticked  digest.Place `json:"ticked,omitzero"`
	Finding Finding      `json:"finding,omitzero"`
}

// Result is what the last round made of an objective. The zero value is for one not yet looked at.
type Result string

// The results. Only Met counts.
const (
	Met       Result = "met"
	Unmet     Result = "not met"
	Unchecked Result = "could not check"
	ForYou    Result = "for you to tick"
)

// Finding is a result and its grounds. Quote is verbatim from Source.
type Finding struct {
	Result Result `json:"result,omitempty"`
	Reason string `json:"reason,omitempty"`
	Quote  string `json:"quote,omitempty"`
	Source string `json:"source,omitempty"`
}

func seal(command string) string {
	sum := sha256.Sum256([]byte(command))
	return hex.EncodeToString(sum[:])
}

// Unaccepted reports whether it has a command that may not run.
func (o Objective) Unaccepted() bool { return o.Command != "" && o.Seal != seal(o.Command) }

// Holds reports whether it no longer keeps the mission from review.
func (o Objective) Holds() bool { return o.Waived || o.Finding.Result == Met }

// Status is its state in a few words.
func (o Objective) Status() string {
	switch {
	case o.Waived:
		return "waived"
	case o.Unaccepted():
		return "command not accepted"
	case o.Finding.Result == "":
		return "not checked yet"
	}
	return string(o.Finding.Result)
}

// Held counts the objectives that are met or waived.
func (p Plan) Held() (n int) {
	for _, o := range p.Objectives {
		if o.Holds() {
			n++
		}
	}
	return n
}

// Name is the start of the brief.
func (m Mission) Name() string { return digest.Line(m.Brief, 80) }

// Status is the state, with what qualifies it.
func (m Mission) Status() string {
	switch {
	case m.Paused:
		return string(m.State) + ", paused"
	case m.NeedsYou:
		return string(m.State) + ", needs you"
	}
	return string(m.State)
}

// Elsewhere reports whether it runs in another process, whose death nobody would announce.
func (m Mission) Elsewhere() bool {
	return m.State == Running && !m.Paused && m.Watch.Pid != os.Getpid()
}

// session is the id of the last session, or "".
func (m Mission) session() string {
	if len(m.Sessions) == 0 {
		return ""
	}
	return m.Sessions[len(m.Sessions)-1].ID
}

func (m *Mission) note(text string) { m.Timeline = append(m.Timeline, Event{time.Now(), text}) }

func (m *Mission) enter(state State, reason string) {
	m.State, m.Reason, m.Paused, m.NeedsYou = state, reason, false, false
}

// masked is a copy without the secrets that have become known since. A command that loses one is no longer accepted.
func (m Mission) masked(mask func(string) string) Mission {
	m.Objectives, m.Timeline, m.Sessions = slices.Clone(m.Objectives), slices.Clone(m.Timeline), slices.Clone(m.Sessions)
	texts := []*string{&m.Brief, &m.Reason, &m.Loadout, &m.Why, &m.Message}
	for i := range m.Objectives {
		o := &m.Objectives[i]
		texts = append(texts, &o.Text, &o.Command, &o.Finding.Reason, &o.Finding.Quote, &o.Finding.Source)
	}
	for i := range m.Timeline {
		texts = append(texts, &m.Timeline[i].Text)
	}
	for i := range m.Sessions {
		texts = append(texts, &m.Sessions[i].Loadout)
	}
	for _, text := range texts {
		*text = mask(*text)
	}
	return m
}
