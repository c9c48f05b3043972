package main

import (
	"flag"
	"os"
	"testing"
)

var screenshot = flag.String("screenshot", "", "write the demo's screen to this SVG file")

func TestTheDemoHasSeveralSessionsAtWork(t *testing.T) {
	w := newUser(t).openSized(124, 34, "demo")
	w.WaitFor("idle")
	w.send("team")
	w.WaitFor("├●4")
	w.menu("g")
	w.WaitFor("Sessions", "Review the orders")
	w.Press("ctrl+n")
	w.WaitFor("New session", "Ready")
	w.Press("enter")
	w.WaitFor("Type a message below", "Default mode")
	w.sendTemplate("Fix a bug", "The total is a cent too much", "Fix this bug: The total")
	w.WaitFor("Make this change?", "math.Round", "2 need you", "Review the orders")
	if *screenshot != "" {
		must(t, os.WriteFile(*screenshot, []byte(w.Picture()), 0o644))
	}
}
