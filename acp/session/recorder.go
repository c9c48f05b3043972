package session

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"battlelab/redact"
	"battlelab/store/transcript"
)

// recorder turns raw events into a conversation. It is where text is cleaned and redacted, before anything can draw or store it.
type recorder struct {
	transcript.Conversation
	redactor *redact.Redactor

	// message is the entry that chunks go to, or nil.
	message     *stream
	messageID   string
	tools       map[string]*call
	compactions map[string]*stream
	// turnStart is the Seq of the message that began the latest turn.
	turnStart int
	// plans has this turn's entry for each plan, and plan the latest steps.
	plans  map[string]int
	plan   []transcript.Step
	planID string
}

// stream is text on its way into an entry. A secret may be split between any two pieces of it.
type stream struct {
	seq int
	*redact.Stream
}

func (m *Manager) newRecorder() *recorder {
	return &recorder{redactor: m.Redactor, tools: map[string]*call{}, compactions: map[string]*stream{}}
}

func (r *recorder) text(raw string) string { return r.redactor.Text(raw) }

// revealed is for what the user may be asked to approve, where cleaning could hide part of what would run.
func (r *recorder) revealed(raw string) string {
	shown := redact.Reveal(strings.ReplaceAll(raw, "\r\n", "\n"))
	if clean := redact.Clean(raw); shown != clean {
		if masked := r.redactor.Mask(clean); masked != clean {
			return masked + "\n[control characters removed]"
		}
	}
	return r.redactor.Mask(shown)
}

func (r *recorder) add(entry transcript.Entry) int {
	r.closeMessage()
	entry.At = time.Now()
	return r.Add(entry)
}

func (r *recorder) open(entry transcript.Entry) *stream {
	return &stream{r.add(entry), r.redactor.Stream()}
}

func (r *recorder) put(seq int, piece redact.Piece) {
	if piece.Restart {
		text := r.At(seq).Text
		r.Rewrite(seq, text[:strings.LastIndexByte(text, '\n')+1])
	}
	r.Append(seq, piece.Text)
}

func (r *recorder) write(s *stream, raw string) { r.put(s.seq, s.Write(raw)) }

// restart empties a stream's entry.
func (r *recorder) restart(s *stream) {
	s.Stream = r.redactor.Stream()
	r.Rewrite(s.seq, "")
}

func (r *recorder) close(s *stream) {
	r.put(s.seq, s.Flush())
	r.Edit(s.seq, func(e *transcript.Entry) { e.Open = false })
}

func (r *recorder) closeMessage() {
	if r.message != nil {
		r.close(r.message)
		r.message = nil
	}
}

// finishMessage closes the message that is streaming, and returns it if it is a reply.
func (r *recorder) finishMessage() string {
	last := r.message
	r.closeMessage()
	if last == nil || r.At(last.seq).Kind != transcript.KindAgent {
		return ""
	}
	return r.At(last.seq).Text
}

func (r *recorder) chunk(chunk transcript.Chunk) {
	if r.message == nil || r.At(r.message.seq).Kind != chunk.Kind || chunk.Message != r.messageID {
		r.message, r.messageID = r.open(transcript.Entry{Kind: chunk.Kind, Open: true}), chunk.Message
	}
	r.write(r.message, chunk.Text)
}

func (r *recorder) said(message Message) {
	entry := transcript.Entry{Kind: transcript.KindUser, Author: message.Author, Text: r.text(message.Text)}
	for _, image := range message.Images {
		entry.Images = append(entry.Images, transcript.Image{Name: r.text(image.Name), Path: r.text(image.Path)})
	}
	if seq := r.add(entry); message.receipt != nil {
		message.receipt.seq = seq
	}
}

func (r *recorder) notice(level transcript.Level, raw string) {
	if level != transcript.Warning && level != transcript.Error {
		level = transcript.Info
	}
	r.add(transcript.Entry{Kind: transcript.KindNotice, Level: level, Text: r.text(raw)})
}

func (r *recorder) warn(warnings []string) {
	for _, warning := range warnings {
		r.notice(transcript.Warning, warning)
	}
}

var pictureEndings = map[string]string{"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"}

// picture keeps an image in a file, where the user can open it, unless its project keeps no transcripts.
func (r *recorder) picture(picture transcript.Picture, m *Manager, project string) {
	if !m.logs(project) {
		r.notice(transcript.Info, "The agent sent a picture. It was not kept, since this project keeps no transcripts.")
		return
	}
	sum := sha256.Sum256(picture.Data)
	name := fmt.Sprintf("%x%s", sum[:8], pictureEndings[picture.MIME])
	path := filepath.Join(m.Paths.State, "images", name)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, picture.Data, 0o600)
	}
	if err != nil {
		r.notice(transcript.Warning, "The agent sent a picture that could not be kept: "+err.Error())
		return
	}
	r.add(transcript.Entry{Kind: transcript.KindAgent, Images: []transcript.Image{{Name: name, Path: path}}})
}

func (r *recorder) setPlan(plan transcript.Plan) {
	var steps []transcript.Step
	for _, step := range plan.Steps {
		steps = append(steps, transcript.Step{Text: r.text(step.Text), Status: defined(step.Status)})
	}
	if steps != nil || plan.Markdown == "" && plan.ID == r.planID {
		r.plan, r.planID = steps, plan.ID
	}
	if steps == nil && plan.Markdown == "" {
		return
	}
	seq, shown := r.plans[plan.ID]
	if !shown {
		seq = r.add(transcript.Entry{Kind: transcript.KindPlan})
		if r.plans == nil {
			r.plans = map[string]int{}
		}
		r.plans[plan.ID] = seq
	}
	r.Edit(seq, func(e *transcript.Entry) { e.Steps = steps })
	r.Rewrite(seq, r.text(plan.Markdown))
}

func (r *recorder) compaction(event transcript.Compaction) {
	s := r.compactions[event.ID]
	if s == nil {
		s = r.open(transcript.Entry{Kind: transcript.KindCompaction, Open: true})
		r.compactions[event.ID] = s
	}
	if event.Summary != "" {
		r.restart(s)
	}
	r.write(s, event.Summary+event.More)
	if event.Status.Finished() || !r.At(s.seq).Open {
		r.close(s)
	}
	if event.Status == transcript.Failed || event.Status == transcript.Cancelled {
		r.notice(transcript.Warning, "The compaction did not finish.")
	}
}

// abandon closes everything that is open, once no more events can come.
func (r *recorder) abandon() {
	r.closeMessage()
	for _, c := range r.tools {
		r.cancelTool(c)
		if c.Held() {
			r.closeTool(c)
		}
	}
	for _, s := range r.compactions {
		r.close(s)
	}
	clear(r.tools)
	clear(r.compactions)
}
