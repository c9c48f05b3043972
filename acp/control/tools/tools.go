// Package tools is the MCP server through which an agent delegates and spawns.
//
// A harness starts it as a subprocess. It decides nothing: each call goes to the workbench, with the token of that start.
package tools

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"battlelab/acp/control"
)

type arguments interface{ use() control.Use }

type none struct{}

func (none) use() control.Use { return control.Use{} }

type launch struct {
	Loadout string `json:"loadout" jsonschema:"a loadout or harness, as list_loadouts names it"`
	Task    string `json:"task" jsonschema:"the whole task; the child sees nothing of this conversation"`
	Dir     string `json:"dir,omitempty" jsonschema:"the directory to work in; by default your own"`
}

func (l launch) use() control.Use { return control.Use{Loadout: l.Loadout, Text: l.Task, Dir: l.Dir} }

type child struct {
	Child string `json:"child" jsonschema:"the child's id, as list_children gives it"`
}

func (c child) use() control.Use { return control.Use{Child: c.Child} }

type followUp struct {
	Child   string `json:"child" jsonschema:"the child's id, as list_children gives it"`
	Message string `json:"message"`
}

func (f followUp) use() control.Use { return control.Use{Child: f.Child, Text: f.Message} }

type server struct {
	*mcp.Server
	workbench control.Client
	token     string
}

func add[In arguments](s server, tool control.Tool, readOnly bool, description string) {
	declared := &mcp.Tool{Name: string(tool), Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
	mcp.AddTool(s.Server, declared, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		use := in.use()
		use.Tool = tool
		reply, err := s.workbench.Use(ctx, s.token, use)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: reply}}}, nil, err
	})
}

// Serve speaks MCP until in or ctx ends.
func Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser, socket, token, version string) error {
	s := server{mcp.NewServer(&mcp.Implementation{Name: control.ServerName, Version: version}, nil), control.Client{Socket: socket}, token}
	add[none](s, control.ToolLoadouts, true, "List the loadouts and harnesses that a task can be given to.")
	add[launch](s, control.ToolDelegate, false, "Give a task to another coding agent, in a child session, and get its answer. "+
		"The user must approve the launch. If the answer takes long, the call returns first, and the answer comes as a message once your turn has ended.")
	add[launch](s, control.ToolSpawn, false, "Start another coding agent on a task, in a child session, and let it run. "+
		"The user must approve the launch. Its answer is not sent to you.")
	add[none](s, control.ToolChildren, true, "List your child sessions, with their ids and states.")
	add[child](s, control.ToolWait, true, "Wait a while for one of your children to halt, and get its answer.")
	add[followUp](s, control.ToolFollowUp, false, "Send another message to one of your children, and get its answer as from delegate. The user must approve it.")
	add[child](s, control.ToolStop, false, "Stop what one of your children is doing. Its conversation is kept.")
	return s.Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
}
