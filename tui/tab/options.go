package tab

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var unaskedMark = theme.Warn.Render(theme.Caution + " acts without asking")

// lacks says why an option of a category cannot be changed now.
func (t *Tab) lacks(category transcript.Category, plural string) func() string {
	return func() string {
		switch _, offered := t.Status.Options.Find(category); {
		case !t.Status.State.Live():
			return "Resume the session first: " + start.Key()
		case t.Status.State == session.Starting:
			return "The session is still starting"
		case !offered:
			return t.Status.Harness.Name + " offers no " + plural
		}
		return ""
	}
}

func (t *Tab) optionBinding(action *keys.Action, category transcript.Category, plural string) keys.Binding {
	option, _ := t.Status.Options.Find(category)
	return action.Call(func() { t.pickValue(option) }).Unless(t.lacks(category, plural)).With(func(wanted string) (tea.Cmd, error) {
		choice, offered := option.Lookup(wanted)
		if !offered {
			return nil, fmt.Errorf("%q is not one of the %s; /%s alone lists them", wanted, plural, action.Command)
		}
		t.Session.SetOption(option, choice.Value)
		return nil, nil
	})
}

func (t *Tab) pickValue(option transcript.Option) {
	var items []dialog.Item
	for _, choice := range option.Choices {
		item := dialog.Item{Label: choice.Name, Note: text.OneLine(choice.Description), Do: func() tea.Cmd {
			t.Session.SetOption(option, choice.Value)
			return nil
		}}
		if choice.Value == option.Value {
			item.Right = theme.Accent.Render("current")
		}
		if h := t.Status.Harness; option.Category == transcript.Mode && h.Unasked(choice.Value) && (t.Status.Unasked || !h.AsksBySetting()) {
			item.Right = text.Join(item.Right, unaskedMark)
		}
		items = append(items, item)
	}
	dialog.Pick(t.Host, text.OneLine(option.Name), items, slices.Index(option.Choices, option.Current()))
}

func (t *Tab) pickOption() {
	var items []dialog.Item
	for _, option := range t.Status.Options {
		items = append(items, dialog.Item{Label: text.OneLine(option.Name), Right: option.Current().Name, Do: func() tea.Cmd {
			t.pickValue(option)
			return nil
		}})
	}
	dialog.Pick(t.Host, "Options", items, 0)
}

// settings is the model, effort and mode in force, or those last in force. The model gives way first when room is short.
func (t *Tab) settings(width int) string {
	if t.Status.Terminal {
		return text.Join(theme.Dim.Render(t.Status.Harness.Name), "terminal")
	}
	name := func(category transcript.Category, last, suffix string) string {
		if option, offered := t.Status.Options.Find(category); offered {
			last = option.Current().Name
		} else {
			last = text.OneLine(t.Sessions.Redactor.Text(last))
		}
		if last == "" {
			return ""
		}
		return last + suffix
	}
	rest := text.Join(name(transcript.Effort, t.Status.Effort, " effort"), name(transcript.Mode, t.Status.Mode, " mode"))
	if t.Status.Unasked {
		rest += " " + unaskedMark
	}
	first := text.Join(theme.Dim.Render(t.Status.Harness.Name), name(transcript.Model, t.Status.Model, ""))
	room := width - text.Width(rest) - text.Width(theme.Dot)
	if text.Width(first) > room {
		first = text.Cut(name(transcript.Model, t.Status.Model, ""), room)
	}
	return text.Join(first, rest)
}
