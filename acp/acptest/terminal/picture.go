package terminal

import (
	"fmt"
	"html"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	cellWidth, cellHeight, margin = 9, 18, 12
	paper, ink                    = "#1e2127", "#d0d4dc"
)

var palette = [8]string{paper, "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", ink}

// Picture is the screen as an SVG image in a dark palette. It shows no background colours.
func (term *Terminal) Picture() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	cols, rows := term.screen.Width(), term.screen.Height()
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">`+"\n",
		cols*cellWidth+2*margin, rows*cellHeight+2*margin)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for y := range rows {
		for x := 0; x < cols; {
			first, word := x, ""
			style := term.screen.CellAt(x, y).Style
			// A word is placed by itself, and so is each sign that a font may give another width.
			for ; x < cols; x++ {
				cell := term.screen.CellAt(x, y)
				if x > first && (len(word) != x-first || len(cell.Content) != 1 || word == " " || cell.Content == " " || !cell.Style.Equal(&style)) {
					break
				}
				word += cell.Content
			}
			if strings.TrimSpace(word) != "" {
				fmt.Fprintf(&svg, `<text x="%d" y="%d"%s>%s</text>`, margin+first*cellWidth, margin+(y+1)*cellHeight-4, attributes(style), html.EscapeString(word))
			}
		}
		svg.WriteString("\n")
	}
	return svg.String() + "</svg>\n"
}

func attributes(style uv.Style) string {
	fill := ink
	if basic, ok := style.Fg.(ansi.BasicColor); ok {
		fill = palette[basic%8]
	}
	all := fmt.Sprintf(` fill="%s"`, fill)
	if style.Attrs&uv.AttrBold != 0 {
		all += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrFaint != 0 {
		all += ` opacity=".55"`
	}
	return all
}
