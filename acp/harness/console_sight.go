package harness

// Seat is where a harness's own interface takes up the work.
type Seat struct {
	// Conversation is resumed; "" begins a new one.
	Conversation string
	// Model, Effort and Mode are as the ACP route names them. "" leaves one as it is.
	Model, Effort, Mode string
	Cols, Rows          int
}

// ConsoleState is what a harness's own interface is doing.
type ConsoleState int

// Only an idle console has its prompt line in sight. A blocked one shows a dialog or a menu.
const (
	ConsoleStarting ConsoleState = iota
	ConsoleIdle
	ConsoleWorking
	ConsoleBlocked
	ConsoleUnknown
)

func (s ConsoleState) String() string {
	return [...]string{"starting", "idle", "working", "blocked", "unknown"}[s]
}

// Sight is what a look at a console tells.
type Sight struct {
	State ConsoleState
	// Permission is set when it is blocked on a tool's permission, and Asked says what for, if known. It is raw text.
	Permission bool
	Asked      string
	// Thread is the path of the agent that asks, where the dialog gives one.
	Thread string
	// HalfTyped is set when there is text in the prompt line.
	HalfTyped bool
	// Conversation is the one that is open now, or "" until that is known.
	Conversation string
	// Turns grows each time that it is seen to finish working.
	Turns int
}
