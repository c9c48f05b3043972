package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/arena"
	"battlelab/tui/keys"
)

var (
	newBattle   = keys.Declare("desk.battle", "Battle: send one message to several loadouts").Slash("battle")
	listBattles = keys.Declare("desk.battles", "Battles and their scoreboard").Slash("battles")
)

func (d *Desk) battleBindings() []keys.Binding {
	return []keys.Binding{
		newBattle.Do(func() tea.Cmd { return arena.Start(d.arena(), "") }).
			With(func(message string) (tea.Cmd, error) { return arena.Start(d.arena(), message), nil }),
		listBattles.Do(func() tea.Cmd { return arena.List(d.arena()) }),
	}
}

func (d *Desk) arena() arena.Options {
	options := arena.Options{Host: d.Host, Sessions: d.Sessions, Battles: d.Crew.Battles, Dir: d.dir, Visit: d.Open}
	if d.current != nil {
		options.Dir = d.current.Status.Dir
	}
	return options
}
