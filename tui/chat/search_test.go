package chat_test

import (
	"strings"
	"testing"

	"battlelab/store/transcript"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/theme"
)

func TestSearchFindsAndOpensFoldedText(t *testing.T) {
	output := numbered("line %d\n", 3000) + "the NEEDLE is here\n" + numbered("line %d\n", 3000)
	s := focused(t, user("a needle?"), agent(numbered("filler %d\n", 50)), tool(transcript.Completed, "make", output), agent("Needle found"))
	s.Type("/needle")
	s.Sees("3 of 3", "Needle found")
	s.Press("enter", "N")
	s.Sees("2 of 3", "the NEEDLE is here")
	s.Press("N")
	s.Sees("1 of 3", "a needle?")
	s.Press("N")
	s.Sees("3 of 3", "✓ Run it")
	s.Press("n", "n", "esc")
	s.Sees("the NEEDLE is here")
	s.Lacks("of 3")
}

func TestSearchTakesLettersThatAreOtherwiseKeys(t *testing.T) {
	s := focused(t, agent("jy (gk"))
	s.Type("/jy (gk")
	s.Sees("1 of 1")
	s.copied("")
	s.Type("z")
	s.Sees("no matches")
	s.Press("backspace")
	s.Sees("1 of 1")
}

func TestSearchSeesWhatArrivesLater(t *testing.T) {
	s := focused(t, agent("fox one"))
	s.Type("/fox")
	s.Press("enter")
	s.add(agent("fox two"))
	s.Press("n")
	s.Sees("2 of 2", "▌ fox two")
}

func TestSearchCatchesUpWithFastTyping(t *testing.T) {
	s := focused(t, agent("a a ab"))
	s.Press("/")
	slow := s.Update(panetest.Key("a"))
	s.Type("b")
	s.Run(slow)
	s.Sees("1 of 1")
}

func TestAMatchIsHighlightedAcrossAWrap(t *testing.T) {
	s := focused(t, agent("日本語 the quick brown **fox** and quick brown cats"))
	s.Width = 20
	s.Type("/quick brown")
	lines := s.View(s.Width, s.Height).Lines
	if !strings.Contains(lines[0], theme.Selected.Render("quick")) || !strings.Contains(lines[1], theme.Selected.Render("brown")) {
		t.Errorf("the first match is not marked in %q", lines[:2])
	}
	s.Sees("日本語 the quick\n", "brown fox and\n")
}
