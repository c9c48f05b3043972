package demo

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// A tool is a pretended tool call. Whatever starts one ends it, even in a cancelled turn.
type tool struct {
	*turn
	call    sdk.SessionUpdateToolCall
	started bool
	output  string
}

func (t *turn) start(call sdk.SessionUpdateToolCall) *tool {
	call.ToolCallId, call.Status = sdk.ToolCallId(rand.Text()), cmp.Or(call.Status, sdk.ToolCallStatusPending)
	started := !t.over()
	if started {
		t.send(t.lasting(), sdk.SessionUpdate{ToolCall: &call})
	}
	return &tool{turn: t, call: call, started: started}
}

// end reports, and returns, whether the call succeeded.
func (c *tool) end(succeeded bool) bool {
	succeeded = succeeded && !c.over()
	status := sdk.ToolCallStatusFailed
	if succeeded {
		status = sdk.ToolCallStatusCompleted
	}
	if c.started {
		c.send(c.lasting(), sdk.UpdateToolCall(c.call.ToolCallId, sdk.WithUpdateStatus(status)))
	}
	return succeeded
}

var permissionOptions = []sdk.PermissionOption{
	{OptionId: "allow", Name: "Allow once", Kind: sdk.PermissionOptionKindAllowOnce},
	{OptionId: "always", Name: "Always allow", Kind: sdk.PermissionOptionKindAllowAlways},
	{OptionId: "reject", Name: "Reject", Kind: sdk.PermissionOptionKindRejectOnce},
}

// proceed puts the call in progress, if the mode or else the user allows it.
func (c *tool) proceed() bool {
	if c.over() || c.current(modeOption) != modeAuto && !c.trusted[c.call.Kind] && !c.ask() {
		return false
	}
	c.update(sdk.UpdateToolCall(c.call.ToolCallId, sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
	return true
}

func (c *tool) ask() (allowed bool) {
	call := sdk.ToolCallUpdate{ToolCallId: c.call.ToolCallId, Title: sdk.PatchSet(c.call.Title), Kind: sdk.PatchSet(c.call.Kind)}
	if c.call.Content != nil {
		call.Content = sdk.PatchSet(c.call.Content)
	}
	if c.call.RawInput != nil {
		call.RawInput = sdk.PatchSet(c.call.RawInput)
	}
	var answer sdk.RequestPermissionResponse
	answer, c.err = c.conn.RequestPermission(c.ctx, sdk.RequestPermissionRequest{SessionId: c.id, ToolCall: call, Options: permissionOptions})
	if answer.Outcome.Cancelled != nil {
		c.cancel()
	}
	selected := answer.Outcome.Selected
	if selected == nil {
		return false
	}
	c.trusted[c.call.Kind] = selected.OptionId == "always"
	return selected.OptionId == "allow" || selected.OptionId == "always"
}

// print adds to the call's output: as a delta where the client takes those, else by replacing it.
func (c *tool) print(text string) {
	c.output += text
	if !c.takesDeltas() {
		content := []sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(c.output))}
		c.update(sdk.UpdateToolCall(c.call.ToolCallId, sdk.WithUpdateContent(content)))
		return
	}
	c.terminal("terminal_output_delta", terminalEvent{Data: text})
}

func (c *tool) takesDeltas() bool {
	return c.call.Kind == sdk.ToolKindExecute && string(c.client.Meta["terminal_output_delta"]) == "true"
}

type terminalEvent struct {
	Terminal sdk.ToolCallId `json:"terminal_id"`
	Data     string         `json:"data,omitempty"`
	ExitCode *int           `json:"exit_code,omitempty"`
}

func (c *tool) terminal(name string, event terminalEvent) {
	event.Terminal = c.call.ToolCallId
	data, _ := json.Marshal(event) // strings and numbers always encode
	c.update(sdk.SessionUpdate{ToolCallUpdate: &sdk.SessionToolCallUpdate{
		ToolCallId: c.call.ToolCallId, Meta: sdk.PatchSet(sdk.Meta{name: data}),
	}})
}

func (t *turn) locate(name string) []sdk.ToolCallLocation {
	return []sdk.ToolCallLocation{{Path: filepath.Join(t.dir, name)}}
}

func (t *turn) read(name, content string) {
	c := t.start(sdk.SessionUpdateToolCall{Kind: sdk.ToolKindRead, Title: "Read " + name, Locations: t.locate(name)})
	t.pause(beat)
	c.print(content)
	c.end(true)
}

// edit reports whether the edit was allowed and finished.
func (t *turn) edit(name, before, after string) bool {
	at := t.locate(name)
	c := t.start(sdk.SessionUpdateToolCall{
		Kind: sdk.ToolKindEdit, Title: "Edit " + name, Locations: at,
		Content: []sdk.ToolCallContent{sdk.ToolDiffContent(at[0].Path, after, before)},
	})
	allowed := c.proceed()
	t.pause(beat)
	return c.end(allowed)
}

// run reports whether the command was allowed and finished.
func (t *turn) run(command, output string) bool {
	input, _ := json.Marshal(struct { // a string always encodes
		Command string `json:"command"`
	}{command})
	c := t.start(sdk.SessionUpdateToolCall{Kind: sdk.ToolKindExecute, Title: command, RawInput: input})
	if !c.proceed() {
		return c.end(false)
	}
	for line := range strings.Lines(output) {
		t.pause(beat)
		c.print(line)
	}
	if c.takesDeltas() {
		c.terminal("terminal_exit", terminalEvent{ExitCode: new(0)})
	}
	return c.end(true)
}
