package harness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"battlelab/acp"
	"battlelab/store"
)

// Equipment is what a session's loadout and kits add to a launch.
type Equipment struct {
	Instructions string
	// File is where the instructions may be written, for a harness that reads them from one. Folder is for files that launches share.
	File, Folder string
	Env          map[string]string
	Servers      []acp.Server
	// Secrets are the values, in Env and Servers, that no command line or file may get.
	Secrets []string
}

func (e Equipment) isSecret(value string) bool { return slices.Contains(e.Secrets, value) }

// outfitter is how a harness takes equipment. Any of it may be unset.
type outfitter struct {
	// acp and terminal are its own ways to take instructions.
	acp, terminal *means
	// guard keeps secrets whole, and out of the harness's arguments and files.
	guard func(*fitting) error
	// refusesServers says why it would start no MCP server in a directory, or "".
	refusesServers func(env environ, dir string) string
	// homes names the variables, beside HOME, that move its transcripts.
	homes []string
}

// A means adds instructions to those that the harness has.
type means struct {
	how string
	// taken reports that the user's own set-up uses this means in a way that we cannot add to.
	taken func(*fitting) bool
	// apply is nil where the instructions go in ACP's systemPrompt.
	apply func(*fitting) error
}

// fitting is a launch that is being equipped.
type fitting struct {
	Equipment
	terminal bool
	dir      string
	args     []string
	env      environ
	// inProtocol and preface are the instructions, where they go in ACP's systemPrompt or ahead of a message.
	inProtocol, preface string
}

var bySystemPrompt = &means{how: "added to its system prompt"}

// Ahead is the means of a harness that has none of its own.
const Ahead = "sent ahead of the first message"

func (h Harness) means(f *fitting) *means {
	m := h.outfitter.acp
	if f.terminal {
		m = h.outfitter.terminal
	}
	if m == nil || m.taken != nil && m.taken(f) {
		return nil
	}
	return m
}

// Means says how instructions would go in, or "" if they cannot.
func (h Harness) Means(launch Launch, terminal bool) string {
	args := h.ACP
	if terminal {
		args = h.Terminal
	}
	switch m := h.means(h.fitting(launch, args, terminal)); {
	case m != nil:
		return m.how
	case h.ID == Shell:
		return "" // it would run them
	}
	return Ahead
}

// RefusesServers says why the harness would start no MCP server, or "".
func (h Harness) RefusesServers(launch Launch, terminal bool) string {
	switch {
	case terminal:
		return "they are only for the ACP route"
	case h.outfitter.refusesServers != nil:
		return h.outfitter.refusesServers(h.launchEnv(launch), launch.Dir)
	}
	return ""
}

// CheckVariable refuses a variable that a single launch cannot set.
func (h Harness) CheckVariable(name string) error {
	if h.reader != nil && (name == "HOME" || slices.Contains(h.outfitter.homes, name)) {
		return fmt.Errorf("%s would move %s's transcripts to where battlelab does not look; set it in env under [harness.%s]", name, h.Name, h.ID)
	}
	return nil
}

// Carrying gives the harness as it is started for one session.
func (h Harness) Carrying(equipment Equipment) Harness {
	h.Equipment = equipment
	return h
}

func (h Harness) with(env map[string]string) Harness {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		h.Env = append(slices.Clip(h.Env), name+"="+env[name])
	}
	return h
}

func (h Harness) launchEnv(launch Launch) environ {
	return append(h.with(h.Equipment.Env).environment(launch.Env, launch.Ask), launch.Marker.settings()...)
}

func (h Harness) fitting(launch Launch, args []string, terminal bool) *fitting {
	return &fitting{Equipment: h.Equipment, terminal: terminal, dir: launch.Dir, args: slices.Clip(args), env: h.launchEnv(launch)}
}

func (h Harness) equip(f *fitting) error {
	if guard := h.outfitter.guard; guard != nil {
		if err := guard(f); err != nil {
			return err
		}
	}
	switch m := h.means(f); {
	case f.Instructions == "" || h.ID == Shell:
	case m == nil:
		f.preface = f.Instructions
	case m.apply == nil:
		f.inProtocol = f.Instructions
	default:
		return m.apply(f)
	}
	return nil
}

func (f *fitting) writeFile() error { return store.WriteFile(f.File, []byte(f.Instructions+"\n")) }

func (f *fitting) hasArgument(part string) bool {
	return slices.ContainsFunc(f.args, func(arg string) bool { return strings.Contains(arg, part) })
}

func (f *fitting) appendsAlready() bool { return f.hasArgument("--append-system-prompt") }

// rewriteServers changes each value that the servers are given.
func (f *fitting) rewriteServers(rewrite func(value string) string) {
	rewritten := func(values map[string]string) map[string]string {
		changed := map[string]string{}
		for name, value := range values {
			changed[name] = rewrite(value)
		}
		return changed
	}
	f.Servers = slices.Clone(f.Servers)
	for i, s := range f.Servers {
		f.Servers[i].Env, f.Servers[i].Headers = rewritten(s.Env), rewritten(s.Headers)
	}
}

const (
	prefaceOpens  = "Standing instructions for this whole conversation, from the user's battlelab kits:"
	prefaceCloses = "End of the standing instructions. The user's message follows."
)

// Prefaced puts instructions ahead of a message, in a form that is taken off again when the transcript is read.
func Prefaced(instructions, message string) string {
	instructions = strings.ReplaceAll(instructions, prefaceCloses, strings.ToLower(prefaceCloses))
	return prefaceOpens + "\n\n" + instructions + "\n\n" + prefaceCloses + "\n\n" + message
}

func withoutPreface(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), prefaceOpens) {
		return text
	}
	_, message, closed := strings.Cut(text, prefaceCloses)
	if !closed {
		return text
	}
	return cmp.Or(strings.TrimLeft(message, "\r\n"), "[no text]")
}

// titledByPreface reports whether a title is the start of a prefaced message.
func titledByPreface(title string) bool {
	const telling = 30
	return strings.HasPrefix(strings.TrimSpace(title), prefaceOpens[:telling])
}
