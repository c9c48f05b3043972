package harness

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"battlelab/acp"
	"battlelab/store/transcript"
)

// codexTree finds subagents by following the rollouts that started them, so no other rollout is ever opened.
type codexTree struct {
	home codexHome
	// threads has the conversation itself first, and every subagent after its parent.
	threads []*codexThread
	byID    map[string]*codexThread
	shells  codexShells
}

type codexThread struct {
	id    string
	child transcript.Child
	// facts reads the rollout for the tree, and talk for its conversation.
	facts, talk *logFile
	sought      bool
}

func codexBelow(env environ, conversation, _ string) Below {
	return &codexTree{home: codexHomeOf(env), threads: []*codexThread{{id: conversation}}, byID: map[string]*codexThread{}}
}

// codexChild is the subagent that an item tells of, with the id and title that the wire gives it.
func codexChild(root string, item *codexItem) transcript.Child {
	id, name := root+":subagent:"+item.Agent, strings.ReplaceAll(path.Base(item.AgentPath), "_", " ")
	return transcript.Child{ID: id, Title: strings.ToUpper(name[:1]) + name[1:], Call: transcript.ChildRow(id)}
}

func (t *codexTree) Children() (children []transcript.Child, _ error) {
	rollouts := sync.OnceValue(func() []string {
		return slices.Concat(glob(string(t.home), "sessions/*/*/*/rollout-*"), glob(string(t.home), "archived_sessions/rollout-*"))
	})
	for i := 0; i < len(t.threads); i++ { // reading one may add more
		t.read(t.threads[i], rollouts)
	}
	for _, thread := range t.threads[1:] {
		children = append(children, thread.child)
	}
	for _, shell := range t.shells.listed {
		children = append(children, shell.Child)
	}
	return children, nil
}

func (t *codexTree) read(thread *codexThread, rollouts func() []string) {
	// Listing the rollouts goes through every day's folder, so a subagent's rollout that is long overdue is given up.
	overdue := thread.sought && thread != t.threads[0] && time.Since(thread.child.Started) > time.Minute
	if thread.facts == nil && !overdue {
		thread.sought = true
		ending := "-" + thread.id + ".jsonl"
		if i := slices.IndexFunc(rollouts(), func(file string) bool { return strings.HasSuffix(file, ending) }); i >= 0 {
			thread.facts = newLog(rollouts()[i], func() fold {
				if thread == t.threads[0] {
					t.shells = codexShells{}
				}
				return func(_ *story, line []byte) { t.note(thread, line) }
			})
		}
	}
	if thread.facts != nil && thread.facts.advance(-1) == nil {
		thread.child.Heard = thread.facts.read.ModTime()
	}
}

func (t *codexTree) note(thread *codexThread, line []byte) {
	if thread == t.threads[0] {
		t.shells.note(line)
	}
	start := line[:min(len(line), 320)]
	if !mentions(start, `"event_msg"`) || !mentions(start, `"SubAgentActivity"`, `"task_`, `"turn_aborted"`, `"token_count"`) {
		return
	}
	r, child := acp.Peek[codexRecord](line), &thread.child
	switch p := &r.Payload; p.Type {
	case "task_started":
		child.Status, child.Ended = transcript.InProgress, time.Time{}
	case "task_complete":
		if child.Status, child.Ended = transcript.Completed, r.Timestamp; p.Error != nil {
			child.Status = transcript.Failed
		}
	case "turn_aborted":
		child.Status, child.Ended = transcript.Cancelled, r.Timestamp
	case "token_count":
		if total := p.Info.Last.Total; total > 0 {
			child.Tokens = total
		}
	case "item_completed":
		// A subagent may begin with a copy of its parent's history, in which its siblings start.
		if found := codexChild(t.threads[0].id, &p.Item); p.Item.spawns() && p.Thread == thread.id && t.byID[found.ID] == nil {
			found.Parent, found.Status, found.Started = child.ID, transcript.InProgress, r.Timestamp
			t.byID[found.ID] = &codexThread{id: p.Item.Agent, child: found}
			t.threads = append(t.threads, t.byID[found.ID])
		}
	}
}

func (t *codexTree) Conversation(child string) (_ Past, err error) {
	if t.byID[child] == nil {
		_, _ = t.Children() // it never fails
	}
	thread := t.byID[child]
	if thread == nil {
		return t.shells.call(child)
	}
	if thread.talk == nil {
		if thread.talk, err = t.home.rollout(thread.id, nil); err != nil {
			return Past{}, err
		}
	}
	return thread.talk.Read()
}
