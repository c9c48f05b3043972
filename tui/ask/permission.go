package ask

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/diff"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

var (
	previous   = keys.Declare("request.previous", "Select the answer above", "up", "left")
	next       = keys.Declare("request.next", "Select the answer below", "down", "right")
	choose     = keys.Declare("request.choose", "Give the selected answer", "enter").Hint("answer")
	scrollUp   = keys.Declare("request.scroll_up", "Scroll the request up", "pgup")
	scrollDown = keys.Declare("request.scroll_down", "Scroll the request down", "pgdown")
	noReason   = keys.Declare("request.back", "Go back from the reason to the answers", "esc").Hint("back")
)

// option is one of the agent's answers, perhaps to be given with a reason.
type option struct {
	transcript.Answer
	withReason bool
}

type permission struct {
	card    *Card
	dir     string
	to      Answers
	options []option
	// selected is -1 where every answer would last, since none of those is ever chosen for the user.
	selected int
	reason   *editor.Editor

	patches      []diff.Patch
	details      pager.Pager
	firstOptionY int
	// optionAt has the option on each line from firstOptionY on.
	optionAt []int
}

func newPermission(card *Card, dir string, to Answers) *permission {
	p := &permission{card: card, dir: dir, to: to}
	for _, change := range card.Request.Call.Diffs {
		p.patches = append(p.patches, diff.Compare(change))
	}
	for _, answer := range card.Request.Answers {
		p.options = append(p.options, option{Answer: answer})
	}
	if reject, offered := card.Request.Offer(transcript.RejectOnce); offered {
		reject.Name = "Reject, and say why…"
		p.options = append(p.options, option{reject, true})
	}
	for _, kind := range []transcript.AnswerKind{transcript.AllowOnce, transcript.RejectOnce} {
		if p.selected = slices.IndexFunc(p.options, func(o option) bool { return o.Kind == kind }); p.selected >= 0 {
			break
		}
	}
	return p
}

func (p *permission) title() string {
	switch call := p.card.Request.Call; {
	case call.Command != "":
		return "Run this command?"
	case len(call.Diffs) > 0:
		return "Make this change?"
	}
	return "Allow this?"
}

func (p *permission) takesText() bool { return p.reason != nil }

func (p *permission) Bindings() []keys.Binding {
	if p.reason != nil {
		return []keys.Binding{choose.Call(p.answer).Hinted("reject and send"), noReason.Call(func() { p.reason = nil })}
	}
	return []keys.Binding{
		choose.Call(p.answer).Unless(keys.When(p.selected < 0, "Select an answer first")),
		previous.Call(func() { p.selected = max(p.selected-1, 0) }),
		next.Call(func() { p.selected = min(p.selected+1, len(p.options)-1) }).Hinted("select"),
		scrollUp.Call(p.details.Up), scrollDown.Call(p.details.Down),
	}
}

func (p *permission) answer() {
	chosen, reason := p.options[p.selected], ""
	if p.reason != nil {
		reason = p.reason.Text()
	} else if chosen.withReason {
		p.reason = editor.New(editor.Options{Placeholder: "What should it do instead?"})
		return
	}
	p.card.finish(p.to.Choose(p.card.Request.ID, chosen.Answer, reason))
}

func (p *permission) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		p.details.Wheel(wheel)
		return nil
	}
	if p.reason != nil {
		return p.reason.Update(pane.Shift(msg, 2, p.firstOptionY))
	}
	if click, ok := msg.(tea.MouseClickMsg); ok && click.Y >= p.firstOptionY && click.Y-p.firstOptionY < len(p.optionAt) {
		p.selected = p.optionAt[click.Y-p.firstOptionY]
		if p.card.Focused { // the first click may have been meant for what was there before
			p.answer()
		}
	}
	return nil
}

func (p *permission) View(width, height int) pane.Frame {
	var below pane.Frame
	p.optionAt = p.optionAt[:0]
	if p.reason != nil {
		below.Stack(p.reason.View(width-2, p.reason.Height(width-2, 4)), theme.Accent.Render(theme.Prompt)+" ", 2)
	} else {
		for i, o := range p.options {
			// Wrapped, since the end of an answer's name says how far it reaches.
			for _, line := range text.Wrap(text.OneLine(o.Name), width-2, theme.Plain) {
				below.Add(list.Mark(i == p.selected && p.card.Focused) + line)
				p.optionAt = append(p.optionAt, i)
			}
		}
	}

	frame := p.details.ViewParts(width, height-len(below.Lines), scrollDown.Key(), func() []pager.Part { return p.describe(width) })
	p.firstOptionY = len(frame.Lines)
	frame.Stack(below, "", 0)
	return frame
}

// describe draws all that is known of what would be done.
func (p *permission) describe(width int) []pager.Part {
	call := p.card.Request.Call
	var lines pager.Lines
	if call.Command != "" {
		lines = text.Break("$ "+call.Command, width, theme.Bold)
	}
	if len(call.Diffs) > 0 {
		parts := []pager.Part{lines}
		for i, change := range call.Diffs {
			name := text.Break(strings.TrimPrefix(change.Path, p.dir+"/"), width, theme.Bold)
			parts = append(parts, pager.Lines(name), p.patches[i].Fit(width))
		}
		return parts
	}
	if lines == nil {
		lines = text.Wrap(cmp.Or(call.Title, "The agent did not say what it wants to do."), width, theme.Bold)
	}
	// A plan to approve comes both as the call's content and as its input.
	output := strings.TrimSpace(*call.Output)
	if output != "" {
		lines = append(lines, text.Wrap(output, width, theme.Plain)...)
	}
	if _, value, _ := strings.Cut(call.Input, ": "); call.Input != "" && strings.TrimSpace(value) != output {
		lines = append(lines, text.Break(call.Input, width, theme.Dim)...)
	}
	return []pager.Part{lines}
}
