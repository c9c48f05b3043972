// Package transcript holds the types that every layer shares: the events that a harness reports,
// and the conversation that they add up to. It imports nothing of ours.
//
// Text in an [Entry] or a [Request] has already been cleaned of control sequences and redacted.
// Values are never changed once handed out, so they may be kept and read from any goroutine.
package transcript

import "time"

// Kind says what an entry is.
type Kind string

// The kinds of entry.
const (
	KindUser       Kind = "user"
	KindAgent      Kind = "agent"
	KindThought    Kind = "thought"
	KindTool       Kind = "tool"
	KindPlan       Kind = "plan"
	KindNotice     Kind = "notice"
	KindCompaction Kind = "compaction"
	KindTurnEnd    Kind = "turn_end"
)

// Entry is one item of a conversation.
type Entry struct {
	// Seq is the entry's position in its conversation, from 0.
	Seq  int       `json:"-"`
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	// Text is a message, a tool's output, a plan in Markdown, a notice or a compaction's summary.
	Text string `json:"-"`
	// Rewrites counts the changes to Text other than appending. While it stands still,
	// earlier text is a prefix of later text, and work done on that prefix stays valid.
	Rewrites int `json:"-"`
	// Open is set while a message, thought or compaction is still streaming.
	Open   bool     `json:"-"`
	Author Author   `json:"author,omitempty"`
	Images []Image  `json:"images,omitempty"`
	Tool   *Tool    `json:"tool,omitempty"`
	Steps  []Step   `json:"steps,omitempty"`
	Level  Level    `json:"level,omitempty"`
	End    *TurnEnd `json:"end,omitempty"`
}

// Author says who wrote a message that was sent as user input.
type Author string

// The authors of a message.
const (
	ByUser       Author = "user"
	ByTemplate   Author = "template"
	ByAgent      Author = "agent"
	ByDelegate   Author = "delegate"
	ByHandoff    Author = "handoff"
	BySupervisor Author = "supervisor"
	ByWorkflow   Author = "workflow"
	ByMission    Author = "mission"
)

// Image is a picture on disk.
type Image struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Level is a notice's severity.
type Level string

// The severities.
const (
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// Status is the progress of a tool call or a plan's step.
type Status string

// The statuses. All but Cancelled are the protocol's own words.
const (
	Pending    Status = "pending"
	InProgress Status = "in_progress"
	Completed  Status = "completed"
	Failed     Status = "failed"
	Cancelled  Status = "cancelled"
)

// Finished reports whether nothing more is expected.
func (s Status) Finished() bool { return s == Completed || s == Failed || s == Cancelled }

// Step is one item of a plan.
type Step struct {
	Text   string `json:"text"`
	Status Status `json:"status"`
}

// Tool is a tool call, as merged from all its updates. Its output is its entry's Text.
type Tool struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Kind is the protocol's word: read, edit, delete, move, search, execute, think, fetch, switch_mode or other.
	Kind   string `json:"kind,omitempty"`
	Status Status `json:"status"`
	// Command is the shell command, where the call runs one.
	Command string `json:"command,omitempty"`
	// Input is the call's other arguments, one "name: value" to a line.
	Input    string `json:"input,omitempty"`
	Diffs    []Diff `json:"diffs,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty"`
}

// Diff is a change to one file. Old and New are the whole file or the same fragment of it.
type Diff struct {
	Path    string `json:"path"`
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
	Created bool   `json:"created,omitempty"`
}

// StopReason says why a turn ended.
type StopReason string

// The reasons that we act on. A harness may give others, such as max_tokens or refusal.
const (
	StopDone      StopReason = "end_turn"
	StopCancelled StopReason = "cancelled"
	StopError     StopReason = "error"
	// StopUnknown ends a turn in a program that does not tell us how it went.
	StopUnknown StopReason = "unknown"
	// StopCutOff marks a turn that was running when battlelab ended.
	StopCutOff StopReason = "cut_off"
	// StopUnfinished marks a turn that the harness's own record leaves without an end.
	StopUnfinished StopReason = "unfinished"
)

// TurnEnd closes a turn. After an error, its entry's Text is the cause.
type TurnEnd struct {
	Reason StopReason    `json:"reason"`
	Took   time.Duration `json:"took"`
	// Tokens is 0 where the harness did not say.
	Tokens int `json:"tokens,omitempty"`
	// Context and Total are the tokens in the context and the conversation's cost so far, if the harness told them during the turn.
	Context int   `json:"context,omitempty"`
	Total   *Cost `json:"total,omitempty"`
}

// Command is a slash command that an agent offers. Its name may hold spaces.
type Command struct {
	Name        string
	Description string
	Hint        string
}
