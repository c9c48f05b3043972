package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// claudeFiles reads the folder beside a conversation's log, which has a log and a note for each agent and
// a journal for each workflow. Shells, and most ends, are told of only in the log of whoever started them.
type claudeFiles struct {
	logs              projectLogs
	conversation, dir string

	folder string
	root   *logFile
	tasks  map[string]*claudeFiled
	// commands has the titles of the commands that have no result yet, and stops the tasks that such calls would stop.
	commands, stops map[string]string
	// failed has the time of each call that failed.
	failed map[string]time.Time
}

// claudeFiled is a task as far as the files have been read.
type claudeFiled struct {
	transcript.Child
	// log is an agent's log or a workflow's journal, and talk is for an agent's conversation.
	log, talk *logFile
	// asked is when an agent was last given something to do, which can be after it has ended.
	asked time.Time
	// sealed is set once a workflow has been read after its end.
	sealed bool
}

func claudeBelow(env environ, conversation, dir string) Below {
	return &claudeFiles{
		logs: claudeLogs(env), conversation: conversation, dir: dir,
		tasks: map[string]*claudeFiled{}, commands: map[string]string{}, stops: map[string]string{}, failed: map[string]time.Time{},
	}
}

func (f *claudeFiles) task(id string) *claudeFiled {
	if f.tasks[id] == nil {
		f.tasks[id] = &claudeFiled{Child: transcript.Child{ID: id, Status: transcript.InProgress}}
	}
	return f.tasks[id]
}

func (t *claudeFiled) end(status transcript.Status, at time.Time) {
	if status.Finished() && !at.Before(t.asked) {
		t.Status, t.Ended = status, at
	}
}

// scan follows a log without keeping its story.
func scan(path string, each func(line []byte)) *logFile {
	return newLog(path, func() fold { return func(_ *story, line []byte) { each(line) } })
}

func (f *claudeFiles) Children() ([]transcript.Child, error) {
	if f.root == nil {
		path, err := f.logs.path(f.conversation, f.dir)
		if err != nil {
			return nil, err
		}
		f.folder, f.root = strings.TrimSuffix(path, ".jsonl"), scan(path, func(line []byte) { f.record(new(claudeFiled), line) })
	}
	if err := f.root.advance(-1); err != nil {
		return nil, err
	}
	folder := filepath.Join(f.folder, "subagents")
	for _, path := range glob(folder, "agent-*.jsonl") {
		f.readAgent(folder, strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "agent-"), ".jsonl"))
	}
	for _, task := range f.tasks {
		if task.Kind == transcript.ChildWorkflow && !task.sealed {
			f.readWorkflow(task)
		}
	}
	var children []transcript.Child
	for _, task := range f.tasks {
		if !task.Started.IsZero() { // or only its end is known
			children = append(children, task.Child)
		}
	}
	// Nothing starts before its parent.
	slices.SortFunc(children, func(a, b transcript.Child) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
	})
	return children, nil
}

func (f *claudeFiles) readAgent(folder, id string) {
	agent, path := f.task(id), filepath.Join(folder, "agent-"+id)
	if agent.log == nil {
		agent.log = scan(path+".jsonl", func(line []byte) { f.record(agent, line) })
		agent.talk = newLog(path+".jsonl", func() fold { return (&claudeLog{sidechain: true}).fold })
	}
	if info, err := os.Stat(agent.log.path); err == nil && info.Size() != agent.log.offset {
		_ = agent.log.advance(-1) // it is tried again
	}
	if !agent.Running() && agent.Title != "" {
		return
	}
	data, _ := os.ReadFile(path + ".meta.json") // it may not be there yet
	note := acp.Peek[struct {
		Description, ToolUseID, ParentAgentID string
		Finished, StoppedByUser               bool
	}](data)
	agent.Title, agent.Call, agent.Parent = cmp.Or(agent.Title, note.Description), note.ToolUseID, cmp.Or(agent.Parent, note.ParentAgentID)
	switch at, failed := f.failed[agent.Call]; {
	case !agent.Running() || !agent.Ended.IsZero(): // the note may still be about its first task
	case note.StoppedByUser:
		agent.end(transcript.Cancelled, agent.Heard)
	case failed:
		agent.end(transcript.Failed, at)
	case note.Finished:
		agent.end(transcript.Completed, agent.Heard)
	}
}

func (f *claudeFiles) readWorkflow(run *claudeFiled) {
	_ = run.log.advance(-1) // it may not be there yet
	run.Tokens, run.sealed = 0, !run.Running()
	for _, agent := range f.tasks {
		if agent.Parent != run.ID {
			continue
		}
		if f.readAgent(filepath.Dir(run.log.path), agent.ID); agent.Running() && run.sealed {
			agent.end(transcript.Cancelled, agent.Heard)
		}
		if agent.Status.Finished() && agent.Ended.IsZero() {
			agent.Ended = agent.Heard
		}
		if !agent.Started.IsZero() && !agent.Started.After(run.Started) {
			agent.Started = run.Started.Add(time.Millisecond) // the run's own record can be the later one
		}
		if run.Tokens += agent.Tokens; agent.Heard.After(run.Heard) {
			run.Heard = agent.Heard
		}
	}
}

func (f *claudeFiles) journal(run *claudeFiled, line []byte) {
	entry := acp.Peek[struct{ Type, AgentID, Label, Phase string }](line)
	if !plainID().MatchString(entry.AgentID) {
		return
	}
	switch agent := f.task(entry.AgentID); entry.Type {
	case "started":
		agent.Parent, agent.Title, agent.Phase, run.Phase = run.ID, entry.Label, entry.Phase, cmp.Or(entry.Phase, run.Phase)
	case "result":
		agent.Status = transcript.Completed
	}
}

var (
	claudeNotified = lazy.Regexp(`(?s)^<task-notification>\s*<task-id>(.*?)</task-id>.*?<status>(\w+)</status>`)
	// An agent's log has only the words of a result.
	claudeBackgrounded = lazy.Regexp(`^Command [^\n]*?background[^\n]*?ID: (\w+)[^\n]*? written to: ([^\n]*?/tasks/\w+\.output)`)
)

// record takes a line of an agent's log. The conversation's own is read as that of an agent with no id.
func (f *claudeFiles) record(agent *claudeFiled, line []byte) {
	if claudeBulk(line) || agent.ID == "" && !mentions(line, `"tool_use"`, `"tool_result"`, "<task-notification>") {
		return
	}
	r := acp.Peek[struct {
		claudeRecord
		Content       string
		ToolUseResult claudeLaunch
	}](line)
	if r.Timestamp.IsZero() {
		return
	}
	agent.Started, agent.Heard, agent.Tokens = cmp.Or(agent.Started, r.Timestamp), r.Timestamp, cmp.Or(r.tokens(), agent.Tokens)
	text := cmp.Or(r.Content, claudeText(r.Message.Content), claudeText(r.Attachment.Prompt))
	switch notified := claudeNotified().FindStringSubmatch(text); {
	case r.IsAPIErrorMessage:
		agent.end(transcript.Failed, r.Timestamp)
	case r.Type == "assistant":
	case notified != nil:
		// It is written when it is queued, and again when it is delivered.
		if task, status := f.task(notified[1]), claudeStatuses[notified[2]]; task.Status != status {
			task.end(status, r.Timestamp)
		}
	case strings.HasPrefix(text, claudeInterrupted):
		agent.end(transcript.Cancelled, r.Timestamp)
	case r.Type == "user" && text != "" && !r.IsMeta:
		if agent.asked = r.Timestamp; !agent.Ended.IsZero() && agent.Ended.Before(agent.asked) {
			agent.Status = transcript.InProgress
		}
	}
	for _, block := range r.Message.Content {
		switch block.Type {
		case "tool_use":
			f.called(block)
		case "tool_result":
			f.answered(transcript.Child{Parent: agent.ID, Call: block.Call, Started: r.Timestamp}, block, r.ToolUseResult)
		}
	}
}

func (f *claudeFiles) called(call claudeBlock) {
	input := acp.Peek[struct {
		Command, Description string
		Task                 string `json:"task_id"`
	}](call.Input)
	switch {
	case call.Name == "TaskStop":
		f.stops[call.ID] = input.Task
	case input.Command != "":
		f.commands[call.ID] = cmp.Or(input.Description, input.Command)
	}
}

// answered takes a tool's result. child is what is known of a task that the call may have started.
func (f *claudeFiles) answered(child transcript.Child, result claudeBlock, launch claudeLaunch) {
	title, stopped := f.commands[result.Call], f.stops[result.Call]
	delete(f.commands, result.Call)
	delete(f.stops, result.Call)
	if said := claudeBackgrounded().FindStringSubmatch(claudeText(result.Content)); said != nil && child.Parent != "" {
		launch.BackgroundTaskID, launch.BackgroundOutputPath = said[1], said[2]
	}
	var task *claudeFiled
	switch {
	case result.Failed:
		f.failed[result.Call] = child.Started
	case stopped != "":
		f.task(stopped).end(transcript.Cancelled, child.Started)
	case launch.BackgroundTaskID != "":
		task = f.task(launch.BackgroundTaskID)
		task.Kind, task.Title, task.Output = transcript.ChildShell, title, launch.BackgroundOutputPath
	case launch.TaskType == "local_workflow" && plainID().MatchString(launch.RunID):
		task = f.task(launch.TaskID)
		task.Kind, task.Title = transcript.ChildWorkflow, launch.Summary
		task.log = scan(filepath.Join(f.folder, "subagents", "workflows", launch.RunID, "journal.jsonl"), func(line []byte) { f.journal(task, line) })
	}
	if task != nil {
		task.Parent, task.Call, task.Started, task.Heard = child.Parent, child.Call, child.Started, child.Started
	}
}

func (f *claudeFiles) Conversation(child string) (Past, error) {
	if agent := f.tasks[child]; agent == nil || agent.talk == nil {
		if _, err := f.Children(); err != nil {
			return Past{}, err
		}
	}
	if agent := f.tasks[child]; agent != nil && agent.talk != nil {
		return agent.talk.Read()
	}
	return Past{}, ErrNoTranscript
}
