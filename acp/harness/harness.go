// Package harness knows the agent programs: how to start each, whether it is ready, and where it
// departs from the protocol. Each tested harness has one file that holds all of its quirks.
package harness

import (
	"context"
	"encoding/json"
	"slices"

	"battlelab/acp"
	"battlelab/acp/process"
)

// Harness is an agent program.
type Harness struct {
	// ID is the name in settings and commands. Mark is two letters for the rail.
	ID, Name, Mark string
	// ACP and Terminal start the two routes. Either may be empty.
	ACP, Terminal []string
	// Env holds NAME=VALUE settings for the harness's process.
	Env []string
	// Install gets the ACP route's program, and SignIn logs in. Both are shell commands for the user to run.
	Install, SignIn string
	// Tested is the version that our tests drive, or "" for an untested harness.
	Tested string
	// Custom marks a harness that the user's settings define or start differently.
	Custom bool
	// Asking lists the modes that ask before acting, the plainest first.
	// Where it is given, all other modes count as acting without asking.
	Asking []string
	// CommandsRunOn is set where cancelling a turn leaves its commands running.
	CommandsRunOn bool
	// Helper is part of the command line of a process that the harness starts for its own use, as it would a command.
	Helper string
	// Wakes is set where the agent starts a turn of its own when a child of its ends.
	Wakes bool
	// Forks is set where the harness is known to copy a conversation.
	Forks bool

	// Equipment is what one session adds to it.
	Equipment Equipment

	minVersion string
	minNode    int
	dialect    acp.Dialect
	reader     func(environ) Reader
	ui         ui
	outfitter  outfitter
	below      func(env environ, conversation, dir string) Below
	// consultant is set where tests show that the harness can answer without its tools.
	consultant *consultant
	// stopsChild is for a harness that has a method of its own to stop a child.
	stopsChild func(client *acp.Client, child string)
	// newDialect takes the place of a dialect that has to remember, and meta is the _meta with which a conversation is opened.
	newDialect func() acp.Dialect
	meta       map[string]json.RawMessage
	// nesting names the variables by which the harness recognises that it runs inside itself.
	nesting []string
	// opensToCheck is set where only a new conversation reveals the sign-in state and the starting mode.
	opensToCheck bool
	// prepare adjusts the environment of each launch. With ask, the harness must ask before it acts.
	prepare func(env environ, ask bool) environ
	// asks is for a harness whose settings, and not its mode, decide whether it asks.
	asks func(context.Context, process.Command) bool
}

// What the modes of a harness that we do not know are usually called.
var (
	usuallyAsking  = []string{"default", "ask", "manual", "approve", "read-only"}
	usuallyUnasked = []string{"auto", "yolo", "bypassPermissions", "acceptEdits", "autoEdit", "auto-edit", "auto-approve", "full-access"}
)

// AskingModes lists the modes to try, in order, when the harness must ask before it acts.
func (h Harness) AskingModes() []string {
	if h.Asking == nil {
		return usuallyAsking
	}
	return h.Asking
}

// Unasked reports whether a mode is known to act without asking.
func (h Harness) Unasked(mode string) bool {
	if h.Asking == nil {
		return slices.Contains(usuallyUnasked, mode)
	}
	return mode != "" && !slices.Contains(h.Asking, mode)
}

// AsksBySetting reports whether a launch can make the harness ask in every mode.
func (h Harness) AsksBySetting() bool { return h.asks != nil }
