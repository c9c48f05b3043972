package harness

import (
	"cmp"
	"slices"
	"strings"

	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// Asker is the child whose dialog is in sight. own is the conversation above the children: a call
// of its own that fits the dialog as well leaves the matter open.
func (s Sight) Asker(own Past, below Below, children []transcript.Child) (transcript.Child, bool) {
	if s.Thread != "" {
		paths := map[string]string{"": "/root"}
		return onlyAgent(children, func(child transcript.Child) bool {
			for _, each := range children {
				paths[each.ID] = paths[each.Parent] + "/" + strings.ReplaceAll(each.Title, " ", "_")
			}
			return strings.EqualFold(paths[child.ID], s.Thread)
		})
	}
	if slices.ContainsFunc(own.openCalls(), s.asksFor) {
		return transcript.Child{}, false
	}
	return onlyAgent(children, func(child transcript.Child) bool {
		past, _ := below.Conversation(child.ID) // a file that is not there yet has no calls
		return slices.ContainsFunc(past.openCalls(), s.asksFor)
	})
}

func onlyAgent(children []transcript.Child, fits func(transcript.Child) bool) (transcript.Child, bool) {
	fitting := slices.DeleteFunc(slices.Clone(children), func(child transcript.Child) bool {
		return child.Kind != transcript.ChildAgent || !child.Running() || !fits(child)
	})
	if len(fitting) != 1 {
		return transcript.Child{}, false
	}
	return fitting[0], true
}

// openCalls are the calls since the last message that have no result.
func (p Past) openCalls() (open []transcript.Tool) {
	for _, moment := range p.Moments {
		call, isCall := moment.Event.(transcript.ToolUpdate)
		switch _, typed := moment.Typed(); {
		case typed:
			open = nil
		case isCall && call.Status.Finished():
			open = slices.DeleteFunc(open, func(t transcript.Tool) bool { return t.ID == call.ID })
		case isCall:
			open = append(open, call.Tool)
		}
	}
	return open
}

var (
	// Dialogs put the tool's name before a command. After it, Gemini's has a note and its place in the queue.
	askedCommand = lazy.Regexp(`^(?:Bash: |Shell )?(.*?)(?: \[(?:in|current working directory) .*)?(?: \d+ of \d+)?$`)
	askedFile    = lazy.Regexp(`^(?:[←→] )?(?:Edit|Write|WriteFile):? (?:Writing to )?(.+?)(?:: .*| \d+ (?:of |[-+] ).*)?$`)
)

// asksFor reports whether the dialog is about a call. A command must be there whole, however it was wrapped.
func (s Sight) asksFor(call transcript.Tool) bool {
	asked := strings.Join(strings.Fields(s.Asked), " ")
	if call.Command != "" {
		unspaced := func(text string) string { return strings.Join(strings.Fields(text), "") }
		return unspaced(askedCommand().FindStringSubmatch(asked)[1]) == unspaced(call.Command)
	}
	_, path, _ := strings.Cut(call.Title, " ")
	file := askedFile().FindStringSubmatch(asked)
	return file != nil && call.Kind == "edit" && strings.HasSuffix("/"+path, "/"+file[1])
}

// thread is the path of the agent that asks, which Codex gives right below its question.
func (s screen) thread() string {
	question := s.last(func(line string) bool { return strings.HasPrefix(line, "  Would you like to ") })
	if path, named := strings.CutPrefix(cmp.Or(s.row(question+1), s.row(question+2)), "  Thread: "); named && question >= 0 {
		return strings.TrimSpace(path)
	}
	return ""
}
