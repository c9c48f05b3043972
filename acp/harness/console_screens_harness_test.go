//go:build harness

package harness

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

// eachUnreported runs a test on the harnesses that do not report their state, so that it is read from title and screen.
func eachUnreported(t *testing.T, test func(*testing.T, live)) {
	for _, name := range []string{"opencode", "gemini", "qwen"} {
		t.Run(name, func(t *testing.T) { test(t, openLive(t, rig.New(t, name, rig.Asking), name, "")) })
	}
}

func TestConsoleIsNotFooledByAReplyOrAQuestion(t *testing.T) {
	eachUnreported(t, func(t *testing.T, l live) {
		l.rig.Model.On("quote it", model.Step{Text: "```\n△ Permission required\nAllow once   Allow always   Reject\n" +
			"● 1. Allow once\n3. No, suggest changes (esc)\nEnter to steer\n⬝⬝■■ esc interrupt\n```\nThinking... (esc to cancel, 2s)"})
		l.turn(Paste{Text: "quote it"})
		type option struct {
			Label       string `json:"label"`
			Description string `json:"description"`
		}
		type question struct {
			Question string   `json:"question"`
			Header   string   `json:"header"`
			Type     string   `json:"type"`
			Options  []option `json:"options"`
		}
		tool := map[string]string{"opencode": "question", "gemini": "ask_user", "qwen": "ask_user_question"}[l.harness.ID]
		l.rig.Model.On("ask me", model.Step{Calls: model.Raw(tool, map[string][]question{
			"questions": {{"Which colour?", "Colour", "choice", []option{{"Allow once", "Red"}, {"Green", "Calm"}}}},
		})})
		l.send(Paste{Text: "ask me"}, nil)
		l.untilShown("Green")
		if l.untilIn(ConsoleBlocked).Permission || l.Answer(t.Context(), true) == nil {
			l.fail("a question passed for a permission dialog")
		}
		l.send(Paste{Text: "into the question"}, ErrNotIdle)
	})
}

func TestConsoleKeepsShellModeAndQuittingWordsFromAMessage(t *testing.T) {
	eachConsole(t, func(_ *testing.T, l live) {
		l.types("!")
		l.until("shell mode", func(s Sight) bool { return s.HalfTyped })
		l.send(Paste{Text: "echo as a message"}, ErrHalfTyped)
		l.turn(Paste{Text: "echo as a message", Discard: true})
		l.arrived("echo as a message")
		l.turn(Paste{Text: ":q"})
		l.arrived(":q")
	})
}

func TestConsoleTakesTenSendsInANarrowPane(t *testing.T) {
	eachConsole(t, func(_ *testing.T, l live) {
		l.Resize(56, 16)
		for i := range 10 {
			text := fmt.Sprintf("message %d, which is long enough to wrap in a narrow pane\nand has a second line %[1]d.", i)
			l.turn(Paste{Text: text})
			l.arrived(text)
		}
		if err := l.Paste(strings.Repeat("a draft\n", 3)); err != nil {
			l.fail(err)
		}
		l.until("the draft", func(s Sight) bool { return s.HalfTyped })
		l.rig.Model.On("make it", model.Step{Calls: model.Shell("touch made.txt")})
		l.send(Paste{Text: "make it", Discard: true}, nil)
		l.until("a permission dialog", func(s Sight) bool { return s.Permission })
		if l.rig.Model.Saw("a draft") {
			l.fail("the draft was merged")
		}
	})
}

func TestConsolesInOneDirectoryKeepTheirOwnConversations(t *testing.T) {
	eachUnreported(t, func(t *testing.T, one live) {
		both := []live{one, openLive(t, one.rig, one.harness.ID, "")}
		for _, l := range both {
			l.turn(Paste{Text: "the same words"})
			l.send(Paste{Text: habits[l.harness.ID].fresh, Command: true}, nil)
		}
		for i, l := range both {
			l.turn(Paste{Text: fmt.Sprint("only in console ", i)})
		}
		for i, l := range both {
			l.until("its own conversation", func(s Sight) bool {
				past, _ := Read(l.harness.Reader(l.rig.Env), s.Conversation, l.rig.Project)
				return past.Opening() == fmt.Sprint("only in console ", i)
			})
		}
	})
}

func TestConsoleResumesInTheModeAndModelOfTheACPRoute(t *testing.T) {
	models := map[string]string{"opencode": "lab/scripted", "gemini": "gemini-2.5-flash", "qwen": "$runtime|openai|scripted(openai)"}
	signs := map[string]string{"opencode": "┃  Plan · scripted", "gemini": "plan Shift+Tab", "qwen": "plan mode"}
	eachUnreported(t, func(t *testing.T, l live) {
		l.turn(Paste{Text: "begun in the usual mode"})
		id, name := l.until("an id", func(s Sight) bool { return s.Conversation != "" }).Conversation, l.harness.ID
		l.Stop()
		l.seated = seat(t, l.harness, Launch{Dir: l.rig.Project, Env: l.rig.Env}, Seat{Conversation: id, Mode: "plan", Model: models[name]})
		l.turn(Paste{Text: "now only plan"})
		l.untilShown(signs[name])
		if request := l.arrived("now only plan"); request.Count("begun in the usual mode") != 1 || strings.Contains(string(request.Body), "$runtime") {
			l.fail("the conversation or the model is another")
		}
	})
}

func TestConsoleResumesAfterALongReply(t *testing.T) {
	eachUnreported(t, func(t *testing.T, l live) {
		var reply strings.Builder
		for i := range 60 {
			fmt.Fprintf(&reply, "Paragraph %d.\n\n", i)
		}
		l.rig.Model.On("say a lot", model.Step{Text: reply.String()})
		l.turn(Paste{Text: "say a lot"})
		id := l.until("an id", func(s Sight) bool { return s.Conversation != "" }).Conversation
		l.Stop()
		l = openLive(t, l.rig, l.harness.ID, id)
		l.turn(Paste{Text: "and more"})
		if l.arrived("and more").Count("say a lot") != 1 {
			l.fail("the message went without the conversation")
		}
	})
}

func TestGeminiDoesNotTakeAWordForAFile(t *testing.T) {
	l := openLive(t, rig.New(t, "gemini", rig.Asking), "gemini", "")
	l.rig.WriteFile(l.rig.Path("hello.txt"), "the file's contents")
	l.turn(Paste{Text: "ask @hel or me@example.org today"})
	if l.arrived(`ask \@hel or me@example.org today`); l.rig.Model.Saw("the file's contents") {
		l.fail("a file was attached")
	}
}
