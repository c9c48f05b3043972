package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"battlelab/acp/process"
	"battlelab/acp/terminal"
)

// Console is a harness's own interface, running in a terminal.
type Console struct {
	*terminal.Terminal
	// Preface is the instructions, where they have to go ahead of a message.
	Preface string

	ui      ui
	began   time.Time
	opening *opening

	mu           sync.Mutex
	conversation string
	turns        int
	// inTurn is set from the first sign of work until it is idle again.
	inTurn bool
	// restoring is set until a resumed conversation has been loaded.
	restoring bool
	// ready is set once it is past its start-up dialogs.
	ready bool
	// sentAt is the count of the user's inputs when a message was last typed.
	sentAt  int
	parking parking
}

// OpenConsole starts the terminal route, and returns once the process runs. A route that is not ready gives a [*NotReady].
func (h Harness) OpenConsole(ctx context.Context, launch Launch, seat Seat) (*Console, error) {
	if strings.HasPrefix(seat.Conversation, "-") {
		return nil, fmt.Errorf("%q is not the id of a conversation", seat.Conversation)
	}
	f, err := h.fitting(launch, nil, true), error(nil)
	if f.args, err = h.terminalCommand(f.env); err != nil {
		return nil, err
	}
	o := &opening{Seat: seat, launch: launch, args: f.args, env: append(f.env, "PWD="+launch.Dir), began: time.Now()}
	if o.Mode == "" {
		o.Mode = h.safeMode(launch, seat.Conversation)
	}
	if h.ui.open != nil {
		err = h.ui.open(ctx, o)
	} else if seat.Conversation != "" {
		err = errors.New("battlelab does not know how it resumes a conversation; start a new session, or use the ACP route")
	}
	if f.args, f.env = o.args, o.env; err == nil {
		err = h.equip(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", h.Name, err)
	}
	c := &Console{Preface: f.preface, ui: h.ui, opening: o, began: o.began, conversation: o.Conversation}
	c.restoring = seat.Conversation != "" && h.ui.restored != nil
	c.Terminal, err = terminal.Start(terminal.Config{
		Command: process.Command{Args: f.args, Env: f.env, Dir: launch.Dir},
		Cols:    seat.Cols, Rows: seat.Rows, Redactor: launch.Redactor,
	})
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", h.Name, err)
	}
	if launch.Started != nil {
		launch.Started(c.Trace())
	}
	o.pid = c.Trace().Pid
	if h.ui.follow != nil {
		go c.follow(o)
	}
	return c, nil
}

// safeMode keeps a resume from coming up in the harness's default mode, which may allow more than the conversation did.
func (h Harness) safeMode(launch Launch, conversation string) string {
	if len(h.Asking) == 0 || conversation == "" && !launch.Ask {
		return ""
	}
	var past Past
	if reader := h.Reader(launch.Env); reader != nil && !launch.Ask {
		past, _ = Read(reader, conversation, launch.Dir)
	}
	return cmp.Or(past.Mode, h.Asking[0])
}

// Look tells what the console shows now. It counts only the turns that it sees, so call it after every change.
func (c *Console) Look() Sight {
	sight, _ := c.see(c.ui.caret)
	return sight
}

// look goes only by the real cursor, and is for what presses keys.
func (c *Console) look() (Sight, terminal.Snapshot) { return c.see(nil) }

func (c *Console) see(caret *caret) (Sight, terminal.Snapshot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	snapshot := c.Snapshot()
	sight := Sight{State: ConsoleUnknown, HalfTyped: snapshot.Inputs > c.sentAt && !endsLine(snapshot.LastInput)}
	shown := screenOf(snapshot)
	if c.parking.update(snapshot) && caret != nil {
		shown = caret.restore(shown)
	}
	if c.ui.read != nil {
		sight = c.ui.read(shown)
	}
	if c.restoring && sight.takesText() {
		if c.restoring = !c.ui.restored(shown); c.restoring {
			sight.State = ConsoleStarting
		}
	}
	// Codex reports trusting a folder as a permission, but no tool runs that early.
	c.ready = c.ready || sight.State == ConsoleIdle || sight.State == ConsoleWorking
	sight.Permission = sight.Permission && c.ready
	switch {
	case sight.State == ConsoleStarting && time.Since(c.began) > time.Minute:
		// It may be a version whose signs we do not know.
		sight.State = ConsoleUnknown
	case sight.State == ConsoleWorking || sight.Permission:
		c.inTurn = true
	case sight.State == ConsoleIdle && c.inTurn:
		c.inTurn = false
		c.turns++
	}
	sight.Conversation, sight.Turns = c.conversation, c.turns
	return sight, snapshot
}

// endsLine reports whether a key usually leaves a prompt line empty.
func endsLine(key uv.Key) bool {
	return key.MatchString("enter", "ctrl+c", "ctrl+u")
}

func screenOf(s terminal.Snapshot) screen {
	return screen{
		lines: s.Lines, x: s.Cursor.X, y: s.Cursor.Y, title: s.Title,
		status: s.Status, bracketed: s.BracketedPaste, faint: s.Faint, hidden: !s.CursorVisible,
	}
}

// follow keeps up with the conversation, which the user can change from inside.
func (c *Console) follow(o *opening) {
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	known, changed, outputs := o.Conversation, time.Now(), c.Snapshot().Outputs
	for {
		select {
		case <-c.Exited():
			return
		case <-tick.C:
		}
		snapshot := c.Snapshot()
		if snapshot.Outputs != outputs {
			changed, outputs = time.Now(), snapshot.Outputs
		}
		// The harness's files can lag behind its screen.
		if time.Since(changed) < 3*time.Second {
			known = cmp.Or(c.ui.follow(o, screenOf(snapshot), known), known)
			c.mu.Lock()
			c.conversation = known
			c.mu.Unlock()
		}
	}
}
