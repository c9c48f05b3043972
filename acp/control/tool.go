package control

import "context"

// Tool is something that an agent does to its own children. Its value is the name that the agent sees.
type Tool string

// The tools.
const (
	ToolLoadouts Tool = "list_loadouts"
	ToolDelegate Tool = "delegate"
	ToolSpawn    Tool = "spawn"
	ToolChildren Tool = "list_children"
	ToolWait     Tool = "wait_for_child"
	ToolFollowUp Tool = "follow_up"
	ToolStop     Tool = "stop_child"
)

// Use is one call of a tool. It does not name the caller, which only its token does.
type Use struct {
	Tool    Tool   `json:"tool"`
	Loadout string `json:"loadout,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Child   string `json:"child,omitempty"`
	Text    string `json:"text,omitempty"`
}

// Use calls a tool as the session that was given token, and returns what to tell its agent, masked.
func (c Client) Use(ctx context.Context, token string, use Use) (string, error) {
	result, err := c.call(ctx, request{Verb: verbUse, Token: token, Use: use})
	return result.Reply, err
}
