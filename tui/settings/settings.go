// Package settings is the Settings page.
package settings

import (
	"battlelab/acp/assist"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/shelf"
)

var save = keys.Declare("settings.save", "Save what is being edited", "ctrl+s", "ctrl+enter", "super+enter").Hint("save")

// New returns the page. Each tab reads its files when it comes on screen.
func New(host pane.Host, assistant *assist.Assistant) *shelf.Shelf {
	loadoutsTab, kitsTab := &roster{host: host, sessions: assistant.Sessions}, &roster{host: host, sessions: assistant.Sessions}
	loadoutsTab.kind, kitsTab.kind = loadouts{loadoutsTab}, kits{kitsTab}
	return shelf.New(
		shelf.Tab{Name: "AI", Page: &ai{host: host, assistant: assistant}},
		shelf.Tab{Name: "Prompts", Page: &prompts{host: host, assistant: assistant}},
		shelf.Tab{Name: "Loadouts", Page: loadoutsTab},
		shelf.Tab{Name: "Kits", Page: kitsTab},
	)
}
