package chat_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
)

const sample = "## Plan 計画\n\nThe **rounding** happens `twice`, see [the docs](http://a.b/c) 👩‍👩‍👧.\n\n" +
	"1. One\n   ```go\n   return nil\n   ```\n2. Two\n   - [x] nested\n\n| a | b |\n|---|--:|\n| 日本語 | 1 |\n\n> Quoted\ttext\n\n"

func TestStreamingDrawsTheSameAsWhole(t *testing.T) {
	message := []rune(strings.Repeat(sample, 3))
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := show(t, streaming(""))
		for n := 0; n < len(message); n += 1 + random.IntN(30) {
			s.change(0, streaming(string(message[:n])))
			if random.IntN(10) == 0 {
				s.Width = 1 + random.IntN(100)
			}
			s.Screen()
		}
		s.change(0, agent(string(message)))
		if d := cmp.Diff(show(t, agent(string(message))).View(s.Width, 200), s.View(s.Width, 200)); d != "" {
			t.Fatalf("seed %d: %s", seed, d)
		}
	}
}

func TestRandomUseNeverOverflows(t *testing.T) {
	names := strings.Fields("up up down down pgup pgdown home end enter enter ctrl+o y c / e t n N esc backspace")
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		entries := append(everyKind(), agent(sample), agent(""), user(strings.Repeat("語", 900)), ended(transcript.StopError, sample),
			tool(transcript.InProgress, sample, strings.Repeat(sample, 30)), entry{Kind: transcript.KindThought, Open: true, Text: sample})
		s := focused(t)
		for range 200 {
			mouse := tea.Mouse{X: random.IntN(s.Width), Y: random.IntN(s.Height+2) - 1, Button: tea.MouseLeft}
			next := entries[random.IntN(len(entries))]
			switch random.IntN(12) {
			case 0:
				s.add(next)
			case 1:
				if next.Rewrites = random.Int(); s.next > 0 {
					s.change(random.IntN(s.next), next)
				}
			case 2:
				s.Width, s.Height = 1+random.IntN(70), 1+random.IntN(25)
			case 3, 4, 5:
				s.Send([]tea.Msg{tea.MouseClickMsg(mouse), tea.MouseMotionMsg(mouse), tea.MouseReleaseMsg(mouse)}[random.IntN(3)])
			default:
				s.Press(names[random.IntN(len(names))])
			}
			s.Dialogs = nil
		}
	}
}
