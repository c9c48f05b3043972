package harness

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/lazy"
)

// geminiLag is how far apart Gemini's screen and its files may be on a busy machine.
const geminiLag = 10 * time.Second

var (
	geminiClear  = lazy.Regexp(`^/(clear|new)\b`)
	geminiBrowse = lazy.Regexp(`^/(resume|chat)$`)
)

// geminiFollow has nothing that ties a process to a conversation, so it goes by time:
// /clear begins a file a moment later, and the picker of /resume marks one as it closes.
func geminiFollow(o *opening, s screen, _ string) string {
	folder := geminiFolder(o)
	if folder == "" {
		return ""
	}
	prompt, _ := geminiPrompt(s)
	if !prompt && s.shows(geminiPicker) {
		o.trail = geminiPicked(folder)
		return ""
	}
	// An older line has been dealt with, or is from another process that has since taken up our first conversation.
	typed := geminiLastTyped(o, folder)
	switch {
	case geminiClear().MatchString(typed.Message) && time.Since(typed.Timestamp) < geminiLag:
		o.trail = func() string { return geminiBegunAfter(folder, typed.Timestamp) }
	case geminiBrowse().MatchString(typed.Message) && time.Since(typed.Timestamp) < stillTime:
		o.trail = geminiPicked(folder) // the picker can come and go between two looks
	}
	if o.trail == nil {
		return ""
	}
	if id := o.trail(); !geminiPickedNothing(s) {
		return id
	}
	if !geminiBrowse().MatchString(typed.Message) {
		o.trail = nil // the user has gone on, and the command may scroll away
	}
	return ""
}

// geminiPickedNothing sees the command still above the prompt line: a pick would have replaced the screen's history.
func geminiPickedNothing(s screen) bool {
	above := screen{lines: s.lines[:min(s.y, len(s.lines))]}
	return above.last(func(line string) bool {
		message, typed := strings.CutPrefix(line, " > ")
		return typed && geminiBrowse().MatchString(strings.TrimSpace(message))
	}) >= 0
}

type geminiTypedLine struct {
	SessionID, Message string
	Timestamp          time.Time
}

// geminiLastTyped relies on a process logging under the id that it started with, whichever conversation is open.
func geminiLastTyped(o *opening, folder string) (last geminiTypedLine) {
	data, _ := os.ReadFile(filepath.Join(folder, "logs.json")) // there is none before the first message
	for _, typed := range acp.Peek[[]geminiTypedLine](data) {
		if typed.SessionID == o.Conversation && typed.Timestamp.After(o.began) {
			last = typed
		}
	}
	return last
}

// geminiPicked gives a trail to the conversation resumed nearest to its first call, which is when the picker closed.
func geminiPicked(folder string) func() string {
	var closed time.Time
	return func() (picked string) {
		if closed = cmp.Or(closed, time.Now()); time.Since(closed) > geminiLag {
			return ""
		}
		nearest := geminiLag
		for _, path := range glob(folder, "chats/session-*.jsonl") {
			info, err := os.Stat(path)
			if err != nil || closed.Sub(info.ModTime()) > geminiLag {
				continue
			}
			id, at := geminiLastResume(path)
			if apart := closed.Sub(cmp.Or(at, info.ModTime())).Abs(); id != "" && apart < nearest {
				picked, nearest = id, apart
			}
		}
		return picked
	}
}

// geminiLastResume finds the record that a resume adds. It has no time, so that of the next record is given, if any.
func geminiLastResume(path string) (id string, at time.Time) {
	data, _ := os.ReadFile(path) // an empty conversation's file may just have been removed
	mark := bytes.LastIndex(data, []byte("\n"+`{"$set":{"sessionId":`))
	if mark < 0 {
		return "", at
	}
	for line := range bytes.Lines(data[mark+1:]) {
		record := acp.Peek[struct {
			Timestamp time.Time
			Set       struct {
				SessionID   string
				LastUpdated time.Time
			} `json:"$set"`
		}](line)
		if id, at = cmp.Or(id, record.Set.SessionID), cmp.Or(record.Set.LastUpdated, record.Timestamp); !at.IsZero() {
			break
		}
	}
	return id, at
}

// geminiBegunAfter finds the first conversation begun soon after a moment. The user's hooks run in between.
func geminiBegunAfter(folder string, moment time.Time) (id string) {
	soonest := moment.Add(time.Minute)
	for _, minute := range []time.Time{moment, soonest} {
		for _, path := range glob(folder, "chats/session-"+minute.UTC().Format("2006-01-02T15-04")+"-*.jsonl") {
			data, _ := os.ReadFile(path) // an empty conversation's file may just have been removed
			line, _, _ := strings.Cut(string(data), "\n")
			header := acp.Peek[struct {
				SessionID string
				StartTime time.Time
			}]([]byte(line))
			if !header.StartTime.Before(moment) && header.StartTime.Before(soonest) {
				id, soonest = header.SessionID, header.StartTime
			}
		}
	}
	return id
}
