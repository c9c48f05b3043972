package harness

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// codexShells finds in a rollout the commands that outlive their turn.
//
// Until a command ends, a rollout knows it by a process number, which the wire never tells. So that no shell gets two ids,
// one from a turn that may have been on the wire is listed only from its end, which has the wire's id.
type codexShells struct {
	listed []*codexShell
	// open has the commands of typed turns whose end is not recorded.
	open []*codexShell
	// turn is the one under way, and typed is set if Codex's own UI began it.
	turn  string
	typed bool
	// commands were asked for at asked and have no process yet, and ended has the processes that this turn saw end.
	commands, ended []string
	asked           time.Time
}

type codexShell struct {
	transcript.Child
	process, output string
	// confirmed is set once Codex says that it runs. A tool's result may only look as if it did.
	confirmed bool
}

type codexShellRecord struct {
	Timestamp time.Time
	Payload   struct {
		Type, Role, Input, Arguments string
		Turn                         string `json:"turn_id"`
		Attribution                  struct {
			Trigger string `json:"turn_trigger"`
		} `json:"turn_attribution"`
		Started         int64 `json:"started_at_ms"`
		Content, Output blocks[codexPart]
		Item            codexItem
	}
}

var (
	codexCommand = lazy.Regexp(`\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`)")
	codexYield   = lazy.Regexp(`(?s)^Chunk ID.*?\nProcess running with session ID (\d+)\n.*?Output:\n(.*)`)
	codexRunning = lazy.Regexp(`^<command_sessions>running((?: \d+)+)`)
)

func (c *codexShells) note(line []byte) {
	start := line[:min(len(line), 320)]
	event := mentions(start, `"event_msg"`) && mentions(start, `"task_`, `"turn_aborted"`, `"CommandExecution"`)
	if !event && (!c.typed || !mentions(start, `"response_item"`) || !mentions(line, "exec_command", "session_id", "session ID", "<command_sessions>")) {
		return
	}
	r := acp.Peek[codexShellRecord](line)
	switch p := &r.Payload; p.Type {
	case "task_started":
		c.turn, c.typed, c.commands, c.ended = p.Turn, p.Attribution.Trigger == "user", nil, nil
		c.open = slices.DeleteFunc(c.open, func(s *codexShell) bool { return !s.Running() }) // their turn never ended
	case "custom_tool_call", "function_call":
		c.asked = r.Timestamp
		for _, found := range codexCommand().FindAllStringSubmatch(p.Input+p.Arguments, -1) {
			c.commands = append(c.commands, cmp.Or(acp.Peek[string]([]byte(found[1])), found[1][1:len(found[1])-1]))
		}
	case "custom_tool_call_output", "function_call_output":
		for _, part := range p.Output {
			c.yielded(part.Text)
		}
	case "message":
		if p.Role == "developer" {
			c.confirm(p.Content)
		}
	case "task_complete", "turn_aborted":
		c.leave()
	case "item_completed":
		if p.Item.Type == "CommandExecution" {
			c.end(&r)
		}
	}
}

func (c *codexShells) index(process string) int {
	return slices.IndexFunc(c.open, func(s *codexShell) bool { return s.process == process })
}

// shell is the one with a process. A new one is taken for the oldest command that has none.
func (c *codexShells) shell(process string) *codexShell {
	if i := c.index(process); i >= 0 {
		return c.open[i]
	}
	shell := &codexShell{Child: transcript.Child{ID: ShellOf(c.turn + ":" + process), Kind: transcript.ChildShell, Started: c.asked}, process: process}
	if slices.Contains(c.ended, process) {
		return shell
	}
	if len(c.commands) > 0 {
		shell.Title, c.commands = c.commands[0], c.commands[1:]
	}
	c.open = append(c.open, shell)
	return shell
}

// yielded takes the output that the model was given of a command that goes on, from a script or from a plain call.
func (c *codexShells) yielded(text string) {
	result := acp.Peek[struct {
		Process int `json:"session_id"`
		Output  string
	}]([]byte(text))
	if result.Process != 0 {
		c.shell(strconv.Itoa(result.Process)).output += result.Output
	} else if found := codexYield().FindStringSubmatch(text); found != nil {
		c.shell(found[1]).output += found[2]
	}
}

// confirm takes Codex's note to the model of what runs, which comes whatever a script prints.
func (c *codexShells) confirm(parts []codexPart) {
	for _, part := range parts {
		found := codexRunning().FindStringSubmatch(part.Text)
		if found == nil {
			continue
		}
		processes := strings.Fields(found[1])
		unknown := slices.DeleteFunc(slices.Clone(processes), func(p string) bool { return c.index(p) >= 0 })
		if len(unknown) > 1 || len(c.commands) > 1 {
			c.commands = nil // there is no telling which is which until they end
		}
		for _, process := range processes {
			c.shell(process).confirmed = true
		}
		c.commands = nil
	}
}

func (c *codexShells) leave() {
	for _, shell := range c.open {
		if shell.confirmed && !shell.Running() {
			shell.Status, shell.Heard, c.listed = transcript.InProgress, shell.Started, append(c.listed, shell)
		}
	}
	c.turn, c.typed = "", false
}

func (c *codexShells) end(r *codexShellRecord) {
	item := &r.Payload.Item
	var shell *codexShell
	if i := c.index(item.Process); i >= 0 {
		shell = c.open[i]
		c.open = slices.Delete(c.open, i, i+1)
	} else if i := slices.Index(c.commands, item.command()); i >= 0 {
		c.commands = slices.Delete(c.commands, i, i+1)
	}
	c.ended = append(c.ended, item.Process)
	if shell == nil || !shell.Running() {
		if r.Payload.Turn == c.turn || r.Payload.Started == 0 {
			return
		}
		shell = &codexShell{Child: transcript.Child{ID: ShellOf(item.ID), Kind: transcript.ChildShell, Started: time.UnixMilli(r.Payload.Started)}}
		c.listed = append(c.listed, shell)
	}
	shell.Title, shell.Status, shell.Ended, shell.Heard = item.command(), item.status(), r.Timestamp, r.Timestamp
	shell.Call, shell.output = item.ID, item.Output
	if item.ExitCode != nil && *item.ExitCode == -1 { // Codex killed it
		shell.Status = transcript.Cancelled
	}
}

// call is a shell's conversation: its one call, with the output that is recorded so far.
func (c *codexShells) call(id string) (Past, error) {
	i := slices.IndexFunc(c.listed, func(s *codexShell) bool { return s.ID == id })
	if i < 0 {
		return Past{}, ErrNoTranscript
	}
	shell := *c.listed[i]
	tool := transcript.Tool{ID: shell.ID, Kind: "execute", Command: shell.Title, Status: shell.Status}
	return Past{Moments: []Moment{{shell.Started, transcript.ToolUpdate{Tool: tool, Output: &shell.output}}}}, nil
}

// ShellOf is the id of the child that a command becomes by running on.
func ShellOf(call string) string { return "shell:" + call }
