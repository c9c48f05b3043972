package harness

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"battlelab/acp"
	"battlelab/store/transcript"
)

// claudeMeta asks for the messages of Claude's own that tell of tasks. The protocol has only subagents, without their tokens.
var claudeMeta = map[string]json.RawMessage{"claudeCode": json.RawMessage(`{"emitRawSDKMessages":[` +
	`{"type":"system","subtype":"task_started"},{"type":"system","subtype":"task_progress"},` +
	`{"type":"system","subtype":"task_updated"},{"type":"system","subtype":"task_notification"},` +
	`{"type":"system","subtype":"session_state_changed"}]}`)}

var (
	claudeKinds = map[string]transcript.ChildKind{
		"local_agent": transcript.ChildAgent, "local_workflow": transcript.ChildWorkflow, "local_bash": transcript.ChildShell,
	}
	claudeStatuses = map[string]transcript.Status{
		"start": transcript.InProgress, "progress": transcript.InProgress, "running": transcript.InProgress,
		"done": transcript.Completed, "completed": transcript.Completed,
		"error": transcript.Failed, "failed": transcript.Failed,
		"killed": transcript.Cancelled, "stopped": transcript.Cancelled,
	}
)

type claudeTaskMessage struct {
	Subtype, State, Status, Description string

	ID         string `json:"task_id"`
	Parent     string `json:"parent_task_id"`
	Type       string `json:"task_type"`
	Call       string `json:"tool_use_id"`
	Background bool   `json:"is_backgrounded"`
	Patch      struct {
		Status     string
		Background bool `json:"is_backgrounded"`
	}
	Usage struct {
		Tokens int `json:"total_tokens"`
	}
	Progress []claudeWorker `json:"workflow_progress"`
}

// claudeWorker is an agent of a workflow. It has no id while it waits for its turn.
type claudeWorker struct {
	AgentID, Label, PhaseTitle, State, LastToolName, LastToolSummary string
	Tokens                                                           int
}

// claudeLaunch is what a tool's result says of the task that it left running.
type claudeLaunch struct{ BackgroundTaskID, BackgroundOutputPath, TaskID, TaskType, RunID, Summary string }

type claudeTask struct {
	// start announces it. A command is announced only once it runs in the background.
	start   transcript.Child
	shown   bool
	workers []claudeWorker
}

// claudeTasks follows the tasks of one process.
type claudeTasks struct {
	running []*claudeTask
	// borrowed holds the calls of workflows' agents. One that needs permission is sent as the conversation's own, and never ends.
	borrowed map[string]transcript.ToolUpdate
}

func (c *claudeTasks) message(m claudeTaskMessage, emit func(transcript.Event)) {
	kind, known := claudeKinds[m.Type]
	i := slices.IndexFunc(c.running, func(t *claudeTask) bool { return t.start.ID == m.ID })
	switch {
	case m.Subtype == "session_state_changed":
		// It stays busy from a child's end through the turn that this causes, and is idle with only shells left.
		emit(transcript.Activity(m.State != "idle"))
	case m.Subtype == "task_started" && known:
		task := &claudeTask{start: transcript.Child{
			ID: m.ID, Parent: m.Parent, Kind: kind, Title: m.Description, Call: m.Call, Status: transcript.InProgress,
		}}
		if i < 0 {
			c.running = append(c.running, task)
		}
		if task.shown = kind != transcript.ChildShell || m.Background; task.shown {
			emit(task.start)
		}
	case i >= 0:
		c.running[i].change(m, emit)
		if m.Subtype == "task_notification" {
			c.running = slices.Delete(c.running, i, i+1)
		}
	}
}

func (t *claudeTask) change(m claudeTaskMessage, emit func(transcript.Event)) {
	if !t.shown && m.Patch.Background {
		t.shown = true
		emit(t.start)
	}
	if !t.shown {
		return
	}
	child := transcript.Child{ID: m.ID, Tokens: m.Usage.Tokens, Status: claudeStatuses[cmp.Or(m.Status, m.Patch.Status)]}
	before := t.workers
	if m.Progress != nil {
		t.workers = slices.DeleteFunc(m.Progress, func(w claudeWorker) bool { return w.AgentID == "" })
	}
	for i, w := range t.workers {
		status, unchanged := claudeStatuses[w.State], i < len(before) && before[i] == w
		if child.Phase = cmp.Or(w.PhaseTitle, child.Phase); child.Status.Finished() && !status.Finished() {
			status, unchanged = transcript.Cancelled, false
		}
		if !unchanged {
			emit(transcript.Child{ID: w.AgentID, Parent: m.ID, Title: w.Label, Phase: w.PhaseTitle, Tokens: w.Tokens, Status: status})
		}
	}
	emit(child)
}

func (c *claudeTasks) call(update acp.Update, call transcript.ToolUpdate, emit func(transcript.Event)) {
	meta := acp.Peek[struct {
		ClaudeCode struct {
			ParentToolUseID string
			ToolResponse    claudeLaunch
		}
	}](update.Meta).ClaudeCode
	held, borrowed := c.borrowed[call.ID]
	switch {
	// The conversation's own calls begin before their input is known.
	case update.Kind == "tool_call" && meta.ParentToolUseID == "" && call.Command+call.Input != "" && c.asker(call) != "":
		c.borrowed[call.ID] = call
		return
	case borrowed && call.Status == transcript.Pending: // the request for permission
		emit(transcript.Child{ID: c.asker(call)})
	case borrowed: // it was the conversation's own after all
		delete(c.borrowed, call.ID)
		emit(held)
	}
	emit(call)
	if shell := meta.ToolResponse; shell.BackgroundTaskID != "" {
		emit(transcript.Child{ID: shell.BackgroundTaskID, Kind: transcript.ChildShell, Output: shell.BackgroundOutputPath})
	}
}

// asker is the workflow's agent that makes a call, or the workflow where that is not certain, or "" if none runs.
func (c *claudeTasks) asker(call transcript.ToolUpdate) (workflow string) {
	var working, fitting []string
	for _, task := range c.running {
		if task.start.Kind == transcript.ChildWorkflow {
			workflow = task.start.ID
		}
		for _, w := range task.workers {
			if claudeStatuses[w.State].Finished() {
				continue
			}
			working = append(working, w.AgentID)
			if summary := strings.TrimSuffix(w.LastToolSummary, "…"); summary != "" && strings.Contains(call.Command+call.Input, summary) {
				fitting = append(fitting, w.AgentID)
			}
		}
	}
	for _, agents := range [][]string{fitting, working} {
		if len(agents) == 1 {
			return agents[0]
		}
	}
	return workflow
}
