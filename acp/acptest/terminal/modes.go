package terminal

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// The keyboard protocols, as [Terminal.Modes] names them.
const (
	KittyKeyboard   = "kitty keyboard"
	ModifyOtherKeys = "modifyOtherKeys"
)

// modes follows what a program has switched on and off.
type modes struct {
	emulator        *vt.Emulator
	dec             map[ansi.DECMode]bool
	modifyOtherKeys bool
	// Each screen has a stack of Kitty flags, whose first entry is never popped.
	mainKitty, altKitty []int
}

func watchModes(e *vt.Emulator) *modes {
	m := &modes{emulator: e, dec: map[ansi.DECMode]bool{}, mainKitty: []int{0}, altKitty: []int{0}}
	set := func(on bool) func(ansi.Mode) {
		return func(mode ansi.Mode) {
			if dec, ok := mode.(ansi.DECMode); ok {
				m.dec[dec] = on
			}
		}
	}
	e.SetCallbacks(vt.Callbacks{EnableMode: set(true), DisableMode: set(false)})

	on := func(prefix, final byte, handle func(first, second int)) {
		e.RegisterCsiHandler(ansi.Command(prefix, 0, final), func(params ansi.Params) bool {
			first, _, _ := params.Param(0, 0)
			second, _, _ := params.Param(1, 0)
			handle(first, second)
			return true
		})
	}
	on('>', 'm', func(resource, level int) {
		if resource == 4 {
			m.modifyOtherKeys = level > 0
		}
	})
	on('>', 'u', func(flags, _ int) { *m.kittyStack() = append(*m.kittyStack(), flags) })
	on('<', 'u', func(n, _ int) { m.popKitty(max(n, 1)) })
	on('=', 'u', m.setKitty)
	on('?', 'u', func(_, _ int) { fmt.Fprintf(e.InputPipe(), "\x1b[?%du", *m.kitty()) })
	return m
}

func (m *modes) kittyStack() *[]int {
	if m.emulator.IsAltScreen() {
		return &m.altKitty
	}
	return &m.mainKitty
}

func (m *modes) kitty() *int {
	stack := *m.kittyStack()
	return &stack[len(stack)-1]
}

func (m *modes) popKitty(n int) {
	if stack := m.kittyStack(); n < len(*stack) {
		*stack = (*stack)[:len(*stack)-n]
	} else {
		*stack = []int{0}
	}
}

func (m *modes) setKitty(flags, how int) {
	const add, remove = 2, 3
	switch how {
	case add:
		*m.kitty() |= flags
	case remove:
		*m.kitty() &^= flags
	default:
		*m.kitty() = flags
	}
}

func (m *modes) changed() (names []string) {
	for mode, on := range m.dec {
		switch onAtFirst := mode == ansi.ModeAutoWrap || mode == ansi.ModeTextCursorEnable; {
		case on && !onAtFirst:
			names = append(names, fmt.Sprintf("?%dh", mode))
		case !on && onAtFirst:
			names = append(names, fmt.Sprintf("?%dl", mode))
		}
	}
	if *m.kitty() != 0 {
		names = append(names, KittyKeyboard)
	}
	if m.modifyOtherKeys {
		names = append(names, ModifyOtherKeys)
	}
	slices.Sort(names)
	return names
}
