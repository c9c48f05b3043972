package main

import "testing"

func TestPaletteRunsAnAction(t *testing.T) {
	w := newUser(t).withScripted().open("--harness", "scripted")
	w.WaitFor("Medium effort", "idle")
	w.Press("ctrl+p")
	w.send("change effort")
	w.WaitFor("Shows no reasoning")
	w.send("High")
	w.WaitFor("High effort")
}

func TestPrefixInEveryEncoding(t *testing.T) {
	for name, bytes := range map[string]string{
		"raw": "\x1c", "CSI-u": "\x1b[92;5u", "modifyOtherKeys": "\x1b[27;5;92~", "ctrl+q": "\x11",
	} {
		t.Run(name, func(t *testing.T) {
			w := newUser(t).open()
			w.Type(bytes)
			w.WaitFor("Menu", "Quit")
			w.Press("q")
			w.wantCleanExit()
		})
	}
}

func TestKeysCanBeRebound(t *testing.T) {
	u := newUser(t)
	u.configure("[keys]", `"workbench.menu" = ["ctrl+b"]`, `"workbench.quit" = ["prefix Z"]`)
	w := u.open()
	w.WaitFor("ctrl+b menu", "ctrl+b Z")
	w.menu("Z") // the old prefix, which must not quit
	w.Press("ctrl+b", "q")
	w.WaitFor("The menu has no q")
	w.Press("ctrl+b", "Z")
	w.wantCleanExit()
}
