package chat

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/markdown"
	"battlelab/tui/widget/text"
)

func (c *Chat) copy(copied, otherwise string) tea.Cmd {
	if copied == "" {
		c.host.Notify(otherwise)
		return nil
	}
	return c.host.Copy(copied)
}

func (c *Chat) copyReply() tea.Cmd {
	reply := ""
	for _, entry := range slices.Backward(c.entries) {
		if entry.Kind == transcript.KindAgent && strings.TrimSpace(entry.Text) != "" {
			reply = entry.Text
			break
		}
	}
	return c.copy(reply, "There is no reply to copy yet")
}

// copySource copies a message as it was written, and any other entry as it reads when open.
func (c *Chat) copySource() tea.Cmd {
	entry := c.entries[c.selected]
	source := entry.Text
	if source == "" || entry.Tool != nil || len(entry.Steps) > 0 {
		var parts []string
		for _, s := range opened(entry, c.paths).sections {
			if s.Source() != "" {
				parts = append(parts, strings.TrimSuffix(s.Source(), "\n"))
			}
		}
		source = strings.Join(parts, "\n")
	}
	return c.copy(source, "This entry has no text")
}

func (c *Chat) copyCode() tea.Cmd {
	const none = "This entry has no code"
	blocks := codeOf(c.entries[c.selected])
	if len(blocks) == 0 {
		return c.copy("", none)
	}
	answers := make([]dialog.Answer, len(blocks))
	for i, code := range blocks {
		language := text.OneLine(cmp.Or(code.Language, "text"))
		size := text.Count(strings.Count(code.Text, "\n")+1, "line")
		answers[i] = dialog.Answer{
			Label: theme.Dim.Render(language+theme.Dot+size) + "  " + text.OneLine(code.Text),
			Do:    func() tea.Cmd { return c.copy(code.Text, none) },
		}
	}
	if len(answers) == 1 {
		return answers[0].Do()
	}
	dialog.Ask(c.host, "Copy code", "Which one?", answers...)
	return nil
}

func codeOf(entry *transcript.Entry) []markdown.Code {
	if entry.Tool == nil {
		return markdown.CodeBlocks(entry.Text)
	}
	return slices.DeleteFunc([]markdown.Code{
		{Language: "command", Text: entry.Tool.Command},
		{Language: "output", Text: strings.TrimRight(entry.Text, "\n")},
	}, func(code markdown.Code) bool { return code.Text == "" })
}
