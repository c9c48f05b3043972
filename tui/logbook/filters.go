package logbook

import (
	"cmp"
	"path/filepath"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/registry"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// filters is what the user has chosen. The zero value allows everything.
type filters struct {
	project, harness choice
	period           period
}

// choice is a value, and its name on screen.
type choice struct{ value, name string }

// period is some local days: since and until count back from tomorrow, and 0 leaves that end open.
type period struct {
	name         string
	since, until int
}

var periods = []period{
	{}, {"Today", 1, 0}, {"Yesterday", 2, 1}, {"Last 7 days", 7, 0}, {"Last 30 days", 30, 0}, {"Last 365 days", 365, 0},
	{"Older than 30 days", 0, 30}, {"Older than 365 days", 0, 365},
}

func (f filters) now() registry.Filter {
	year, month, day := time.Now().Date()
	back := func(days int) time.Time {
		if days == 0 {
			return time.Time{}
		}
		return time.Date(year, month, day+1-days, 0, 0, 0, 0, time.Local)
	}
	return registry.Filter{Project: f.project.value, Harness: f.harness.value, Since: back(f.period.since), Until: back(f.period.until)}
}

// facet is one thing to filter by.
type facet struct {
	// every is its name while nothing is chosen.
	every, chosen string
	items         func(every string) []dialog.Item
}

func (l *Logbook) facets() []facet {
	return []facet{
		{"All projects", l.filters.project.name, l.projectItems},
		{"All harnesses", l.filters.harness.name, l.harnessItems},
		{"Any date", l.filters.period.name, l.periodItems},
	}
}

func (l *Logbook) pickFilter(facets ...facet) {
	var items []dialog.Item
	for _, f := range facets {
		items = append(items, f.items(f.every)...)
	}
	dialog.Pick(l.host, "Filter the Logbook", items, 0)
}

// setting is a row that gives one of the filters a value.
func setting[T comparable](l *Logbook, filter *T, value T, label, note string) dialog.Item {
	item := dialog.Item{Label: label, Note: note, Do: func() tea.Cmd {
		*filter = value
		return l.search(false)
	}}
	if *filter == value {
		item.Right = theme.Accent.Render(theme.Done)
	}
	return item
}

func (l *Logbook) projectItems(every string) []dialog.Item {
	items := []dialog.Item{setting(l, &l.filters.project, choice{}, every, "")}
	seen := map[string]bool{}
	for _, s := range l.sessions {
		if !seen[s.Project] {
			seen[s.Project] = true
			project := choice{s.Project, l.projectName(s.Project)}
			items = append(items, setting(l, &l.filters.project, project, project.name, l.showPath(s.Project)))
		}
	}
	return items
}

func (l *Logbook) harnessItems(every string) []dialog.Item {
	items := []dialog.Item{setting(l, &l.filters.harness, choice{}, every, "")}
	seen := map[string]bool{}
	for _, s := range l.sessions {
		if id := s.Session.Harness; !seen[id] {
			seen[id] = true
			items = append(items, setting(l, &l.filters.harness, choice{id, s.Harness.Name}, s.Harness.Name, "harness"))
		}
	}
	return items
}

func (l *Logbook) periodItems(every string) (items []dialog.Item) {
	for _, p := range periods {
		items = append(items, setting(l, &l.filters.period, p, cmp.Or(p.name, every), ""))
	}
	return items
}

func (l *Logbook) showPath(path string) string {
	return text.OneLine(l.Sessions.Redactor.Text(l.Sessions.Paths.Abbreviate(path)))
}

func (l *Logbook) projectName(dir string) string { return filepath.Base(l.showPath(dir)) }
