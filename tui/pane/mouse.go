package pane

import (
	"image"

	tea "charm.land/bubbletea/v2"
)

// Shift gives a mouse event in the coordinates of something whose corner is at x, y. Other messages pass unchanged.
func Shift(msg tea.Msg, x, y int) tea.Msg {
	event, ok := msg.(tea.MouseMsg)
	if !ok {
		return msg
	}
	mouse := event.Mouse()
	mouse.X, mouse.Y = mouse.X-x, mouse.Y-y
	switch msg.(type) {
	case tea.MouseClickMsg:
		return tea.MouseClickMsg(mouse)
	case tea.MouseReleaseMsg:
		return tea.MouseReleaseMsg(mouse)
	case tea.MouseWheelMsg:
		return tea.MouseWheelMsg(mouse)
	}
	return tea.MouseMotionMsg(mouse)
}

// Zones sends mouse events to whatever the last frame drew under them.
type Zones struct {
	zones []zone
	// pressed keeps a drag with the zone where it began.
	pressed *zone
}

type zone struct {
	image.Rectangle
	handle func(tea.Msg) tea.Cmd
}

// Reset forgets the last frame's zones.
func (z *Zones) Reset() { z.zones = z.zones[:0] }

// Add covers an area, above those added before. handle gets events in the area's own coordinates.
func (z *Zones) Add(x, y, width, height int, handle func(tea.Msg) tea.Cmd) {
	z.zones = append(z.zones, zone{image.Rect(x, y, x+width, y+height), handle})
}

// Route delivers a mouse event.
func (z *Zones) Route(event tea.Msg) tea.Cmd {
	msg, ok := event.(tea.MouseMsg)
	if !ok {
		return nil
	}
	var target *zone
	for _, candidate := range z.zones {
		if image.Pt(msg.Mouse().X, msg.Mouse().Y).In(candidate.Rectangle) {
			target = &candidate
		}
	}
	switch msg.(type) {
	case tea.MouseClickMsg:
		z.pressed = target
	case tea.MouseMotionMsg:
		target = z.pressed
	case tea.MouseReleaseMsg:
		target, z.pressed = z.pressed, nil
	}
	if target == nil {
		return nil
	}
	return target.handle(Shift(msg, target.Min.X, target.Min.Y))
}

// OnClick is a zone's handler that takes only clicks.
func OnClick(do func() tea.Cmd) func(tea.Msg) tea.Cmd {
	return func(msg tea.Msg) tea.Cmd {
		if Clicked(msg) {
			return do()
		}
		return nil
	}
}

// Clicked reports whether a message is a press of the main button.
func Clicked(msg tea.Msg) bool {
	click, ok := msg.(tea.MouseClickMsg)
	return ok && click.Button == tea.MouseLeft
}
