package transcript

import "time"

// ChildKind says what runs below a session.
type ChildKind string

// The kinds of child. The zero value is an agent.
const (
	ChildAgent    ChildKind = ""
	ChildWorkflow ChildKind = "workflow"
	ChildShell    ChildKind = "shell"
	// ChildSupervisor has its state as its Phase.
	ChildSupervisor ChildKind = "supervisor"
	// ChildDelegate is a session whose answer somebody waits for, a fleet member too. Nobody waits for a ChildSpawn.
	ChildDelegate ChildKind = "delegate"
	ChildSpawn    ChildKind = "spawn"
	// ChildRun is a run of one of battlelab's workflows.
	ChildRun ChildKind = "run"
)

// Crewed reports whether this kind is a session of battlelab's own, or a run of such sessions.
func (k ChildKind) Crewed() bool { return k == ChildDelegate || k == ChildSpawn || k == ChildRun }

// Attached reports whether battlelab runs this kind itself, so that the harness's process and files have no say in it.
func (k ChildKind) Attached() bool { return k == ChildSupervisor || k.Crewed() }

// Drives reports whether a running child of this kind may send its session more once that has halted.
func (k ChildKind) Drives() bool { return k == ChildSupervisor }

// Child is something that runs below a session. As an event, it starts or changes the child with
// its ID, and a zero field leaves the child's own as it is.
type Child struct {
	ID string `json:"id"`
	// Parent is the child that this one runs below, or "". An event that comes for a child's own session need not name it.
	Parent string    `json:"parent,omitempty"`
	Kind   ChildKind `json:"kind,omitempty"`
	Title  string    `json:"title,omitempty"`
	// Phase is a workflow's current phase, or the one that an agent of it belongs to.
	Phase string `json:"phase,omitempty"`
	// Status is Pending where the harness does not know.
	Status Status `json:"status,omitempty"`
	Tokens int    `json:"tokens,omitempty"`
	// Heard is when it last gave a sign of life. A live event may leave the times to the session.
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	Heard   time.Time `json:"-"`
	// Call is the id of the tool call that started it, or of the row that stands for one.
	Call string `json:"call,omitempty"`
	// Output is the file that a shell writes to. Without one, its output is its call's.
	Output string `json:"output,omitempty"`
	// Streams is set for an agent that is a session of its own on the wire, and Stoppable where that can be cancelled.
	Streams   bool `json:"streams,omitempty"`
	Stoppable bool `json:"-"`
	// NeedsYou is set while the child waits for an answer: by the session, or by whoever attached the child.
	NeedsYou bool `json:"-"`

	// Session is the id of the session that a delegate or a spawn is, which is also its ID, and Project where that works.
	Session string `json:"session,omitempty"`
	Project string `json:"project,omitempty"`
	// Of is set on the copy of a row of a session further down, and names that session.
	Of string `json:"of,omitempty"`
	// Expected is set while somebody waits for its answer, and Owed until that has been sent to the parent as a message.
	Expected bool `json:"-"`
	Owed     bool `json:"owed,omitempty"`
}

// Awaited reports whether the child, while it runs, keeps its session from halting.
// A shell may never end, and a supervisor waits for the halt.
func (c Child) Awaited() bool {
	if c.Kind == ChildDelegate {
		return c.Expected
	}
	return c.Of == "" && c.Kind != ChildShell && c.Kind != ChildSupervisor && c.Kind != ChildSpawn
}

// Running reports whether the child is known to be at work.
func (c Child) Running() bool { return c.Status == InProgress }

// ChildRow is the id of the row that stands, in its parent's conversation, for a child that no tool call started.
func ChildRow(child string) string { return "child:" + child }

// Activity is a harness's own word on whether its agent works, also where no prompt is open.
type Activity bool

func (Child) event()    {}
func (Activity) event() {}
