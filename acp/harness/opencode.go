package harness

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"battlelab/acp"
	"battlelab/acp/process"
	"battlelab/store/transcript"
)

var opencode = Harness{
	ID: "opencode", Name: "OpenCode", Mark: "OC",
	ACP: []string{"opencode", "acp"}, Terminal: []string{"opencode"},
	Install: "npm install -g opencode-ai",
	SignIn:  "opencode auth login",
	Tested:  "1.19.5", minVersion: "1.19.0",
	Asking:  []string{}, // no mode asks by itself: its permission settings decide
	nesting: []string{"OPENCODE", "OPENCODE_PID"},
	prepare: opencodePrepare, asks: opencodeAsks, dialect: opencodeDialect, reader: opencodeReader, ui: opencodeUI, Forks: true,
	below:      newOpencodeBelow,
	consultant: opencodeConsultant, outfitter: opencodeOutfitter,
}

// opencodeAskRules use patterns, and not the plain names, so that they land after the user's own
// rules, where the last match wins. *_* is every MCP tool.
const opencodeAskRules = `"bash*":"ask","edit*":"ask","task*":"ask","webfetch*":"ask","websearch*":"ask","*_*":"ask"}`

func opencodePrepare(env environ, ask bool) environ {
	// Beside ACP it serves HTTP on loopback, where any local user or web page could drive it.
	if env.get("OPENCODE_SERVER_PASSWORD") == "" {
		env = append(env, "OPENCODE_SERVER_PASSWORD="+rand.Text())
	}
	if ask {
		rules := "{"
		if theirs := env.get("OPENCODE_PERMISSION"); len(acp.Peek[map[string]json.RawMessage]([]byte(theirs))) > 0 {
			rules = strings.TrimSuffix(strings.TrimSpace(theirs), "}") + ","
		}
		env = append(env, "OPENCODE_PERMISSION="+rules+opencodeAskRules)
	}
	return env
}

// opencodeAsks reads the settings as OpenCode resolves them, and is true only if they plainly guard commands and edits.
func opencodeAsks(ctx context.Context, command process.Command) bool {
	at := slices.Index(command.Args, "acp")
	if at < 0 {
		return false
	}
	command.Args = append(command.Args[:at:at], "debug", "config")
	resolved, err := output(ctx, command)
	if err != nil {
		return false
	}
	type rules = json.RawMessage
	settings := acp.Peek[struct {
		Permission rules
		Agent      map[string]struct{ Permission rules }
	}](resolved)
	guards := func(tool string) bool {
		own := lastRule(settings.Permission, tool, "allow")
		for _, agent := range settings.Agent {
			if lastRule(agent.Permission, tool, own) == "allow" {
				return false
			}
		}
		return own != "allow"
	}
	return guards("bash") && guards("edit")
}

// lastRule finds the action for every use of a tool. Rules for particular commands or files are the user's exceptions.
func lastRule(rules json.RawMessage, tool, action string) string {
	for pattern, rule := range acp.Members(rules) {
		if pattern == "*" || strings.TrimSuffix(pattern, "*") == tool {
			action = cmp.Or(acp.Peek[string](rule), acp.Peek[map[string]string](rule)["*"], action)
		}
	}
	return action
}

func opencodeDialect(update acp.Update, event transcript.Event, emit func(transcript.Event)) {
	switch e := event.(type) {
	case transcript.ToolUpdate:
		opencodeTool(update, e, emit)
	case transcript.TurnEnded:
		e.Tokens = 0 // its figure covers only the turn's last model call
		emit(e)
	default:
		emit(event)
	}
}

func opencodeTool(update acp.Update, call transcript.ToolUpdate, emit func(transcript.Event)) {
	// A command that fails is still "completed"; only its exit code tells.
	call.ExitCode = acp.Peek[struct{ Metadata struct{ Exit *int } }](update.RawOutput).Metadata.Exit
	if call.Status == transcript.Completed {
		// The finished call names its file by a path that has lost its leading slash.
		call.Title = ""
	}
	input := acp.Peek[struct {
		FilePath string
		Todos    []struct {
			Content string
			Status  transcript.Status
		}
	}](update.RawInput)
	if input.FilePath != "" && call.Title != "" && !strings.Contains(call.Title, "/") {
		call.Title += " " + input.FilePath
	}
	emit(call)

	// It has no plan updates, only a tool that writes the list.
	var plan transcript.Plan
	for _, todo := range input.Todos {
		plan.Steps = append(plan.Steps, transcript.Step{Text: todo.Content, Status: todo.Status})
	}
	if plan.Steps != nil {
		emit(plan)
	}
}
