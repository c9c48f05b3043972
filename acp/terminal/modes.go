package terminal

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	modeOldAltScreen = ansi.DECMode(47)
	maxKittyStack    = 16
	// kittySupported lacks the reports of releases, which are not passed on.
	kittySupported = ansi.KittyAllFlags &^ ansi.KittyReportEventTypes
)

func (s *screen) resetModes() {
	s.modes = map[ansi.Mode]bool{ansi.ModeAutoWrap: true, ansi.ModeTextCursorEnable: true, modeAlternateScroll: true}
	for _, mode := range []ansi.Mode{
		ansi.ModeInsertReplace, ansi.ModeCursorKeys, ansi.ModeOrigin, ansi.ModeNumericKeypad, ansi.ModeFocusEvent,
		ansi.ModeMouseX10, ansi.ModeMouseNormal, ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent, ansi.ModeMouseExtSgr,
		ansi.ModeAltScreen, ansi.ModeAltScreenSaveCursor, ansi.ModeBracketedPaste,
	} {
		s.modes[mode] = false
	}
	s.printer, s.modifyOtherKeys = printer{}, 0
	s.pages[0].kitty, s.pages[1].kitty = nil, nil
}

func (s *screen) followModes() {
	s.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { s.setMode(mode, true) },
		DisableMode: func(mode ansi.Mode) { s.setMode(mode, false) },
		AltScreen: func(bool) {
			s.pages[1].history = history{}
			*s.wrapPending = false
		},
	})
	s.RegisterEscHandler('c', func() (handled bool) {
		s.resetModes()
		return false
	})
	for _, final := range []byte("hl") {
		s.RegisterCsiHandler(ansi.Command('?', 0, final), func(params ansi.Params) (handled bool) {
			for i, param := range params {
				if param.Param(0) == modeOldAltScreen.Mode() {
					params[i] = ansi.Param(ansi.ModeAltScreen)
				}
			}
			return false
		})
	}
	s.on('>', 0, 'm', func(resource, level int) {
		if resource == 4 {
			s.modifyOtherKeys = level
		}
	})
	s.followKitty()
}

func (s *screen) setMode(mode ansi.Mode, on bool) {
	if _, known := s.modes[mode]; known {
		s.modes[mode] = on
	}
	s.printer.noWrap, s.printer.inserted = !s.modes[ansi.ModeAutoWrap], s.modes[ansi.ModeInsertReplace]
	s.page().confineCursor()
}

func (s *screen) followKitty() {
	push := func(flags int) {
		p := s.page()
		p.kitty = append(p.kitty[max(len(p.kitty)-maxKittyStack+1, 0):], flags&kittySupported)
	}
	pop := func(n int) {
		p := s.page()
		p.kitty = p.kitty[:max(len(p.kitty)-n, 0)]
	}
	s.on('>', 0, 'u', func(flags, _ int) { push(flags) })
	s.on('<', 0, 'u', func(n, _ int) { pop(max(n, 1)) })
	s.on('?', 0, 'u', func(_, _ int) { s.reply(fmt.Sprintf("\x1b[?%du", s.page().kittyFlags())) })
	s.on('=', 0, 'u', func(flags, how int) {
		const add, remove = 2, 3
		switch now := s.page().kittyFlags(); how {
		case add:
			flags |= now
		case remove:
			flags = now &^ flags
		}
		pop(1)
		push(flags)
	})
}

func (s *screen) keyboard() keyboard {
	return keyboard{
		kitty: s.page().kittyFlags(), modifyOtherKeys: s.modifyOtherKeys,
		applicationCursor: s.modes[ansi.ModeCursorKeys], applicationKeypad: s.modes[ansi.ModeNumericKeypad],
	}
}
