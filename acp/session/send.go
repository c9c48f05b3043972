package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"battlelab/acp"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// Message is something to send as user input.
type Message struct {
	Text   string
	Images []transcript.Image
	Author transcript.Author
	// Command lets a leading / or ! be the harness's command. Set it only where the
	// user typed that character, or a template's own text begins with it.
	Command bool
	// Pressed says that the user's own key sends it. No other message goes to a program whose state is unknown.
	Pressed bool

	// filled is the template that the message was made from, if any. Text then has masks for its secrets.
	filled *library.Message
	// receipt, if any, is told where in the conversation the message lands.
	receipt *Receipt
}

// Typed is a message that the user wrote.
func Typed(text string, images ...transcript.Image) Message {
	return Message{Text: text, Images: images, Author: transcript.ByUser, Command: true}
}

// FromTemplate is a filled template.
func FromTemplate(filled library.Message) Message {
	return Message{Text: filled.Text, Images: filled.Images, Author: transcript.ByTemplate, Command: filled.Command, filled: &filled}
}

// HasSecrets reports whether secrets take the place of masks when the message is delivered.
func (m Message) HasSecrets() bool { return m.filled != nil && m.filled.HasSecrets() }

// Literal is the text in a form that is taken for a command only if it is meant as one.
func (m Message) Literal() string {
	if !m.Command && m.looksLikeCommand() {
		// Harnesses trim a message before they look for a command, but they keep a zero-width space.
		return "\u200b" + m.Text
	}
	return m.Text
}

func (m Message) looksLikeCommand() bool {
	start := strings.TrimLeftFunc(m.Text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	return strings.HasPrefix(start, "/") || strings.HasPrefix(start, "!")
}

// Body is the text without the images' paths that a template puts at its end.
func (m Message) Body() string { return library.Message{Text: m.Text, Images: m.Images}.Body() }

// Check says why a message cannot be sent.
func (m Message) Check() error {
	if strings.TrimSpace(m.Text) == "" && len(m.Images) == 0 {
		return errors.New("there is nothing to send")
	}
	return nil
}

// Send is the one way to give an agent a message. It starts a turn, after starting the session
// if that is needed, or waits in the queue while a turn runs.
func (s *Session) Send(message Message) error {
	if err := message.Check(); err != nil {
		return err
	}
	if s.manager.ctx.Err() != nil {
		return errClosed
	}
	s.edit(func() {
		q := s.enqueue(message)
		// A key pressed while the program was starting or busy says nothing of the moment when it no longer is.
		// A command has no later key to wait for, so it counts as one for a program that never tells its state.
		q.pressed = message.Pressed && s.blind() || !s.manager.Window && s.status().Harness.Tested == ""
		s.queue = append(s.queue, q)
		s.start()
	})
	return nil
}

var errTemplateBusy = errors.New("another template is on its way to this session; wait for it")

// SendWhenStarted is [Session.Send] for a template. It waits for the session to start and tries the
// secrets first, so after an error nothing has been delivered and nothing is kept.
func (s *Session) SendWhenStarted(ctx context.Context, message Message) error {
	if !s.sendingTemplate.TryLock() {
		return errTemplateBusy
	}
	defer s.sendingTemplate.Unlock()
	s.Start(Choices{})
	status, err := s.Await(ctx, func(status Status) bool { return status.started || !status.State.Live() })
	if !status.started {
		return cmp.Or(err, status.Problem, errStopped)
	}
	if _, err := s.manager.unseal(message); err != nil {
		return err
	}
	return s.Send(message)
}

// advance starts a turn if the session is free and a message is due.
func (s *Session) advance() {
	l := s.link
	if l == nil || !l.ready || s.turn != nil || len(l.changes) > 0 || l.ctx.Err() != nil {
		return
	}
	if l.console != nil {
		if s.due() >= 0 && len(l.console.due) == 0 {
			l.console.due <- struct{}{}
		}
	} else if i := s.due(); i >= 0 {
		next := s.queue[i]
		s.queue = slices.Delete(s.queue, i, i+1)
		t := s.beginTurn(l, next)
		s.spawn(func() { s.deliver(l, t, next.Message) })
	}
}

func (s *Session) deliver(l *link, t *turn, message Message) {
	prompt, left, err := s.prepare(message, l.conn.Agent)
	unmark := func() {}
	if err == nil {
		unmark, err = s.mark(prompt.Text)
	}
	// Stored first, so that no crash can leave the agent with a message that we have no record of.
	_ = s.save() // a failure shows in the status, and does not hold the message back
	s.edit(func() {
		switch {
		case s.turn != t:
		case !t.cancelled.IsZero():
			s.endTurn(transcript.TurnEnd{Reason: transcript.StopCancelled}, "")
		case err != nil:
			s.endTurn(transcript.TurnEnd{Reason: transcript.StopError}, "Nothing was sent: "+err.Error())
		default:
			s.manager.countUse(message)
			s.root.warn(left)
			t.delivered = true
			s.record.Briefed = s.record.Briefed && !t.first // a first message may have been turned away
			preface := s.preface(l.conn.Preface, message)
			prompt.Text = prefaced(preface, prompt.Text)
			s.briefed(preface)
			l.conn.Prompt(prompt)
			return
		}
		unmark()
	})
}

// prepare does the I/O that comes before a delivery.
func (s *Session) prepare(message Message, agent acp.Agent) (prompt acp.Prompt, left []string, err error) {
	if message, err = s.manager.unseal(message); err != nil {
		return prompt, nil, err
	}
	_ = s.manager.saveHistory() // a failure to record never holds a message back
	prompt, left = promptFor(message, agent)
	return prompt, left, nil
}

// countUse notes that a template was sent. A failure to count does not fail the send.
func (m *Manager) countUse(message Message) {
	if message.filled != nil {
		m.running.Go(func() { _ = m.confine(func() { _ = m.library.MarkSent(message.filled.Template) }) })
	}
}

// promptFor turns a message into what the agent receives, and says which pictures were left out.
func promptFor(message Message, agent acp.Agent) (prompt acp.Prompt, left []string) {
	prompt.Text = message.Literal()
	for _, image := range message.Images {
		if !agent.Images {
			if !strings.Contains(prompt.Text, image.Path) {
				prompt.Text += " " + image.Path
			}
			left = append(left, fmt.Sprintf("This harness takes no pictures, so it got only the path of %s.", image.Name))
			continue
		}
		data, err := os.ReadFile(image.Path)
		if err == nil && library.ImageType(data) == "" {
			err = errors.New("it is no longer a picture")
		}
		if err != nil {
			left = append(left, fmt.Sprintf("%s was not attached: %v.", image.Name, err))
			continue
		}
		prompt.Pictures = append(prompt.Pictures, transcript.Picture{MIME: library.ImageType(data), Data: data})
	}
	return prompt, left
}
