package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/fault"
	"battlelab/tui/desk"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	minWidth, minHeight = 30, 8
	noticeLines         = 4
)

func (m *model) View() tea.View {
	frame := m.drawWhatWorks()
	view := tea.NewView(strings.Join(frame.Lines, "\n"))
	view.AltScreen, view.ReportFocus, view.MouseMode = true, true, tea.MouseModeCellMotion
	if frame.Cursor != nil {
		view.Cursor = &tea.Cursor{Position: *frame.Cursor, Shape: tea.CursorBar}
	}
	return view
}

// drawWhatWorks closes each pane that cannot be drawn. If that leaves nothing, it shows the reason alone.
func (m *model) drawWhatWorks() (frame pane.Frame) {
	for range len(m.dialogs) + 3 { // the dialogs, a page, the session on screen, and what is left
		p := fault.Catch(func() { frame = m.draw() })
		if p == nil {
			return frame
		}
		m.blame(m.drawing, p)
	}
	return pane.Frame{Lines: text.Wrap(m.notice, m.width, theme.Bad)}.Sized(m.height)
}

func (m *model) draw() pane.Frame {
	m.drawing = m.page
	m.zones.Reset()
	if m.width < minWidth || m.height < minHeight {
		small := fmt.Sprintf("battlelab needs at least %dx%d.", minWidth, minHeight)
		return pane.Frame{Lines: text.Wrap(small, m.width, theme.Plain)}.Sized(m.height)
	}
	frame := pane.Frame{Lines: m.topBar()}
	frame.Stack(m.banner(), " ", 1)
	room := m.height - len(frame.Lines) - 1
	m.zones.Add(0, len(frame.Lines), m.width, room, m.page.Update)
	frame.Stack(m.page.View(m.width, room).Sized(room), "", 0)
	for _, dialog := range m.dialogs {
		m.drawing = dialog
		frame = m.overlay(frame, dialog)
	}
	// A long notice covers what is above it, so that nothing moves.
	footer := m.footer()
	frame.Lines = append(frame.Lines[:m.height-len(footer)], footer...)
	return frame
}

// topBar is one line, unless the offer and the label would crowd the pages out: they then go below.
func (m *model) topBar() []string {
	brand := " " + (theme.Accent + theme.Bold).Render("BattleLab") + " "
	room := m.width - 3 - text.Width(brand)
	right := ""
	if n := m.desk.Count(desk.NeedsYou) + m.inbox.Count(); n == 1 {
		right = (theme.Warn + theme.Bold).Render("1 needs you")
	} else if n > 1 {
		right = (theme.Warn + theme.Bold).Render(fmt.Sprint(n, " need you"))
	}
	var below []string
	offer := text.Join(m.desk.Offer(), theme.Warn.Render(m.label))
	if len(m.pagesWithin(room-text.Width(text.Join(offer, right)))) == len(m.pages) {
		right = text.Join(offer, right)
	} else if offer != "" {
		below = append(below, text.Spread("", text.Cut(offer, m.width-3), m.width-1))
	}
	m.zones.Add(m.width-1-text.Width(right), 0, text.Width(right), 1, pane.OnClick(m.inbox.Open))
	left := brand
	for _, p := range m.pagesWithin(room - text.Width(right)) {
		left += "  "
		m.zones.Add(text.Width(left), 0, text.Width(p.name), 1, pane.OnClick(func() tea.Cmd { return m.show(p.Page, nil) }))
		left += text.Tab(p.name, p.Page == m.page)
	}
	return append([]string{text.Spread(left, right, m.width-1)}, below...)
}

// pagesWithin leaves out the last pages, but never the current one, so that no name is cut.
func (m *model) pagesWithin(room int) []page {
	for _, p := range m.pages {
		room -= len(p.name) + 2
	}
	pages := slices.Clone(m.pages)
	for i := len(pages) - 1; i >= 0 && room < 0; i-- {
		if pages[i].Page != m.page {
			room += len(pages[i].name) + 2
			pages = slices.Delete(pages, i, i+1)
		}
	}
	return pages
}

func (m *model) banner() pane.Frame {
	problem := m.sessions.SecretsProblem()
	if problem == nil {
		return pane.Frame{}
	}
	warning := theme.Caution + " Secrets may show unmasked, and nothing new is stored until this is mended: " + problem.Error()
	lines := text.Wrap(text.OneLine(m.sessions.Redactor.Text(warning)), m.width-2, theme.Bad)
	return pane.Frame{Lines: lines[:min(len(lines), m.height/6)]}
}

// footer is the notice, or else the hints. Under a program that has the keys, a notice leaves the way out in sight.
func (m *model) footer() []string {
	if m.notice == "" {
		return []string{m.hints()}
	}
	lines := text.Wrap(m.notice, m.width-2, m.noticeStyle)
	var notice pane.Frame
	notice.Stack(pane.Frame{Lines: lines[:min(len(lines), noticeLines)]}, " ", 1)
	if pane.TakesAllKeys(m.front()) {
		notice.Add(m.hints())
	}
	return notice.Lines
}

// hints is as many hints as fit. The menu's always does, since the menu leads to all the rest.
func (m *model) hints() string {
	last, throughMenu := text.Hint(keys.Menu.Key(), "menu"), pane.TakesAllKeys(m.front())
	bindings := m.bindings()
	if i := slices.IndexFunc(bindings, func(b keys.Binding) bool { return b.Action == keys.Menu && b.Footer() != "" }); i >= 0 {
		last = text.Cut(text.Hint(keys.Menu.Key(), bindings[i].Footer()), m.width-2)
	}
	var hints, taken []string
	room := m.width - 2 - text.Width(last)
	for _, binding := range bindings {
		key := binding.Key()
		if throughMenu {
			key = binding.KeyThroughMenu()
		}
		shadowed := slices.Contains(taken, key)
		taken = append(taken, key)
		if shadowed || binding.Footer() == "" || key == "" || binding.Action == keys.Menu || binding.Disabled() != "" {
			continue
		}
		hint := text.Hint(key, binding.Footer())
		if room -= text.Width(hint + theme.Dot); room < 0 {
			break
		}
		hints = append(hints, hint)
	}
	return " " + text.Join(append(hints, last)...)
}

// overlay draws a dialog over the dimmed screen.
func (m *model) overlay(behind pane.Frame, dialog pane.Dialog) pane.Frame {
	width, height := dialog.Size()
	width, height = min(width, m.width-2*text.BoxMargin-2), min(height, m.height-5)
	content := dialog.View(width, height)
	title := theme.Bold.Render(text.OneLine(m.sessions.Redactor.Text(dialog.Title())))
	box := content.Sized(min(len(content.Lines), height)).Boxed(title, "", width+2*text.BoxMargin, theme.Accent)

	// Placed by the most room it would take, so that its top stays put while its content changes.
	outer := width + 2*text.BoxMargin
	x, y := (m.width-outer)/2, 1+(m.height-height-4)/3
	frame := pane.Frame{Lines: make([]string, len(behind.Lines))}
	for i, line := range behind.Lines {
		line = ansi.Strip(line)
		frame.Lines[i] = theme.Dim.Render(line)
		if i >= y && i-y < len(box.Lines) {
			left, right := text.Fit(ansi.Truncate(line, x, ""), x), ansi.TruncateLeft(line, x+outer, "")
			frame.Lines[i] = theme.Dim.Render(left) + box.Lines[i-y] + theme.Dim.Render(ansi.Truncate(right, m.width-x-outer, ""))
		}
	}
	if box.Cursor != nil {
		frame.Cursor = &tea.Position{X: box.Cursor.X + x, Y: box.Cursor.Y + y}
	}
	m.zones.Reset()
	m.zones.Add(x+text.BoxMargin, y+1, width, len(box.Lines)-2, dialog.Update)
	return frame
}
