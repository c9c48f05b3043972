package arena

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/battle"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var another = keys.Declare("battle.new", "Start a new battle", "n").Hint("new battle")

// history is a project's battles, below its scoreboard.
type history struct {
	Options
	battles []battle.Battle
	scores  []battle.Score
	list    list.List
	listAt  int
}

// List opens the project's battles.
func List(o Options) tea.Cmd {
	return pane.Fetch(o.Host, func() ([]battle.Battle, error) { return o.Battles.List(o.Dir) }, func(battles []battle.Battle) tea.Cmd {
		h := &history{Options: o, battles: battles, scores: battle.Scoreboard(battles)}
		h.list.Reset(len(battles))
		o.Host.Open(h)
		return nil
	})
}

func (h *history) Title() string { return "Battles" }

func (h *history) Size() (width, height int) { return 100, 30 }

func (h *history) Bindings() []keys.Binding {
	return append(h.list.Bindings(),
		dialog.Accept.Do(h.open).Hinted("open").Unless(keys.When(len(h.battles) == 0, "There is no battle yet")),
		another.Do(func() tea.Cmd {
			h.Host.Close(h)
			return Start(h.Options, "")
		}),
		dialog.Closing(h.Host, h))
}

func (h *history) open() tea.Cmd {
	h.Host.Close(h)
	return compare(h.Options, h.battles[h.list.Selected()])
}

func (h *history) Update(msg tea.Msg) tea.Cmd {
	if h.list.Mouse(msg, h.listAt) {
		return h.open()
	}
	return nil
}

func (h *history) View(width, height int) (frame pane.Frame) {
	if len(h.battles) == 0 {
		frame.Add(text.Wrap("No battles in this project yet. Press "+another.Key()+" to send one message to several loadouts, and keep the best work.", width, theme.Dim)...)
		return frame
	}
	if len(h.scores) > 0 {
		frame.Add(theme.Bold.Render("Wins in this project"))
		frame.Add(text.FirstOf(h.scoreboard(width), height/3, width)...)
		frame.Add("")
	}
	h.listAt = len(frame.Lines)
	frame.Add(h.list.View(width, max(height-h.listAt, 1), h.row)...)
	return frame
}

func (h *history) scoreboard(width int) (lines []string) {
	const bar = 10
	for _, score := range h.scores {
		won := (score.Wins*bar + score.Battles - 1) / score.Battles
		share := theme.Accent.Render(strings.Repeat("▓", won)) + theme.Dim.Render(strings.Repeat("░", bar-won))
		lines = append(lines, text.Cut(fmt.Sprintf("%s %s %d of %d", text.Fit(h.line(score.Name), 20), share, score.Wins, score.Battles), width))
	}
	return lines
}

func (h *history) row(i, width int, _ bool) string {
	b := h.battles[i]
	title := theme.Dim.Render(b.Started.Local().Format("Jan _2 15:04")) + "  " + h.line(cmp.Or(b.Message, strings.Join(b.Names(), ", ")))
	standing := text.Cut(h.line(b.Standing()), width/3)
	return text.Spread(text.Cut(title, width-text.Width(standing)-2), standing, width)
}
