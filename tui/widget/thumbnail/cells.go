package thumbnail

import (
	"image"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
)

// pixel is half a cell. Where it is clear, the terminal's own background shows.
type pixel struct {
	colour color.NRGBA
	clear  bool
}

func pixelAt(picture *image.RGBA, x, y int) pixel {
	colour := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
	p := pixel{colour: colour, clear: colour.A < 0x80}
	p.colour.A = 0xff
	return p
}

// cells draws two rows of pixels to a line.
func cells(picture *image.RGBA, cell func(top, bottom pixel) string) (lines []string) {
	for y := 0; y < picture.Rect.Dy(); y += 2 {
		var line strings.Builder
		for x := range picture.Rect.Dx() {
			line.WriteString(cell(pixelAt(picture, x, y), pixelAt(picture, x, y+1)))
		}
		lines = append(lines, line.String())
	}
	return lines
}

func halfBlock(top, bottom pixel) string {
	var style ansi.Style
	switch {
	case top.clear && bottom.clear:
		return " "
	case top.clear:
		return style.ForegroundColor(bottom.colour).String() + "▄" + theme.Reset
	case !bottom.clear:
		style = style.BackgroundColor(bottom.colour)
	}
	return style.ForegroundColor(top.colour).String() + "▀" + theme.Reset
}

var shades = []string{"░", "▒", "▓", "█"}

func shade(top, bottom pixel) string {
	switch {
	case top.clear && bottom.clear:
		return " "
	case top.clear:
		top = bottom
	case bottom.clear:
		bottom = top
	}
	return shades[(top.brightness()+bottom.brightness())/2*len(shades)/0x100]
}

func (p pixel) brightness() int { return int(color.GrayModel.Convert(p.colour).(color.Gray).Y) }
