package harness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/transcript"
)

// qwenStatuses are those of its tasks. A paused one was left behind by a process that has ended.
var qwenStatuses = map[string]transcript.Status{
	"running": transcript.InProgress, "completed": transcript.Completed, "failed": transcript.Failed,
	"cancelled": transcript.Cancelled, "paused": transcript.Cancelled,
}

// qwenTree reads the note that Qwen keeps for each subagent and background shell of a conversation.
type qwenTree struct {
	chats             projectLogs
	conversation, dir string
	// agents and shells are the folders of the notes, once the conversation has been found.
	agents, shells string
	logs           map[string]*logFile
}

func qwenBelow(env environ, conversation, dir string) Below {
	return &qwenTree{chats: qwenChats(env), conversation: conversation, dir: dir, logs: map[string]*logFile{}}
}

func (t *qwenTree) locate() bool {
	if t.agents != "" {
		return true
	}
	chat, err := t.chats.path(t.conversation, t.dir)
	if err != nil {
		return false
	}
	summary, _ := skim(chat, qwenFold, "")
	project := fmt.Sprintf("%x", sha256.Sum256([]byte(cmp.Or(summary.Dir, t.dir))))
	t.agents = filepath.Join(chat, "../../subagents", t.conversation)
	t.shells = filepath.Join(t.chats.projects, "../tmp", project, "background-shells", t.conversation)
	return true
}

func (t *qwenTree) Children() (children []transcript.Child, _ error) {
	if !t.locate() {
		return nil, nil
	}
	for _, note := range glob(t.agents, "agent-*.meta.json") {
		children = append(children, t.agent(note))
	}
	for _, note := range glob(t.shells, "shell-*.status") {
		children = append(children, qwenShell(note))
	}
	children = slices.DeleteFunc(children, func(child transcript.Child) bool { return child.ID == "" })
	slices.SortStableFunc(children, func(a, b transcript.Child) int { return a.Started.Compare(b.Started) })
	return children, nil
}

func (t *qwenTree) agent(path string) transcript.Child {
	data, _ := os.ReadFile(path) // one that cannot be read has no id
	note := acp.Peek[struct {
		AgentID, ParentAgentID, ToolUseID, Description, Status string
		CreatedAt, LastUpdatedAt                               time.Time
		IsBackgrounded                                         bool
	}](data)
	if t.logs[note.AgentID] == nil {
		t.logs[note.AgentID] = newLog(strings.TrimSuffix(path, ".meta.json")+".jsonl", func() fold { return qwenAgentFold })
	}
	log := t.logs[note.AgentID]
	_ = log.advance(-1) // the note comes first
	child := transcript.Child{
		ID: note.AgentID, Parent: note.ParentAgentID, Call: note.ToolUseID, Title: note.Description, Status: qwenStatuses[note.Status],
		Tokens: log.story.Usage.Used, Started: note.CreatedAt, Stoppable: note.IsBackgrounded,
	}
	if child.Running() {
		child.Heard = lastWritten(note.CreatedAt, log.path, log.path+".stream")
	} else {
		child.Ended = note.LastUpdatedAt
	}
	return child
}

func qwenShell(path string) transcript.Child {
	data, _ := os.ReadFile(path) // one that cannot be read has no id
	note := acp.Peek[struct {
		ID, Status, Command string
		StartTime, EndTime  time.Time
	}](data)
	output := strings.TrimSuffix(path, ".status") + ".output"
	return transcript.Child{
		ID: note.ID, Kind: transcript.ChildShell, Title: note.Command, Status: qwenStatuses[note.Status], Output: output,
		Started: note.StartTime, Ended: note.EndTime, Heard: lastWritten(note.StartTime, output), Stoppable: true,
	}
}

// lastWritten is the latest of a time and those at which some files were written.
func lastWritten(latest time.Time, paths ...string) time.Time {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

func (t *qwenTree) Conversation(child string) (Past, error) {
	if t.logs[child] == nil {
		_, _ = t.Children() // it never fails
	}
	if t.logs[child] == nil {
		return Past{}, ErrNoTranscript
	}
	return t.logs[child].Read()
}
