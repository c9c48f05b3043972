package terminal

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	// modeAlternateScroll turns the wheel into arrow keys on the alternate screen.
	modeAlternateScroll = ansi.DECMode(1007)
	linesPerNotch       = 3
	// lastX10Cell is the furthest that the oldest encoding can count.
	lastX10Cell = 222
)

func (s *screen) encodeMouse(event uv.MouseEvent) string {
	m := event.Mouse()
	_, release := event.(uv.MouseReleaseEvent)
	_, motion := event.(uv.MouseMotionEvent)
	anyMotion := s.modes[ansi.ModeMouseAnyEvent]
	drags := anyMotion || s.modes[ansi.ModeMouseButtonEvent]
	releases := drags || s.modes[ansi.ModeMouseNormal]
	switch {
	case !releases && !s.modes[ansi.ModeMouseX10]:
		return s.wheelAsArrows(m.Button)
	case release && !releases, motion && !drags, motion && m.Button == uv.MouseNone && !anyMotion:
		return ""
	}

	sgr := s.modes[ansi.ModeMouseExtSgr]
	if release && !sgr {
		m.Button = uv.MouseNone
	}
	x, y := min(max(m.X, 0), s.Width()-1), min(max(m.Y, 0), s.Height()-1)
	button := ansi.EncodeMouseButton(m.Button, motion, m.Mod&uv.ModShift != 0, m.Mod&uv.ModAlt != 0, m.Mod&uv.ModCtrl != 0)
	if sgr {
		return ansi.MouseSgr(button, x, y, release)
	}
	return "\x1b[M" + string([]byte{' ' + button, byte('!' + min(x, lastX10Cell)), byte('!' + min(y, lastX10Cell))})
}

func (s *screen) wheelAsArrows(button uv.MouseButton) string {
	arrow := uv.Key{Code: uv.KeyUp}
	switch {
	case !s.IsAltScreen() || !s.modes[modeAlternateScroll]:
		return ""
	case button == uv.MouseWheelDown:
		arrow.Code = uv.KeyDown
	case button != uv.MouseWheelUp:
		return ""
	}
	return strings.Repeat(s.keyboard().encode(arrow), linesPerNotch)
}
