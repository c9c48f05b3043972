package gallery

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// View implements [pane.Pane].
func (g *Gallery) View(width, height int) pane.Frame {
	g.zones.Reset()
	if g.snapshot == nil {
		g.grid.layOut(width, height)
		return pane.Centred(width, height, theme.Dim.Render("Reading the library"+theme.Ellipsis))
	}
	frame := pane.Frame{Lines: g.drawFaults(width, height)}
	if len(g.snapshot.Templates) == 0 {
		g.grid.layOut(width, height)
		frame.Stack(g.drawEmpty(width, height-len(frame.Lines)), "", 0)
		return frame.Sized(height)
	}
	searchAt := len(frame.Lines)
	top := searchAt + 2
	g.grid.layOut(width, height-top)
	frame.Stack(g.drawSearch(width, searchAt), "", 0)
	frame.Add(g.drawChips(width, searchAt+1))
	if len(g.matches) == 0 {
		frame.Stack(pane.Centred(width, height-top, "No template matches.", text.Hint(clearFilter.Key(), "shows them all")), "", 0)
	} else {
		frame.Add(g.drawCards(top)...)
	}
	return frame.Sized(height)
}

func (g *Gallery) drawFaults(width, height int) (lines []string) {
	for _, fault := range g.faults {
		wrapped := text.Wrap(theme.Caution+" "+g.line(fault.Error()), width, theme.Warn)
		lines = append(lines, wrapped[:min(len(wrapped), max(height/5, 1))]...)
	}
	return lines
}

func (g *Gallery) drawEmpty(width, height int) pane.Frame {
	if g.unwritable != nil {
		return pane.Centred(width, height, "There are no templates to show.", text.Hint(reread.Key(), "reads the library again"))
	}
	lines := []string{theme.Bold.Render("No templates yet"), ""}
	lines = append(lines, text.Wrap("A template is a saved message with {{fields}} to fill in.", width, theme.Plain)...)
	lines = append(lines, "", text.Hint(create.Key(), "makes one"), text.Hint("battlelab template import PATH", "brings in your files"))
	return pane.Centred(width, height, lines...)
}

func (g *Gallery) drawSearch(width, y int) pane.Frame {
	g.zones.Add(0, y, width, 1, pane.OnClick(func() tea.Cmd {
		g.searching = true
		return nil
	}))
	prompt, placeholder := theme.Dim, "Press "+search.Key()+" to search"
	if g.searching {
		prompt, placeholder = theme.Accent, "Search names, descriptions, tags and text"
	}
	g.query.SetPlaceholder(placeholder)
	var position string
	if len(g.matches) > 0 {
		position = fmt.Sprintf("%d of %d", g.grid.selected+1, len(g.matches))
	}
	var frame pane.Frame
	frame.Stack(g.query.View(width-len(position)-3, 1).Sized(1), prompt.Render(theme.Prompt)+" ", 2)
	frame.Lines[0] = text.Spread(frame.Lines[0], theme.Dim.Render(position), width)
	return frame.Focused(g.searching)
}

// drawCards draws the rows of cards that are on screen, the first of them at y.
func (g *Gallery) drawCards(y int) (lines []string) {
	from, to := g.grid.visible()
	size, columns := g.grid.card, g.grid.columns
	g.zones.Add(0, y, columns*(size.width+cardGap), (g.grid.rows+1)*size.height, g.wheel)
	for i := from; i < to; i++ {
		card, column := g.drawCard(g.matches[i], size, i == g.grid.selected), i%columns
		if column == 0 {
			lines = append(lines, card...)
		} else {
			for n, line := range card {
				lines[len(lines)-size.height+n] += text.Spaces(cardGap) + line
			}
		}
		g.zones.Add(column*(size.width+cardGap), y+len(lines)-size.height, size.width, size.height, g.pointAt(i))
	}
	return lines
}

// pointAt handles the mouse on a card: a click selects it, and a click on the selected one uses it.
func (g *Gallery) pointAt(card int) func(tea.Msg) tea.Cmd {
	return func(msg tea.Msg) tea.Cmd {
		if !pane.Clicked(msg) {
			return g.wheel(msg)
		}
		again := card == g.grid.selected && !g.searching
		g.searching = false
		if g.grid.moveTo(card); again {
			return g.use()
		}
		return nil
	}
}

func (g *Gallery) wheel(msg tea.Msg) tea.Cmd {
	if turn, ok := msg.(tea.MouseWheelMsg); ok {
		g.grid.moveRows(list.Wheel(turn))
	}
	return nil
}
