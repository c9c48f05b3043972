package main

import (
	"path/filepath"
	"testing"
)

func TestALoadoutMadeInSettingsIsLaunchedAndRememberedForItsProject(t *testing.T) {
	u := newUser(t).withScripted()
	u.folder("other")
	u.write(filepath.Join(u.paths.Kits, "style", "style.md"), "Prefer short names.")
	u.saveTemplate("Make a file", "Please create {{file}}", "file")
	w := u.openSized(80, 24)
	w.WaitFor("No sessions yet.")
	w.menu("5")
	w.WaitFor("Provider")
	w.ClickOn("Loadouts")
	w.WaitFor("No loadouts yet")
	w.Press("n")
	w.Type("thorough")
	w.WaitFor("New loadout", "thorough")
	w.WaitGone("asking what it offers")
	w.Press("tab", "tab", "tab", "tab", "enter")
	w.Type("High")
	w.Press("enter", "tab", "tab", "space", "ctrl+s")
	w.WaitFor("Saved thorough")

	w.menu("1")
	w.Press("ctrl+n")
	w.WaitFor("New session", "Ready")
	w.Press("up", "up")
	w.WaitFor("high effort", "Kits       style")
	w.Press("ctrl+l")
	w.WaitFor("Prefer short names.")
	w.Press("esc")
	w.WaitGone("Prefer short names.")
	w.Press("ctrl+t")
	w.WaitFor("Make a file")
	w.Press("esc")
	w.WaitFor("High effort", "idle")

	w.Press("ctrl+n", "ctrl+u")
	w.Type("~/other")
	w.Press("down", "down", "enter")
	w.WaitFor("Medium effort", "idle")
	w.quit()

	w = u.openSized(80, 24)
	w.WaitFor("Sessions")
	w.Press("ctrl+n", "ctrl+u")
	w.Type("~/other")
	w.WaitFor("~/other", "▌ SC scripted")
	w.Press("ctrl+u")
	w.Type("~/project")
	w.Press("enter")
	w.WaitFor("High effort", "idle")
}
