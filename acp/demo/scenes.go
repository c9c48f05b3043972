package demo

import (
	"fmt"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"
)

// A scene is one scripted turn. Its keyword is also a slash command.
type scene struct {
	keyword string
	shows   string
	title   string // for the session, if this is its first turn
	play    func(*turn)
}

var scenes = []scene{
	{"fix", "a bug fix: reasoning, a plan, a diff and a test run, with permissions", "Fix checkout total", fixBug},
	{"question", "a form to fill in", "Plan a release", askQuestions},
	{"markdown", "headings, lists, a table and highlighted code", "Tour of the shop", showMarkdown},
	{"long", "a turn that runs until you cancel or steer it", "Watch the orders", watchOrders},
	{"team", "subagents: nested, asking, and working on after the turn", "Audit the shop", leadTeam},
	{"error", "a turn that fails", "A failing turn", fail},
	{"compact", "a notice, and the context being compacted", "Compact the context", compact},
}

// pick returns the scene of the first keyword that is a word of text.
func pick(text string) scene {
	if strings.Contains(text, checkFailed) {
		return scene{title: "Pass the check", play: mendCheck}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, s := range scenes {
			if strings.EqualFold(word, s.keyword) {
				return s
			}
		}
	}
	return scene{title: titleFor(text), play: echo}
}

// titleFor never shortens the text, since a client could not recognise a secret that was cut in two.
func titleFor(text string) string {
	const longest = 48
	if text = strings.TrimSpace(text); text == "" || len(text) > longest || strings.Contains(text, "\n") {
		return "Demo conversation"
	}
	return text
}

func commands() sdk.SessionUpdate {
	var list []sdk.AvailableCommand
	for _, s := range scenes {
		list = append(list, sdk.AvailableCommand{Name: s.keyword, Description: "Play " + s.shows})
	}
	return sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: list}}
}

func echo(t *turn) {
	var b strings.Builder
	b.WriteString("I am a scripted demo agent: there is no model here, and I touch nothing of yours. I received:\n\n")
	b.WriteString(t.prompt.describe())
	b.WriteString("\nPut one of these words in a message to play a scene:\n\n")
	for _, s := range scenes {
		fmt.Fprintf(&b, "- **%s**: %s\n", s.keyword, s.shows)
	}
	b.WriteString("\nOr put a supervisor over me, or start a battle:\n\n- `/nohalt --until 'sh check.sh'`\n- `/battle fix it`\n")
	t.say(b.String())
	for _, block := range t.prompt {
		if block.Image != nil {
			t.update(sdk.UpdateAgentMessage(block))
		}
	}
}
