package main

import (
	"fmt"
	"testing"

	"battlelab/acp/acptest/endpoint"
)

func TestTheDemoIsSupervisedUntilItsCheckPasses(t *testing.T) {
	for _, size := range [][2]int{{160, 45}, {80, 24}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			w := newUser(t).openSized(size[0], size[1], "demo")
			w.WaitFor("idle")
			w.send("hello")
			w.WaitFor("/nohalt --until 'sh check.sh'", "Done")
			w.send("/nohalt --until 'sh check.sh'")
			w.WaitFor("» Supervisor")
			w.WaitFor("/nohalt ✓ met")
			w.menu("V")
			w.WaitFor("▌Agent", "Until sh check.sh", "18 of 20 turns", "pushed")
			w.Press("esc")
			w.WaitGone("▌Agent")
			w.quit()
		})
	}
}

func TestTheRightColumnsTabsTakeTheKeys(t *testing.T) {
	w, _ := newUser(t).openWorking()
	w.WaitFor("Overview  Agent")
	w.ClickOn("Agent")
	w.WaitFor("▌Agent", "No supervisor yet", "On it.")
	w.Press("w")
	w.WaitGone("On it.")
	w.WaitFor("No supervisor yet. In the composer, type:")
	w.Press("left")
	w.WaitFor("▌Overview")
	w.Press("esc")
	w.WaitFor("On it.", "esc cancel")
}

func TestTabsTakeTheConversationsPlaceOnASmallScreen(t *testing.T) {
	w := newUser(t).withScripted().openSized(80, 24, "--harness", "scripted")
	w.WaitFor("idle", "Type a message below")
	w.send("/overview")
	w.WaitGone("Type a message below")
	w.send("/overview")
	w.WaitFor("Type a message below")
	w.send("/supervisors")
	w.WaitFor("No supervisor yet")
	w.Press("tab")
	w.WaitFor("Type a message below")
}

func TestASupervisorIsSteeredFromTheTabAndTheTree(t *testing.T) {
	w, _ := newUser(t).openWorking()
	w.Press("ctrl+p")
	w.send("No halt")
	w.WaitFor("Start /nohalt")
	w.Type("Go green")
	w.Press("tab")
	w.send("false")
	w.WaitFor("Goal  Go green", "Until false", "/nohalt ● waiting")

	w.menu("q")
	w.WaitFor("Quit?", ": /nohalt Go green")
	w.Press("esc")
	w.WaitGone("Quit?")
	w.menu("A")
	w.WaitFor("Archive the session?", ": /nohalt Go green")
	w.Press("esc")
	w.WaitGone("Archive the session?")

	w.menu("g")
	w.WaitFor("Supervisors")
	w.Press("down", "enter")
	w.WaitFor("▌Agent")
	w.Press("p")
	w.WaitFor("○ paused")
	w.Press("e")
	w.send(" again")
	w.WaitFor("Goal  Go green again", "edited")
	w.ClickOn("r resume")
	w.WaitFor("resumed", "/nohalt ● waiting")
	w.Press("esc")
	w.WaitGone("▌Agent")
	w.ClickOn("● /nohalt")
	w.WaitFor("▌Agent")
	w.menu("l")
	w.Press("down", "ctrl+x")
	w.WaitFor("/nohalt ■ stopped")
}

func TestARefusedSupervisorKeepsTheDraft(t *testing.T) {
	w, _ := newUser(t).openWorking()
	w.send("/nohalt --until 'true")
	w.WaitFor("lacks its closing", "› /nohalt --until 'true")
	w.send("'")
	w.WaitFor("Until true", "Message ")
	w.send("/nohalt --until false")
	w.WaitFor("✗ ", "› /nohalt --until false")
}

func TestASupervisorThatNeedsAModelAsksForOneFirst(t *testing.T) {
	w, _ := newUser(t).openWorking()
	w.send("/forever Tidy up")
	w.WaitFor("Choose a model")
	w.Press("esc")
	w.WaitGone("Choose a model")
	w.WaitFor("› /forever Tidy up")
	wantNotIn(t, "the screen", w.Screen(), "waiting")
}

func TestASupervisorThatWaitsForTheUserSaysWhy(t *testing.T) {
	u := newUser(t)
	model := endpoint.Start(t)
	model.Says(`{"verdict": "ask", "reason": "Only you can choose the database."}`)
	u.configure(model.Settings())
	w, agent := u.openWorking()
	w.send("/nohalt")
	w.WaitFor("Goal  Get to work")
	agent.EndTurn("end_turn")
	w.WaitFor("1 needs you", "/nohalt ! needs you · Only you can choose the database.", "r resume")
}

func TestASupervisorStartsOnTheTerminalRoute(t *testing.T) {
	w := newUser(t).openProgram(plainSh)
	w.WaitFor("? unknown")
	w.menu("j")
	w.send("/nohalt --until false")
	w.WaitFor("Until false", "· /nohalt")
	w.menu("V")
	w.Press("ctrl+x")
	w.WaitFor("/nohalt ■ stopped")
	w.Press("esc")
	w.WaitGone("▌Agent")
	w.send("echo $((6*7))")
	w.WaitFor("│ 42")
}
