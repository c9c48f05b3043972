package screen

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/terminal"
	"battlelab/tui/pane"
)

const (
	frameEvery = time.Second / 30
	// echoFrames is how many frames skip the wait after a key. A program may take several writes to echo one.
	echoFrames = 3
)

// feed asks for a frame when the program has drawn, and resizes the program off the event loop.
type feed struct {
	waiting, ended bool
	last           time.Time
	sizes          chan image.Point
	echoes         chan struct{}
}

func newFeed() feed {
	return feed{sizes: make(chan image.Point, 1), echoes: make(chan struct{}, echoFrames)}
}

// resize replaces any size that the program has not been given yet.
func (f *feed) resize(size image.Point) {
	select {
	case <-f.sizes:
	default:
	}
	f.sizes <- size
}

func (f *feed) expectEcho() {
	for len(f.echoes) < echoFrames {
		f.echoes <- struct{}{}
	}
}

// next waits for one reason to draw. Nothing calls it for a hidden pane, so that costs nothing.
func (f *feed) next(t *terminal.Terminal) tea.Cmd {
	if f.waiting || f.ended {
		return nil
	}
	f.waiting = true
	changed, due := t.Changed(), f.last.Add(frameEvery)
	wait := func() (ended bool, _ error) {
		select {
		case <-t.Exited():
			return true, nil
		case size := <-f.sizes:
			t.Resize(size.X, size.Y)
		case <-changed:
			select {
			case <-f.echoes:
			case <-time.After(time.Until(due)):
			}
		}
		return false, nil
	}
	return pane.Async(wait, func(ended bool, _ error) tea.Cmd {
		f.waiting, f.ended, f.last = false, ended, time.Now()
		return nil
	})
}
