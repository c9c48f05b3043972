package terminal

import (
	"reflect"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A page is the main or the alternate screen.
type page struct {
	*vt.Screen
	grid    *uv.RenderBuffer
	cursor  *vt.Cursor
	history history
	kitty   []int // a stack of keyboard flags
	// spare is how many cells at the end of each row are known to be empty, so that a short row scrolls off cheaply.
	spare [maxRows]int16
}

// openUp reaches what the emulator has no setting for. Left alone, it takes 4 MB for strings that it is never
// given, keeps over 100 bytes for each cell that scrolls off either screen, and does not tell where a line wraps.
func openUp(e *vt.Emulator) (pages [2]*page, wrapPending *bool) {
	(*field[*ansi.Parser](e, "parser")).SetDataSize(1)
	for i := range pages {
		s := &field[[2]vt.Screen](e, "scrs")[i]
		s.SetScrollback(nil)
		pages[i] = &page{Screen: s, grid: *field[*uv.RenderBuffer](s, "buf"), cursor: field[vt.Cursor](s, "cur")}
	}
	return pages, field[bool](e, "atPhantom")
}

// field panics, and so fails every test, if a new version of the emulator has no such field of that type.
func field[T, Owner any](owner *Owner, name string) *T {
	f := reflect.ValueOf(owner).Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Interface().(*T)
}

// scrollUp moves the rows of the scroll region up by n. The emulator would copy them cell by cell.
func (p *page) scrollUp(n int) {
	region := p.ScrollRegion()
	if region.Dx() != p.Width() {
		p.ScrollUp(n)
		clear(p.spare[:])
		return
	}
	lines, spare := p.grid.Lines[region.Min.Y:region.Max.Y], p.spare[region.Min.Y:region.Max.Y]
	for range min(n, len(lines)) {
		top := lines[0]
		written := top[:min(len(top)-int(spare[0])+1, len(top))]
		if region.Min.Y == 0 {
			p.history.push(rowOf(written))
		}
		copy(lines, lines[1:])
		lines[len(lines)-1] = top
		copy(spare, spare[1:])
		if p.cursor.Pen.Bg == nil {
			spare[len(spare)-1] = int16(len(top))
		} else {
			spare[len(spare)-1], written = 0, top
		}
		p.blank(written)
	}
}

// wrote notes that a row may hold something in its first cells.
func (p *page) wrote(y, cells int) { p.spare[y] = min(p.spare[y], int16(p.Width()-cells)) }

// disturb is for when any cell may have changed.
func (s *screen) disturb() {
	for _, p := range s.pages {
		clear(p.spare[:p.Height()])
	}
}

// blank erases cells to the current background.
func (p *page) blank(cells uv.Line) {
	if len(cells) == 0 {
		return
	}
	cells[0] = uv.EmptyCell
	cells[0].Style.Bg = p.cursor.Pen.Bg
	for done := 1; done < len(cells); done *= 2 {
		copy(cells[done:], cells[:done])
	}
}

// used is the page without the empty rows at its foot.
func (p *page) used() []uv.Line {
	lines := p.grid.Lines
	for len(lines) > 0 && len(trimmed(lines[len(lines)-1])) == 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (p *page) kittyFlags() int {
	if len(p.kitty) == 0 {
		return 0
	}
	return p.kitty[len(p.kitty)-1]
}
