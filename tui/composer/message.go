package composer

import (
	"slices"
	"strings"

	"battlelab/store/transcript"
	"battlelab/tui/widget/editor"
)

// message is a draft as it is being edited. Its images change through the editor's undo history.
type message struct {
	*editor.Editor
	images []transcript.Image
	// pending counts the work off the event loop that will still change the message.
	pending int
	// tried holds the paths that need no second attempt at attaching.
	tried map[string]bool
	// heir is the message that absorbed this one, and so takes the results of its pending work.
	heir *message
}

func newMessage(text string) *message {
	m := &message{Editor: editor.New(editor.Options{}), tried: map[string]bool{}}
	m.Reset(text)
	return m
}

func (m *message) draft() Draft { return Draft{Text: m.Text(), Images: slices.Clone(m.images)} }

func (m *message) empty() bool { return m.Empty() && len(m.images) == 0 }

func (m *message) blank() bool { return strings.TrimSpace(m.Text()) == "" && len(m.images) == 0 }

// beforeCursor is the text between the cursor and the chip, or the start, before it.
func (m *message) beforeCursor() string { return m.Text()[m.AfterFold():m.Cursor()] }

func (m *message) setImages(images []transcript.Image) {
	if !slices.Equal(images, m.images) {
		m.Record(func() { m.images, images = images, m.images })
	}
}

func (m *message) attach(added ...transcript.Image) {
	images := slices.Clone(m.images)
	for _, image := range added {
		if !slices.Contains(images, image) {
			images = append(images, image)
		}
	}
	m.setImages(images)
}

func (m *message) detach() { m.setImages(m.images[:len(m.images)-1]) }

func (m *message) insert(draft Draft) (err error) {
	m.Group(func() {
		if err = m.Insert(draft.Text); err == nil {
			m.attach(draft.Images...)
		}
	})
	return err
}

func (m *message) clear() {
	tried := map[string]bool{}
	if !m.empty() {
		m.Group(func() {
			m.SetText("")
			m.setImages(nil)
			m.Record(func() { m.tried, tried = tried, m.tried })
		})
	}
}

// absorb appends a later message. Nothing is refused, because the text has nowhere else to go.
func (m *message) absorb(later *message) {
	if !later.Empty() {
		m.Reset(strings.TrimPrefix(m.Text()+"\n", "\n") + later.Text())
	}
	m.attach(later.images...)
	m.pending += later.pending
	later.heir = m
}
