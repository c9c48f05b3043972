package transcript

import "time"

// Event is one thing that a harness reported, in our words and not the wire's.
// Its text is raw: the session cleans and redacts it before anything else sees it.
type Event interface{ event() }

// Chunk is a piece of a message or thought.
type Chunk struct {
	Kind Kind
	// Message tells apart messages that follow each other. Some harnesses give none.
	Message string
	Text    string
}

// Picture is an image that the agent sent.
type Picture struct {
	MIME string
	Data []byte
}

// ToolUpdate starts or changes a tool call. A zero field leaves the call's own as it is.
type ToolUpdate struct {
	Tool
	// Output is all the output so far, and More is output to append.
	Output *string
	More   string
}

// Plan replaces the plan with the same ID.
type Plan struct {
	ID       string
	Steps    []Step
	Markdown string
}

// Notice is a remark by the harness itself.
type Notice struct {
	Level Level
	Text  string
}

// Compaction reports the harness summarising its context. Summary replaces, and More appends.
type Compaction struct {
	ID            string
	Status        Status
	Summary, More string
}

// Commands replaces the agent's slash commands.
type Commands []Command

// Options replaces the session's options.
type Options []Option

// ModeChanged reports that the agent is in another mode.
type ModeChanged string

// Title is the harness's name for the conversation.
type Title string

// Usage is how full the context is, and what the conversation has cost. Zero and nil mean unknown.
type Usage struct {
	Used int   `json:"used,omitempty"`
	Size int   `json:"size,omitempty"`
	Cost *Cost `json:"cost,omitempty"`
}

// Percent is how full the context is. It needs Size to be known.
func (u Usage) Percent() int { return min(max((u.Used*100+u.Size/2)/u.Size, 0), 100) }

// Cost is an amount of money.
type Cost struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency"`
}

// Limits replaces the usage limits of the harness's account.
type Limits []Limit

// Limit is one measure of an allowance, which Pool names. Zero and nil mean unknown.
type Limit struct {
	Pool, Name string
	// Percent is how much is used, and Remaining how much is left, in Unit.
	Percent, Remaining *float64
	Unit               string
	Resets             time.Time
	Reached            bool
}

// TurnFailing says that the running turn has failed, whatever its end will claim.
type TurnFailing struct{}

// TurnEnded answers a prompt. Err is set when Reason is [StopError].
type TurnEnded struct {
	Reason StopReason
	Tokens int
	Err    error
}

// Withdrawn takes back the [Request] with this ID.
type Withdrawn int

func (Chunk) event()       {}
func (Picture) event()     {}
func (ToolUpdate) event()  {}
func (Plan) event()        {}
func (Notice) event()      {}
func (Compaction) event()  {}
func (Commands) event()    {}
func (Options) event()     {}
func (ModeChanged) event() {}
func (Title) event()       {}
func (Usage) event()       {}
func (Limits) event()      {}
func (TurnFailing) event() {}
func (TurnEnded) event()   {}
func (Request) event()     {}
func (Withdrawn) event()   {}
