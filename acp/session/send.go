package session

import (
	"errors"
	"fmt"
	"net/http"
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
}

// Typed is a message that the user wrote.
func Typed(text string, images ...transcript.Image) Message {
	return Message{Text: text, Images: images, Author: transcript.ByUser, Command: true}
}

// FromTemplate is a filled template.
func FromTemplate(filled library.Message) Message {
	return Message{Text: filled.Text, Images: filled.Images, Author: transcript.ByTemplate, Command: filled.Command}
}

// Literal is the text in a form that is taken for a command only if it is meant as one.
func (m Message) Literal() string {
	start := strings.TrimLeftFunc(m.Text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	if !m.Command && (strings.HasPrefix(start, "/") || strings.HasPrefix(start, "!")) {
		// Harnesses trim a message before they look for a command, but they keep a zero-width space.
		return "\u200b" + m.Text
	}
	return m.Text
}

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
		s.queue = append(s.queue, s.enqueue(message))
		s.start()
	})
	return nil
}

// advance starts a turn if the session is free and a message is due.
func (s *Session) advance() {
	l := s.link
	if l == nil || !l.ready || s.turn != nil || len(l.changes) > 0 || l.ctx.Err() != nil {
		return
	}
	if i := s.due(); i >= 0 {
		next := s.queue[i]
		s.queue = slices.Delete(s.queue, i, i+1)
		go s.deliver(l, s.beginTurn(l, next), next.Message)
	}
}

func (s *Session) deliver(l *link, t *turn, message Message) {
	prompt, left := promptFor(message, l.conn.Agent)
	// Stored first, so that no crash can leave the agent with a message that we have no record of.
	_ = s.save() // a failure shows in the status, and does not hold the message back
	s.edit(func() {
		switch {
		case s.turn != t:
		case !t.cancelled.IsZero():
			s.endTurn(transcript.TurnEnd{Reason: transcript.StopCancelled}, "")
		default:
			s.root.warn(left)
			t.delivered = true
			l.conn.Prompt(prompt)
		}
	})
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
		if err != nil {
			left = append(left, fmt.Sprintf("%s was not attached: %v.", image.Name, err))
			continue
		}
		prompt.Pictures = append(prompt.Pictures, transcript.Picture{MIME: http.DetectContentType(data), Data: data})
	}
	return prompt, left
}
