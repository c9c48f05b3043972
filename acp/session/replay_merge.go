package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"battlelab/acp/harness"
	"battlelab/redact"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// said is a user's message in our copy of a conversation or in the harness's.
type said struct {
	// place is its Seq in ours, and its index among the moments in theirs.
	place int
	key   string
	at    time.Time
	// answered is set where the harness must have the message: it was no command, and its turn went well.
	answered bool
}

// gist is a message without what harnesses change and what masks differ in.
func gist(text string) string {
	return strings.Join(strings.FieldsFunc(library.ReplaceMasks(text, redact.Placeholder), blank), "")
}

func (a said) same(b said) bool {
	return a.key == b.key && (b.at.IsZero() || a.at.Sub(b.at).Abs() < time.Minute)
}

// sayings lists our copy's messages from the user, and gives the time of the last thing that we saw.
func (r *recorder) sayings() (ours []said, until time.Time) {
	for seq := range r.Len() {
		switch entry := r.At(seq); entry.Kind {
		case transcript.KindUser:
			ours = append(ours, said{place: seq, key: gist(entry.Text), at: entry.At})
			until = entry.At
		case transcript.KindTurnEnd:
			if last := len(ours) - 1; last >= 0 && entry.End != nil {
				ours[last].answered = entry.End.Reason == transcript.StopDone && !strings.HasPrefix(ours[last].key, "/")
			}
			until = entry.At
		}
	}
	return ours, until
}

// extend adds the part of the harness's copy that comes after ours. Doing it again adds nothing.
func (r *recorder) extend(moments []harness.Moment, play func([]harness.Moment) []transcript.Entry) {
	ours, until := r.sayings()
	if len(ours) == 0 {
		if !r.hasWork() {
			r.appendAll(play(moments))
		}
		return
	}
	var theirs []said
	for i, moment := range moments {
		if text, typed := moment.Typed(); typed {
			theirs = append(theirs, said{place: i, key: gist(r.text(text)), at: moment.At})
		}
	}
	had, lastMatched := align(ours, theirs, until)
	next := len(moments)
	if had < len(theirs) {
		next = theirs[had].place
	}
	if last := ours[len(ours)-1].place; lastMatched && !r.sawEnd(last) {
		r.complete(last, play(moments[theirs[had-1].place+1:next]))
	}
	r.appendAll(play(moments[next:]))
}

// align counts how many of the harness's messages we have, and reports whether the last of those is our last.
func align(ours, theirs []said, until time.Time) (had int, lastMatched bool) {
	rewritten := 0
	for _, message := range ours {
		i := slices.IndexFunc(theirs[had:], message.same)
		if lastMatched = i >= 0; lastMatched {
			had, rewritten = had+i+1, 0
		} else if message.answered {
			rewritten++
		}
	}
	// Without times, a message that the harness must have, and that we did not find, is taken to be its next one.
	for ; had < len(theirs) && !theirs[had].at.After(until) && (rewritten > 0 || !theirs[had].at.IsZero()); had++ {
		rewritten, lastMatched = rewritten-1, false
	}
	return had, lastMatched
}

func (r *recorder) hasWork() bool {
	for seq := range r.Len() {
		if r.At(seq).Kind != transcript.KindNotice {
			return true
		}
	}
	return false
}

// sawEnd reports whether a battlelab watched the end of the turn that has this message.
func (r *recorder) sawEnd(message int) bool {
	for seq := message; seq < r.Len(); seq++ {
		if end := r.At(seq).End; end != nil {
			return end.Took > 0 && end.Reason != transcript.StopCutOff
		}
	}
	return false
}

// complete adds what the harness has of a turn whose end we did not see. The turn keeps the mark that it has.
func (r *recorder) complete(message int, theirs []transcript.Entry) {
	ended := false
	for seq := message + 1; seq < r.Len(); seq++ {
		ours := r.At(seq)
		ended = ended || ours.End != nil
		i := slices.IndexFunc(theirs, func(e transcript.Entry) bool { return continues(e, ours) })
		if i < 0 {
			continue
		}
		if whole := theirs[i]; ours.Tool == nil || ours.Tool.Status == transcript.Cancelled && whole.Tool.Status != transcript.Cancelled {
			if ours.Tool != nil {
				r.editTool(seq, func(tool *transcript.Tool) { tool.Status, tool.ExitCode = whole.Tool.Status, whole.Tool.ExitCode })
			}
			r.Rewrite(seq, cmp.Or(whole.Text, ours.Text))
		}
		theirs = theirs[i+1:]
	}
	r.appendAll(slices.DeleteFunc(theirs, func(e transcript.Entry) bool { return ended && e.End != nil }))
}

// continues reports whether an entry of the harness's is one of ours, of which we may have only the start.
func continues(theirs, ours transcript.Entry) bool {
	switch {
	case theirs.Kind != ours.Kind || ours.End != nil:
		return false
	case ours.Tool != nil:
		return theirs.Tool.ID == ours.Tool.ID || ours.Tool.Command != "" && theirs.Tool.Command == ours.Tool.Command
	}
	return strings.HasPrefix(gist(theirs.Text), gist(ours.Text))
}

func (r *recorder) appendAll(entries []transcript.Entry) {
	r.closeMessage()
	for _, entry := range entries {
		entry.Seq = r.Len()
		r.restore(entry)
	}
}

// play turns moments into entries, cleaned and redacted as if they had streamed. The end of a turn has no figures.
func (s *Session) play(moments []harness.Moment) []transcript.Entry {
	r := s.manager.newRecorder()
	for _, moment := range moments {
		before := r.Len()
		s.replay(r, moment.Event)
		for seq := before; seq < r.Len() && !moment.At.IsZero(); seq++ {
			r.Edit(seq, func(e *transcript.Entry) { e.At = moment.At })
		}
	}
	r.abandon()
	entries, _ := r.Since(0)
	return entries
}

func (s *Session) replay(r *recorder, event transcript.Event) {
	switch e := event.(type) {
	case transcript.Chunk:
		if e.Kind == transcript.KindUser {
			r.turnStart = r.Len()
			r.said(Message{Text: e.Text, Author: transcript.ByUser})
		} else if e.Text != "" {
			r.chunk(e)
		}
	case transcript.TurnEnded:
		end := transcript.Entry{Kind: transcript.KindTurnEnd, End: &transcript.TurnEnd{Reason: e.Reason}}
		if e.Err != nil {
			end.Text = r.text(e.Err.Error())
		}
		r.add(end)
		r.plans = nil
	case transcript.ToolUpdate:
		r.tool(e)
	case transcript.Picture:
		r.picture(e, s.manager, s.record.Project)
	case transcript.Plan:
		r.setPlan(e)
	case transcript.Compaction:
		r.compaction(e)
	}
}
