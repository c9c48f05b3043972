package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/acp/process"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

const geminiDelegates = "invoke_agent"

// geminiBelow finds subagents and background shells among a conversation's tool calls. Each goes by
// the id of its call, which is all that the wire has.
type geminiBelow struct {
	projects geminiProjects
	id       string
	made     time.Time
	main     *geminiChat
	// chats has the subagents' files by path, and talks those that were opened.
	chats map[string]*geminiChat
	talks map[string]Transcript
}

// geminiChat is what one file tells of the work that it started.
type geminiChat struct {
	file  *logFile
	tasks []*geminiTask
	// The rest is of use for a subagent's file. It is final once read after its call had ended.
	id, opening string
	began       time.Time
	tokens      int
	final       bool
}

// geminiTask is a call that delegates, or one that left a shell running.
type geminiTask struct {
	transcript.Child
	prompt, agentID string
	chat            *geminiChat
	pid             int
}

func newGeminiBelow(env environ, conversation, _ string) Below {
	return &geminiBelow{
		projects: geminiProjectsOf(env), id: conversation, made: time.Now(),
		chats: map[string]*geminiChat{}, talks: map[string]Transcript{},
	}
}

func newGeminiChat(path string) *geminiChat {
	c := &geminiChat{}
	c.file = newLog(path, func() fold {
		*c = geminiChat{file: c.file}
		return c.fold
	})
	return c
}

func (b *geminiBelow) Children() (children []transcript.Child, err error) {
	if b.main == nil {
		path, found := b.projects.file(b.id)
		if !found {
			return nil, nil // nothing has been said yet
		}
		b.main = newGeminiChat(path)
	}
	if err := b.main.file.advance(-1); err != nil || len(b.main.tasks) == 0 {
		return nil, err
	}
	b.join()
	for _, task := range b.main.tasks {
		switch {
		case task.Kind == transcript.ChildShell:
			children = append(children, b.shell(task, ""))
		case task.chat != nil:
			agent := task.Child
			agent.Started, agent.Tokens, agent.Heard = task.chat.began, task.chat.tokens, task.chat.file.read.ModTime()
			children = append(children, agent)
			for _, inner := range task.chat.tasks {
				if inner.Kind == transcript.ChildShell {
					children = append(children, b.shell(inner, agent.ID))
				}
			}
		case !task.Running(): // it was refused, or ran on another machine
			children = append(children, task.Child)
		}
	}
	return children, nil
}

// join gives each call its subagent's file. Only Gemini's own UI records which that is, and only at the end.
func (b *geminiBelow) join() {
	var chats []*geminiChat
	for _, path := range glob(filepath.Join(filepath.Dir(b.main.file.path), b.id), "*.jsonl") {
		if b.chats[path] == nil {
			b.chats[path] = newGeminiChat(path)
		}
		if chat := b.chats[path]; (chat.final || chat.file.advance(-1) == nil) && chat.opening != "" {
			chats = append(chats, chat)
		}
	}
	slices.SortStableFunc(chats, func(x, y *geminiChat) int { return x.began.Compare(y.began) })
	for _, task := range b.main.tasks {
		task.chat = nil
	}
	for _, chat := range chats {
		var best *geminiTask
		fit := 0
		for _, task := range b.main.tasks {
			if f := task.fit(chat); f > fit {
				best, fit = task, f
			}
		}
		if best != nil {
			best.chat, chat.final = chat, !best.Running()
		}
	}
}

// fit is 0 unless the file may be this call's, and grows with how much of the file's first message is the call's prompt.
func (t *geminiTask) fit(chat *geminiChat) int {
	switch {
	case t.agentID == chat.id:
		return len(chat.opening) + 2
	case t.agentID != "" || t.chat != nil || t.Kind == transcript.ChildShell,
		chat.began.Before(t.Started), !t.Running() && chat.began.After(t.Ended):
		return 0
	case strings.Contains(chat.opening, t.prompt):
		return len(t.prompt) + 1
	}
	return 1
}

// shell looks for a background command's process, since Gemini records neither its end nor its exit code.
func (b *geminiBelow) shell(task *geminiTask, parent string) transcript.Child {
	task.Parent = parent
	if !task.Running() {
		return task.Child
	}
	watched := task.Output != ""
	task.Output = filepath.Join(string(b.projects), "background-processes", "background-"+strconv.Itoa(task.pid)+".log")
	alive := process.AliveSince(task.pid, task.Heard)
	shell := task.Child
	if log, err := os.Stat(task.Output); err == nil {
		shell.Heard = log.ModTime()
	}
	switch {
	case alive:
		return shell
	case watched || task.Started.After(b.made):
		task.Status, task.Ended = transcript.Completed, time.Now()
	default:
		task.Status, task.Ended = transcript.Pending, shell.Heard // it may have been ended with an earlier process
	}
	return task.Child
}

func (c *geminiChat) fold(_ *story, line []byte) {
	r := acp.Peek[geminiRecord](line)
	c.id, c.began, c.tokens = cmp.Or(c.id, r.SessionID), cmp.Or(c.began, r.Timestamp), cmp.Or(r.Tokens.Input+r.Tokens.Output, c.tokens)
	if r.Type != "user" && r.Type != "gemini" {
		return
	}
	if r.Type == "user" && c.opening == "" {
		c.opening = geminiTyped(r.Content)
	}
	for _, task := range c.tasks {
		if task.Kind == transcript.ChildAgent && task.Running() && r.Timestamp.After(task.Started) {
			task.Status, task.Ended = transcript.Cancelled, r.Timestamp // the conversation went on without its answer
		}
	}
	for _, call := range r.ToolCalls {
		c.note(call, r.Timestamp)
	}
}

var geminiBackground = lazy.Regexp(`^(?:Command moved to background \(PID: |Command is running in background\. PID: )(\d+)`)

func (c *geminiChat) note(call geminiCall, asked time.Time) {
	if call.Name != geminiDelegates && call.Name != "run_shell_command" {
		return
	}
	output, answered := call.output()
	background := geminiBackground().FindStringSubmatch(output)
	if call.Name != geminiDelegates && background == nil {
		return
	}
	at := slices.IndexFunc(c.tasks, func(t *geminiTask) bool { return t.ID == call.ID })
	if at < 0 {
		args := acp.Peek[struct {
			Agent           string `json:"agent_name"`
			Prompt, Command string
		}](call.Args)
		task := &geminiTask{prompt: args.Prompt, Child: transcript.Child{
			ID: call.ID, Call: call.ID, Title: args.Agent + ": " + strings.TrimSpace(args.Prompt), Status: transcript.InProgress, Started: asked,
		}}
		if call.Name != geminiDelegates {
			task.Kind, task.Title, task.Started, task.Heard = transcript.ChildShell, args.Command, call.Timestamp, call.Timestamp
			task.pid, _ = strconv.Atoi(background[1]) // no process has the pid 0
		}
		at, c.tasks = len(c.tasks), append(c.tasks, task)
	}
	if task := c.tasks[at]; call.Name == geminiDelegates && (answered || call.Status == "cancelled") {
		task.Status, task.Ended, task.agentID = geminiOutcome(call, output), call.Timestamp, call.AgentID
	}
}

// geminiOutcome reads how a subagent ended. Its call succeeds even if it failed.
func geminiOutcome(call geminiCall, output string) transcript.Status {
	progress := acp.Peek[struct{ State, TerminateReason string }](call.ResultDisplay)
	switch {
	case call.Status == "cancelled", progress.TerminateReason == "ABORTED", call.Status == "error" && strings.Contains(output, "aborted"):
		return transcript.Cancelled
	case call.Status != "success", progress.State == "error", cmp.Or(progress.TerminateReason, "GOAL") != "GOAL":
		return transcript.Failed
	}
	return transcript.Completed
}

func (b *geminiBelow) Conversation(child string) (Past, error) {
	if _, err := b.Children(); err != nil || b.main == nil {
		return Past{}, cmp.Or(err, ErrNoTranscript)
	}
	at := slices.IndexFunc(b.main.tasks, func(t *geminiTask) bool { return t.ID == child && t.chat != nil })
	if at < 0 {
		return Past{}, ErrNoTranscript
	}
	path := b.main.tasks[at].chat.file.path
	if b.talks[path] == nil {
		b.talks[path] = geminiTranscript(path)
	}
	return b.talks[path].Read()
}
