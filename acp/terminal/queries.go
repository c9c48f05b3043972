package terminal

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/redact"
)

const (
	keptStatuses = 16
	// The size of a cell in pixels is made up, for programs that divide by it.
	cellWidth, cellHeight = 8, 16
)

func (s *screen) answerQueries() {
	answer := func(prefix, final byte, question int, reply func() string) {
		s.RegisterCsiHandler(ansi.Command(prefix, 0, final), func(params ansi.Params) bool {
			asked, _, _ := params.Param(0, 0)
			if asked == question {
				s.reply(reply())
			}
			return asked == question
		})
	}
	always := func(reply string) func() string { return func() string { return reply } }
	position := func() string { return fmt.Sprintf("%d;%dR", s.page().cursor.Y+1, s.page().cursor.X+1) }

	answer(0, 'c', 0, always("\x1b[?62;22c")) // a VT220 with colour
	answer('>', 'c', 0, always("\x1b[>1;10;0c"))
	answer('>', 'q', 0, always("\x1bP>|battlelab\x1b\\"))
	answer(0, 'n', 5, always("\x1b[0n"))
	answer(0, 'n', 6, func() string { return "\x1b[" + position() })
	answer('?', 'n', 6, func() string { return "\x1b[?" + position() })
	answer('?', 'm', 4, func() string { return fmt.Sprintf("\x1b[>4;%dm", s.modifyOtherKeys) })
	answer(0, 't', 14, func() string { return ansi.WindowOp(4, s.Height()*cellHeight, s.Width()*cellWidth) })
	answer(0, 't', 16, always(ansi.WindowOp(6, cellHeight, cellWidth)))
	answer(0, 't', 18, func() string { return ansi.WindowOp(8, s.Height(), s.Width()) })
	s.on(0, '$', 'p', func(mode, _ int) { s.reportMode(ansi.ANSIMode(mode)) })
	s.on('?', '$', 'p', func(mode, _ int) { s.reportMode(ansi.DECMode(mode)) })
}

func (s *screen) reportMode(mode ansi.Mode) {
	setting := ansi.ModeNotRecognized
	switch on, known := s.modes[mode]; {
	case mode == ansi.ModeUnicodeCore:
		setting = ansi.ModePermanentlySet
	case on:
		setting = ansi.ModeSet
	case known:
		setting = ansi.ModeReset
	}
	s.reply(ansi.ReportMode(mode, setting))
}

// command acts on an OSC string. Those for the clipboard, links, notifications and the like are dropped.
func (s *screen) command(command string) {
	number, payload, _ := strings.Cut(command, ";")
	answer := func(reply string) { s.reply("\x1b]" + number + ";" + reply + "\x1b\\") }
	switch asked := payload == "?"; {
	case number == "0" || number == "2":
		s.title = redact.Clean(payload)
	case number == "7501" && asked:
		answer("?")
	case number == "7501" && !strings.Contains(":"+payload, ":id="): // one with an id is about a subagent
		s.statusCount++
		s.statuses = append(s.statuses[max(len(s.statuses)-keptStatuses+1, 0):], redact.Clean(payload))
	case (number == "10" || number == "12") && asked:
		answer(ansi.XRGBColor{Color: s.ForegroundColor()}.String())
	case number == "11" && asked:
		answer(ansi.XRGBColor{Color: s.BackgroundColor()}.String())
	}
}
