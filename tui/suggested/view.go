package suggested

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/suggest"
	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// View implements [pane.Pane].
func (s *Suggested) View(width, height int) pane.Frame {
	s.zones.Reset()
	if !s.loaded {
		return pane.Centred(width, height, theme.Dim.Render("Reading the suggestions"+theme.Ellipsis))
	}
	frame := pane.Frame{Lines: []string{s.drawActions(width), ""}}
	account := s.drawAccount(width)
	account = account[:min(len(account), height/3)]
	room := max(height-len(frame.Lines)-len(account), 0)
	if len(s.Suggestions) == 0 {
		frame.Add(pane.Centred(width, room, s.drawEmpty(min(width, 64))...).Sized(room).Lines...)
	} else {
		frame.Add(s.drawSuggestions(width, room, len(frame.Lines))...)
	}
	frame.Add(account...)
	return frame.Sized(height)
}

func (s *Suggested) drawActions(width int) string {
	writes, analyses := text.Hint(write.Key(), write.Label)+"    ", text.Hint(analyse.Key(), analyse.Label)
	s.zones.Add(0, 0, text.Width(writes), 1, pane.OnClick(func() tea.Cmd {
		s.askWhatFor()
		return nil
	}))
	s.zones.Add(text.Width(writes), 0, text.Width(analyses), 1, pane.OnClick(s.analyse))
	by := "no model: local only"
	if s.provider != "" {
		by = "with " + s.line(s.provider)
	}
	return text.Spread(writes+analyses, theme.Dim.Render(text.Cut(by, max(width/3, 1))), width)
}

func (s *Suggested) drawEmpty(width int) []string {
	title, about := "No suggestions yet", "An analysis reads what you typed to your agents in the last 30 days, and proposes templates and variables for what you repeat."
	switch {
	case s.failure != nil:
		return append(text.Wrap(theme.Caution+" "+s.options.Show(s.failure.Error()), width, theme.Warn), "", text.Hint(reread.Key(), "reads again"))
	case s.GeneratedAt != 0:
		title, about = "Nothing to suggest", "The last analysis has nothing that is not in your library or dismissed."
	case s.provider == "":
		about += " With no model set up, nothing leaves this machine."
	default:
		about += " You see what would be sent first."
	}
	lines := append([]string{theme.Bold.Render(title), ""}, text.Wrap(about, width, theme.Plain)...)
	return append(lines, "", text.Hint(analyse.Key(), "analyses your messages"), text.Hint(write.Key(), "writes a template from a description"))
}

// drawAccount says what the last analysis read and left out.
func (s *Suggested) drawAccount(width int) []string {
	if s.GeneratedAt == 0 {
		return nil
	}
	read := time.Unix(int64(s.GeneratedAt), 0).Format("2 Jan 15:04") + theme.Dot + suggest.Summary(s.Stats)
	if s.Dropped > 0 {
		read += theme.Dot + text.Count(s.Dropped, "draft") + " dropped"
	}
	return text.Wrap(s.options.Show(strings.Join(append([]string{read, suggest.LeftOut(s.Stats)}, s.notes...), "\n")), width, theme.Dim)
}

// drawSuggestions draws the list, whose first row is at y, and the selected suggestion's card beside it.
func (s *Suggested) drawSuggestions(width, height, y int) []string {
	listWidth := min(width*2/5, 48)
	lines := pane.Frame{Lines: s.list.View(listWidth, height, s.drawRow)}.Sized(height).Lines
	s.zones.Add(0, y, listWidth, height, func(msg tea.Msg) tea.Cmd {
		if before := s.list.Selected(); s.list.Mouse(msg, 0) && s.list.Selected() == before {
			return s.open()
		}
		return nil
	})
	if cardWidth := min(width-listWidth-2, 100); cardWidth > 12 && height > 4 {
		for i, line := range s.drawCard(s.selected(), cardWidth, height-1) {
			lines[i] = text.Fit(lines[i], listWidth+2) + line
		}
	}
	return lines
}

func (s *Suggested) drawRow(i, width int, selected bool) string {
	style := theme.Plain
	if selected {
		style = theme.Bold
	}
	return text.Spread(style.Render(s.line(s.Suggestions[i].Name)), theme.Dim.Render(kindOf(s.Suggestions[i])), width)
}

func kindOf(suggestion library.Suggestion) string {
	if suggestion.Secret {
		return "secret"
	}
	return string(suggestion.Kind)
}

func (s *Suggested) drawCard(suggestion library.Suggestion, outer, height int) []string {
	width := outer - 2*text.BoxMargin
	var lines []string
	if suggestion.Reason != "" {
		lines = append(text.Wrap(s.options.Show(suggestion.Reason), width, theme.Dim), "")
	}
	content := s.options.Show(suggestion.Body + suggestion.Value)
	if suggestion.Secret {
		content = "It looks like a credential, so it comes without a value. Type that into the form, and it is stored as a secret."
	}
	for _, line := range text.Wrap(content, width, theme.Plain) {
		for _, f := range suggestion.Fields {
			line = strings.ReplaceAll(line, "{{"+f.Name+"}}", theme.Accent.Render("{{"+f.Name+"}}"))
		}
		lines = append(lines, line)
	}
	if most := height - 2; len(lines) > most {
		lines = append(lines[:most-1], theme.Dim.Render(theme.Ellipsis))
	}
	count := func(n int, noun string) string {
		if n == 0 {
			return ""
		}
		return theme.Dim.Render(text.Count(n, noun))
	}
	note := text.Join(count(len(suggestion.Fields), "field"), count(suggestion.Count, "message"))
	return text.Box((theme.Accent + theme.Bold).Render(s.line(suggestion.Name)), note, lines, outer, theme.Accent)
}
