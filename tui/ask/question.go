package ask

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

var (
	advance = keys.Declare("question.next", "Go to the next field, or send from the last", "enter").Hint("next")
	submit  = keys.Declare("question.send", "Send the answers", "ctrl+s", "ctrl+enter").Hint("send")
	decline = keys.Declare("question.decline", "Decline to answer", "ctrl+x").Hint("decline")
)

type question struct {
	card   *Card
	to     Answers
	form   *form.Form
	values []func() []string
	formY  int
}

func newQuestion(card *Card, to Answers) *question {
	q := &question{card: card, to: to}
	var fields []*form.Field
	for _, field := range card.Request.Form.Fields {
		input, value := inputFor(field)
		fields = append(fields, &form.Field{Label: text.OneLine(field.Title), Required: field.Required, Help: field.Description, Input: input})
		q.values = append(q.values, value)
	}
	q.form = form.New(fields...)
	return q
}

// inputFor returns a fitting input for a field, and the way to read it.
func inputFor(field transcript.Field) (form.Input, func() []string) {
	var options []form.Option
	var preset []int
	for i, choice := range field.Choices {
		options = append(options, form.Option{Label: choice.Name, Note: text.OneLine(choice.Description)})
		if slices.Contains(field.Default, choice.Value) {
			preset = append(preset, i)
		}
	}
	valuesAt := func(indexes ...int) (values []string) {
		for _, i := range indexes {
			if i < len(field.Choices) {
				values = append(values, field.Choices[i].Value)
			}
		}
		return values
	}
	switch {
	case field.Type == transcript.BooleanField:
		toggle := form.NewToggle("Yes", slices.Contains(field.Default, "true"))
		return toggle, func() []string { return []string{strconv.FormatBool(toggle.On())} }
	case options == nil:
		line := form.Text(editor.Options{}, strings.Join(field.Default, ""))
		return line, func() []string { return []string{line.Text()} }
	case field.Type == transcript.ListField:
		checklist := form.NewChecklist(options, preset...)
		return checklist, func() []string { return valuesAt(checklist.Ticked()...) }
	}
	if !field.Required {
		options = append(options, form.Option{Label: "No answer"})
	}
	choice := form.NewChoice(options, append(preset, 0)[0])
	return choice, func() []string { return valuesAt(choice.Selected()) }
}

func (q *question) title() string { return "The agent asks" }

func (q *question) takesText() bool { return true }

func (q *question) Bindings() []keys.Binding {
	enter := advance.Call(q.submit).Hinted("send")
	if at := q.form.Focused(); at < len(q.values)-1 {
		enter = advance.Call(func() { q.form.Focus(at + 1) })
	}
	return append([]keys.Binding{
		enter, submit.Call(q.submit), decline.Call(func() { q.card.finish(q.to.Decline(q.card.Request.ID)) }),
	}, q.form.Bindings()...)
}

func (q *question) submit() {
	filled := transcript.Filled{}
	for i, field := range q.card.Request.Form.Fields {
		filled[field.Name] = q.values[i]()
	}
	q.card.finish(q.to.Submit(q.card.Request.ID, filled))
}

func (q *question) Update(msg tea.Msg) tea.Cmd { return q.form.Update(pane.Shift(msg, 0, q.formY)) }

func (q *question) View(width, height int) pane.Frame {
	message := text.Wrap(q.card.Request.Form.Message, width, theme.Plain)
	frame := pane.Frame{Lines: message[:min(len(message), height/2)]}
	q.formY = len(frame.Lines)
	frame.Stack(q.form.View(width, q.form.Height(width, height-q.formY)), "", 0)
	return frame
}
