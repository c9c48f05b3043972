package variables

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

const (
	typeWidth    = len("integer")
	detailHeight = 6
	// detailFrom is the least room, for the list and the detail together, in which the detail shows.
	detailFrom = 12
)

// View implements [pane.Pane].
func (v *Variables) View(width, height int) pane.Frame {
	v.zones.Reset()
	if v.snapshot == nil {
		return pane.Centred(width, height, theme.Dim.Render("Reading the library"+theme.Ellipsis))
	}
	notices := v.drawNotices(width)
	frame := pane.Frame{Lines: notices[:max(min(len(notices), height/2), 0)]}
	if len(v.rows) > 0 || len(v.snapshot.Collections) > 0 {
		frame.Add(v.drawChips(width, len(frame.Lines)), "")
	}
	switch room := height - len(frame.Lines); {
	case len(v.rows) == 0:
		frame.Stack(pane.Centred(width, room, v.drawEmpty(width)...), "", 0)
	case room < detailFrom:
		frame.Stack(v.drawList(width, room, len(frame.Lines)), "", 0)
	default:
		frame.Stack(v.drawList(width, room-detailHeight, len(frame.Lines)).Sized(room-detailHeight), "", 0)
		frame.Add(v.drawDetail(width)...)
	}
	frame = frame.Sized(height)
	for i, line := range frame.Lines {
		frame.Lines[i] = text.Cut(line, width)
	}
	return frame
}

func (v *Variables) drawNotices(width int) (lines []string) {
	warn := func(err error) {
		lines = append(append(lines, text.Wrap(theme.Caution+" "+v.line(err.Error()), width, theme.Warn)...), "")
	}
	if v.failure != nil {
		warn(v.failure)
	}
	for _, notice := range v.snapshot.Notices {
		warn(notice)
	}
	if v.snapshot.NeedsUpgrade() && v.whyNotWrite() == "" {
		lines = append(lines, text.Join("The variables are in an older format", text.Hint(enable.Key(), enable.Label)), "")
	}
	return lines
}

func (v *Variables) drawEmpty(width int) []string {
	switch {
	case v.collection != "":
		return []string{"This collection is empty.", "", text.Hint(editCollection.Key(), "choose its members")}
	case v.whyNotWrite() != "":
		return []string{theme.Dim.Render("There are no variables to show.")}
	}
	return slices.Concat(
		[]string{theme.Bold.Render("No variables yet"), ""},
		text.Wrap("A variable is a value that templates share. Change it once, and the next send of each uses it.", min(width, 52), theme.Plain),
		[]string{"", text.Hint(newVariable.Key(), "new variable"), text.Hint(newSecret.Key(), "new secret, stored encrypted")},
	)
}

// drawList draws the rows from the page's row y, with the value that is being edited under its own.
func (v *Variables) drawList(width, height, y int) pane.Frame {
	const indent, mostEditorRows = 4, 12
	var editor pane.Frame
	if v.editing != nil {
		editor = v.editing.View(max(width-indent, 1), min(height-1, mostEditorRows))
	}
	nameWidth := 0
	for _, r := range v.rows {
		nameWidth = min(max(nameWidth, len(r.Name)), width/3)
	}
	drawn, split := 0, 0
	lines := v.list.View(width, height-len(editor.Lines), func(i, width int, selected bool) string {
		if drawn++; selected {
			split = drawn
		}
		return v.drawRow(v.rows[i], nameWidth, width, selected)
	})
	frame := pane.Frame{Lines: slices.Clone(lines[:split])}
	for i, line := range editor.Lines {
		editor.Lines[i] = list.Mark(true) + "  " + line
	}
	if editor.Cursor != nil {
		editor.Cursor.X += indent
	}
	frame.Stack(editor, "", 0)
	frame.Add(lines[split:]...)

	v.zones.Add(0, y, width, height, v.mouse)
	if v.editing != nil {
		v.zones.Add(indent, y+split, width-indent, len(editor.Lines), v.editing.Update)
	}
	return frame
}

// mouse selects a row, and edits one that was already selected.
func (v *Variables) mouse(msg tea.Msg) tea.Cmd {
	if v.editing != nil {
		if pane.Clicked(msg) {
			return v.Leave(stay)
		}
		return nil
	}
	if before := v.list.Selected(); v.list.Mouse(msg, 0) && v.list.Selected() == before {
		return editValue.Call(v.editValue).Unless(v.whyNotEdit).Run(v.host.Notify)
	}
	return nil
}

func (v *Variables) drawRow(r row, nameWidth, width int, selected bool) string {
	style := theme.Plain
	if selected {
		style = theme.Bold
	}
	left := text.Fit(style.Render(v.line(r.Name)), nameWidth) + "  " + text.Fit(theme.Dim.Render(typeName(r.Variable)), typeWidth) + "  "
	if !selected || v.editing == nil || r.Kind != library.KindText {
		left += v.drawValue(r.Variable)
	}
	var users string
	if len(r.users) == 1 {
		users = text.Cut(v.line(r.users[0]), width/4)
	} else if len(r.users) > 1 {
		users = text.Count(len(r.users), "template")
	}
	return text.Spread(left, theme.Dim.Render(users), width)
}

func typeName(v library.Variable) string {
	switch v.Kind {
	case library.KindSecret:
		return "secret"
	case library.KindSecretFile:
		return "file"
	}
	return valueTypes[typeIndex(v.Definition.Type)].name
}

func (v *Variables) drawValue(variable library.Variable) string {
	switch {
	case variable.Unset:
		return theme.Dim.Render(theme.Waiting + " not set")
	case v.snapshot.NeedsReentry(variable):
		return theme.Warn.Render(v.secretState(variable))
	case variable.Kind != library.KindText:
		return theme.Dim.Render(Hidden)
	}
	return text.OneLine(strings.ReplaceAll(v.Show(variable.Value), "\n", " ↵ "))
}

func (k *keeper) secretState(v library.Variable) string {
	if k.snapshot.NeedsReentry(v) {
		return theme.Caution + " needs re-entry"
	}
	return Hidden
}

// drawDetail says, in detailHeight lines, what the selected row has no room for.
func (v *Variables) drawDetail(width int) []string {
	r := v.selected()
	fact := func(name, value string) string {
		if value == "" {
			return ""
		}
		return theme.Dim.Render(name+" ") + v.line(value)
	}
	definition, required := r.Definition, ""
	if definition.Required {
		required = "required"
	}
	var collections []string
	for _, c := range v.snapshot.Collections {
		if slices.Contains(c.VariableIDs, r.ID) {
			collections = append(collections, c.Name)
		}
	}
	users := []string{theme.Dim.Render("No template uses it.")}
	if len(r.users) > 0 {
		users = text.Wrap("Used by "+v.Show(strings.Join(r.users, ", ")), width, theme.Plain)
	}
	lines := slices.DeleteFunc([]string{
		text.Rule(theme.Bold.Render(v.line(definition.Label)), v.detailHints(), width, theme.Dim),
		v.line(definition.Help),
		text.Join(required, fact("one of", strings.Join(definition.Choices, ", ")), fact("matches", definition.Pattern),
			fact("default", literalText(definition.Default)), fact("example", literalText(definition.Example))),
		fact("in", strings.Join(collections, ", ")),
	}, func(line string) bool { return line == "" })
	if room := detailHeight - len(lines); len(users) > room {
		users = append(users[:room-1], strings.Join(users[room-1:], " "))
	}
	return append(lines, users...)
}

func (v *Variables) detailHints() string {
	if v.editing != nil || v.whyNotEdit() != "" {
		return ""
	}
	hint := func(action *keys.Action, words string) string { return text.Hint(action.Key(), words) }
	if v.selected().Unset {
		return text.Join(hint(editDefinition, "definition"), hint(remove, "delete"))
	}
	return text.Join(hint(editDefinition, "definition"), hint(unset, "remove value"), hint(remove, "delete"))
}
