package composer

import (
	"fmt"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/clipboard"
	"battlelab/tui/imagepath"
	"battlelab/tui/pane"
)

// A paste past either size is folded.
const (
	foldLines = 10
	foldBytes = 2000
)

// await runs work that will change a message, and holds back its sending until done has run.
func await[T any](c *Composer, m *message, work func() (T, error), done func(*message, T, error) tea.Cmd) tea.Cmd {
	m.pending++
	return pane.Async(work, func(result T, err error) tea.Cmd {
		for m.heir != nil {
			m = m.heir
		}
		m.pending--
		return tea.Batch(done(m, result, err), c.flush())
	})
}

// fail reports what went wrong with a message. One that was already entered comes back unsent.
func (c *Composer) fail(m *message, err error) {
	if slices.Contains(c.outbox, m) {
		c.giveBack(err)
	} else {
		c.host.Fail(err)
	}
}

func (c *Composer) pasteClipboard() tea.Cmd {
	read := func() (Draft, error) {
		content, err := clipboard.Read()
		if err != nil || content.PNG == nil {
			return Draft{Text: content.Text}, err
		}
		image, err := c.options.AttachData("clipboard.png", content.PNG)
		return Draft{Images: []transcript.Image{image}}, err
	}
	return await(c, c.message, read, func(m *message, pasted Draft, err error) tea.Cmd {
		if err != nil {
			c.fail(m, err)
			return nil
		}
		m.attach(pasted.Images...)
		return c.paste(m, pasted.Text)
	})
}

// paste inserts even a dropped path as text, so that it keeps its place if it names no file.
func (c *Composer) paste(m *message, pasted string) tea.Cmd {
	paths := c.locate(imagepath.Dropped(pasted))
	insert := m.Insert
	breaks := max(strings.Count(pasted, "\n"), strings.Count(pasted, "\r"))
	if len(paths) == 0 && (breaks > foldLines || len(pasted) > foldBytes) {
		insert = m.InsertFolded
	}
	from := m.Cursor()
	if err := insert(pasted); err != nil {
		c.fail(m, err)
		return nil
	}
	if len(paths) == 0 {
		return nil
	}
	return c.attachDropped(m, paths, m.Text()[from:m.Cursor()], from)
}

// attachDropped turns the pasted text, which was inserted at an offset, into the images that it names.
func (c *Composer) attachDropped(m *message, paths []string, pasted string, at int) tea.Cmd {
	return await(c, m, c.attachFiles(paths), func(m *message, images []transcript.Image, err error) tea.Cmd {
		// An earlier drop may have gone from before this one since, or the user may have deleted it.
		at = strings.LastIndex(m.Text()[:min(at+len(pasted), len(m.Text()))], pasted)
		switch {
		case at < 0:
		case err != nil:
			c.refuse(m, paths, images, err)
		case len(images) == len(paths):
			m.Group(func() {
				c.report(m.Replace(at, at+len(pasted), ""))
				m.attach(images...)
			})
		}
		return nil
	})
}

// mentionedImages lists the paths that are written in a message and still to be tried.
// Those in a folded paste are the paste's business, not the user's.
func (c *Composer) mentionedImages(m *message) []string {
	paths := c.locate(imagepath.Written(strings.Join(m.Visible(), "\n")))
	return slices.DeleteFunc(paths, func(path string) bool { return m.tried[path] })
}

func (c *Composer) attachMentioned(m *message, paths []string) tea.Cmd {
	return await(c, m, c.attachFiles(paths), func(m *message, images []transcript.Image, err error) tea.Cmd {
		if err != nil {
			c.refuse(m, paths, images, err)
		} else {
			m.settle(paths, images)
		}
		return nil
	})
}

// refuse keeps the images that worked, and says how to send the message without the rest.
func (c *Composer) refuse(m *message, paths []string, images []transcript.Image, err error) {
	m.settle(paths, images)
	c.fail(m, fmt.Errorf("%w; %s sends the message without that image", err, send.Key()))
}

func (m *message) settle(paths []string, images []transcript.Image) {
	for _, path := range paths {
		m.tried[path] = true
	}
	m.attach(images...)
}

// locate makes written paths absolute, and drops repeats.
func (c *Composer) locate(written []string) []string {
	var paths []string
	seen := map[string]bool{}
	for _, path := range written {
		if path = c.options.Paths.Expand(path, c.options.Dir); !seen[path] {
			paths, seen[path] = append(paths, path), true
		}
	}
	return paths
}

// attachFiles returns the work of attaching. A path that names no file is only a word, and is passed over.
func (c *Composer) attachFiles(paths []string) func() ([]transcript.Image, error) {
	return func() (images []transcript.Image, failure error) {
		for _, path := range paths {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			if image, err := c.options.AttachFile(path); err == nil {
				images = append(images, image)
			} else if failure == nil {
				failure = err
			}
		}
		return images, failure
	}
}
