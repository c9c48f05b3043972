package dialog

import (
	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// Item is a row of a [Pick] dialog. Label and Note are plain text, and are searched.
type Item struct {
	Label, Note string
	// Right is styled text for the end of the row.
	Right string
	// Disabled is the reason why the row cannot be chosen, or "".
	Disabled string
	Do       func() tea.Cmd
}

type items []Item

func (all items) Len() int { return len(all) }

func (all items) String(i int) string { return all[i].Label + " " + all[i].Note }

type picker struct {
	host  pane.Host
	title string
	items items
	query editor.Query
	shown []int
	list  list.List
}

const pickerListAt = 2

// Pick opens a list that typing narrows, with one row selected.
func Pick(host pane.Host, title string, all []Item, selected int) {
	p := &picker{host: host, title: title, items: all}
	p.query = editor.NewQuery("Type to search", p.search)
	p.search()
	p.list.Select(selected)
	host.Open(p)
}

func (p *picker) search() {
	p.shown = p.shown[:0]
	if p.query.Empty() {
		for i := range p.items {
			p.shown = append(p.shown, i)
		}
	}
	for _, match := range fuzzy.FindFrom(p.query.Text(), p.items) {
		p.shown = append(p.shown, match.Index)
	}
	p.list.Reset(len(p.shown))
}

func (p *picker) Title() string { return p.title }

func (p *picker) Size() (width, height int) { return 76, min(len(p.items), 18) + pickerListAt }

func (p *picker) Bindings() []keys.Binding {
	return append(p.list.Bindings(), Accept.Do(p.choose).Unless(p.whyNot), Dismiss.Call(func() { p.host.Close(p) }))
}

func (p *picker) whyNot() string {
	if len(p.shown) == 0 {
		return "Nothing matches"
	}
	return p.items[p.shown[p.list.Selected()]].Disabled
}

func (p *picker) choose() tea.Cmd {
	p.host.Close(p)
	if do := p.items[p.shown[p.list.Selected()]].Do; do != nil {
		return do()
	}
	return nil
}

func (p *picker) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		if p.list.Mouse(msg, pickerListAt) {
			return Accept.Do(p.choose).Unless(p.whyNot).Run(p.host.Notify)
		}
		return nil
	}
	return p.query.Update(msg)
}

func (p *picker) View(width, height int) pane.Frame {
	frame := p.query.Head(width)
	frame.Add(p.list.View(width, height-pickerListAt, p.row)...)
	if len(p.shown) == 0 {
		frame.Add(theme.Dim.Render("  Nothing matches."))
	}
	return frame.Sized(height) // the box keeps its size while the list narrows
}

func (p *picker) row(i, width int, selected bool) string {
	item, style := p.items[p.shown[i]], theme.Plain
	if item.Disabled != "" {
		style = theme.Dim
	} else if selected {
		style = theme.Bold
	}
	return text.Spread(style.Render(item.Label)+"  "+theme.Dim.Render(item.Note), item.Right, width)
}
