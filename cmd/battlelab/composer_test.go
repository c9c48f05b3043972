package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

func TestCtrlCClearsThenCancelsAndNeverQuits(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.Type("precious words")
	w.WaitFor("› precious words")
	w.Press("ctrl+c")
	w.WaitFor("Draft cleared.")
	w.WaitGone("precious words")
	agent.Sync()
	w.Press("ctrl+_")
	w.WaitFor("› precious words")

	w.Press("ctrl+c", "ctrl+c")
	agent.Expect("session/cancel")
	agent.EndTurn("cancelled")
	w.WaitFor("idle")
	w.Press("ctrl+c", "ctrl+c", "ctrl+c")
	w.WaitFor("q quits.")
	w.send("still open")
	want(t, "the next message", agent.Prompt().Text(), "still open")
}

func TestSplitMouseReportIsNeitherEscNorText(t *testing.T) {
	w, agent := newUser(t).openWorking()
	// When the rest of a report is late, its first byte has already been read as the Esc key.
	// Sending that key in its unambiguous form has the same effect, with no clock to race.
	w.Type("\x1b[27u" + "[<65;10;5M")
	w.enqueue("clean")
	agent.EndTurn("end_turn")
	want(t, "the next message", agent.Prompt().Text(), "clean")
}

func TestHugePasteArrivesWhole(t *testing.T) {
	var lines strings.Builder
	for i := range 12_500 {
		fmt.Fprintf(&lines, "%05d\té\n", i)
	}
	w, agent := newUser(t).openMock()
	w.Paste(strings.ReplaceAll(lines.String(), "\n", "\r\n"))
	w.WaitFor("[Pasted 12")
	w.Press("ctrl+j")
	w.send("the end")
	want(t, "the message", agent.Prompt().Text(), lines.String()+"\nthe end")
}

func TestDraftInAnExternalEditor(t *testing.T) {
	u := newUser(t)
	editor := filepath.Join(u.folder("bin"), "my-editor")
	mock.Executable(t, editor, "#!/bin/sh\necho 'The editor is open'\nread -r more\necho \" $more\" >>\"$1\"\n")
	u.env = append(u.env, "EDITOR=my-editor")
	w, agent := u.openMock()
	w.Type("begun here")
	w.Press("ctrl+g")
	w.WaitFor("The editor is open")
	want(t, "the terminal's modes in the editor", fmt.Sprint(w.Modes()), "[]")
	w.send("and ended there")
	w.WaitFor("› begun here and ended there")
	w.Press("enter")
	want(t, "the message", agent.Prompt().Text(), "begun here and ended there")
	agent.EndTurn("end_turn")
	w.WaitFor("Done", "idle")
	w.quit()
}
