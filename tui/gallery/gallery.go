// Package gallery is the page of templates: a search, tag chips, and a card for each template.
//
// It reads the library each time that it comes on screen, and again after each of its own changes.
package gallery

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/text"
	"battlelab/tui/widget/thumbnail"
)

// Options connects a gallery to the library and to the sessions.
type Options struct {
	Library *library.Library
	Paths   store.Paths
	// Show cleans and redacts text from outside before it is drawn.
	Show func(string) string
	// Use takes a template to a session.
	Use func(library.Template) tea.Cmd
}

// Gallery is a [pane.Page].
type Gallery struct {
	options Options
	host    pane.Host
	// snapshot is nil until the library has been read.
	snapshot *library.Snapshot
	faults   []error
	// unwritable is why no template can be saved, or nil.
	unwritable error

	query     *editor.Editor
	searching bool
	chips     tagFilter
	matches   []library.Template

	grid       grid
	thumbnails *thumbnail.Cache
	zones      pane.Zones
}

// New returns the page. It reads nothing until [Gallery.Enter].
func New(host pane.Host, options Options) *Gallery {
	g := &Gallery{options: options, host: host, query: editor.New(editor.Options{SingleLine: true})}
	g.thumbnails = thumbnail.New(g.visibleImages)
	return g
}

// Enter implements [pane.Page].
func (g *Gallery) Enter() tea.Cmd {
	g.searching = false
	g.thumbnails.Retry()
	return g.reload(g.selected().ID)
}

// reload reads the library and selects a template, dropping any filter that would hide it.
func (g *Gallery) reload(id string) tea.Cmd {
	return g.host.Hold(pane.Async(g.options.Library.Load, func(snapshot *library.Snapshot, err error) tea.Cmd {
		g.take(snapshot, err)
		at := g.grid.selected
		g.filter()
		if indexOf(g.matches, id) < 0 && indexOf(g.snapshot.Templates, id) >= 0 {
			g.clearFilter()
		}
		if i := indexOf(g.matches, id); i >= 0 {
			at = i
		}
		g.grid.moveTo(at)
		return tea.Batch(g.thumbnails.Fetch(), prepareSearch(g.snapshot))
	}))
}

func (g *Gallery) take(snapshot *library.Snapshot, failure error) {
	g.faults = nil
	if failure != nil {
		snapshot, g.faults = &library.Snapshot{}, []error{failure}
	}
	for _, notice := range snapshot.Notices {
		g.faults = append(g.faults, notice)
	}
	g.snapshot, g.unwritable = snapshot, cmp.Or(failure, snapshot.TemplatesWritable())
	g.chips.set(snapshot)
}

// prepareSearch keeps a snapshot's first search, which is the slow one, off the event loop.
func prepareSearch(snapshot *library.Snapshot) tea.Cmd {
	return func() tea.Msg {
		snapshot.PrepareSearch()
		return nil
	}
}

func indexOf(templates []library.Template, id string) int {
	return slices.IndexFunc(templates, func(t library.Template) bool { return t.ID == id })
}

func (g *Gallery) filter() {
	g.matches = nil
	for _, t := range g.snapshot.Search(g.query.Text()) {
		if g.chips.admits(t) {
			g.matches = append(g.matches, t)
		}
	}
	g.grid.reset(len(g.matches))
}

func (g *Gallery) filtered() bool { return !g.query.Empty() || g.chips.current > 0 }

func (g *Gallery) clearFilter() {
	g.query.Reset("")
	g.chips.current, g.searching = 0, false
	g.filter()
}

func (g *Gallery) chooseChip(i int) {
	g.chips.current = (i + len(g.chips.all)) % len(g.chips.all)
	g.filter()
}

// selected is the zero template while there is no card.
func (g *Gallery) selected() library.Template {
	if len(g.matches) == 0 {
		return library.Template{}
	}
	return g.matches[g.grid.selected]
}

func (g *Gallery) visibleImages() (paths []string) {
	from, to := g.grid.visible()
	for _, t := range g.matches[from:to] {
		if len(t.Images) > 0 {
			paths = append(paths, t.Images[0].Path)
		}
	}
	return paths
}

// line makes text from outside fit to be one line. It is redacted before it is cut, which could split a secret.
func (g *Gallery) line(outside string) string { return text.OneLine(g.options.Show(outside)) }

// Resized fetches the thumbnails that a new size uncovers, once the next frame has told which cards fit.
func (g *Gallery) Resized() tea.Cmd {
	return func() tea.Msg { return pane.Then(g.thumbnails.Fetch) }
}

// Update implements [pane.Pane].
func (g *Gallery) Update(msg tea.Msg) tea.Cmd {
	if g.snapshot == nil {
		return nil
	}
	var cmd tea.Cmd
	switch msg.(type) {
	case tea.MouseMsg:
		cmd = g.zones.Route(msg)
	case tea.PasteMsg:
		g.searching = len(g.snapshot.Templates) > 0
		g.typeInSearch(msg)
	default:
		g.typeInSearch(msg)
	}
	return tea.Batch(cmd, g.thumbnails.Fetch())
}

func (g *Gallery) typeInSearch(msg tea.Msg) {
	if !g.searching {
		return
	}
	before := g.query.Version()
	if g.query.Update(msg); g.query.Version() != before {
		g.filter()
	}
}
