// Package thumbnail draws small pictures in half-block cells, or in shades where there is no colour.
//
// Files are decoded off the event loop, one at a time, and only while they are on screen.
package thumbnail

import (
	"errors"
	"image"
	"io/fs"
	"maps"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// mostKept is how many thumbnails are kept before those off screen are dropped.
const mostKept = 128

// Cache holds the thumbnails of one pane.
type Cache struct {
	visible  func() []string
	kept     map[string]*thumbnail
	decoding bool
	cell     func(top, bottom pixel) string
}

type thumbnail struct {
	picture *image.RGBA
	err     error
	// lines is the picture as last drawn, in a room of that many cells.
	lines []string
	room  image.Point
}

// New returns an empty cache. visible lists the files that are on screen now, the most wanted first.
func New(visible func() []string) *Cache {
	c := &Cache{visible: visible, kept: map[string]*thumbnail{}, cell: halfBlock}
	if colorprofile.Env(os.Environ()) < colorprofile.ANSI {
		c.cell = shade
	}
	return c
}

// Fetch decodes the visible files that have no thumbnail yet. Call it whenever other files may have come on screen.
func (c *Cache) Fetch() tea.Cmd {
	if c.decoding {
		return nil
	}
	visible := c.visible()
	missing := slices.IndexFunc(visible, func(path string) bool { return c.kept[path] == nil })
	if missing < 0 {
		return nil
	}
	if len(c.kept) >= mostKept {
		maps.DeleteFunc(c.kept, func(path string, _ *thumbnail) bool { return !slices.Contains(visible, path) })
	}
	path := visible[missing]
	c.decoding = true
	return pane.Async(func() (*image.RGBA, error) { return read(path) }, func(picture *image.RGBA, err error) tea.Cmd {
		c.decoding, c.kept[path] = false, &thumbnail{picture: picture, err: err}
		return c.Fetch()
	})
}

// Retry forgets the files that could not be read, so that the next [Cache.Fetch] tries them again.
func (c *Cache) Retry() {
	maps.DeleteFunc(c.kept, func(_ string, t *thumbnail) bool { return t.err != nil })
}

// View is a file's thumbnail, or why there is none, in exactly height lines of width cells. They must not be changed.
func (c *Cache) View(path string, width, height int) []string {
	t, room := c.kept[path], image.Pt(width, height)
	switch {
	case t == nil:
		return centre(nil, room)
	case t.room == room:
	case t.err != nil:
		t.lines, t.room = centre(text.Wrap(excuse(t.err), width, theme.Dim), room), room
	default:
		t.lines, t.room = centre(cells(shrink(t.picture, width, 2*height), c.cell), room), room
	}
	return t.lines
}

func excuse(err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "image missing"
	case errors.Is(err, errTooLarge):
		return "too large to show"
	}
	return "no preview"
}

func centre(lines []string, room image.Point) []string {
	centred := pane.Centred(room.X, room.Y, lines...).Lines
	for i, line := range centred {
		centred[i] = text.Fit(line, room.X)
	}
	return centred
}
