package acp

import (
	"maps"
	"slices"

	sdk "github.com/coder/acp-go-sdk"
)

// Server is an MCP server for the harness to use: a program with its environment, or a URL with its headers.
// A harness may put any of it on a command line.
type Server struct {
	Name    string
	Command []string
	Env     map[string]string
	URL     string
	Headers map[string]string
}

// Takes reports whether the agent can be given a server.
func (a Agent) Takes(s Server) bool { return s.URL == "" || a.Remote }

func (c *Client) servers() []sdk.McpServer {
	list := []sdk.McpServer{}
	for _, s := range c.config.Servers {
		if !c.agent.Takes(s) {
			continue
		}
		if s.URL != "" {
			remote := &sdk.McpServerHttpInline{Name: s.Name, Type: "http", Url: s.URL, Headers: []sdk.HttpHeader{}}
			for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
				remote.Headers = append(remote.Headers, sdk.HttpHeader{Name: name, Value: s.Headers[name]})
			}
			list = append(list, sdk.McpServer{Http: remote})
			continue
		}
		local := &sdk.McpServerStdio{Name: s.Name, Command: s.Command[0], Args: s.Command[1:], Env: []sdk.EnvVariable{}}
		for _, name := range slices.Sorted(maps.Keys(s.Env)) {
			local.Env = append(local.Env, sdk.EnvVariable{Name: name, Value: s.Env[name]})
		}
		list = append(list, sdk.McpServer{Stdio: local})
	}
	return list
}
