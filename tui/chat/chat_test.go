package chat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
	"battlelab/tui/chat"
	"battlelab/tui/keys"
	"battlelab/tui/pane/panetest"
)

type entry = transcript.Entry

type scene struct {
	*panetest.Driver
	*chat.Chat
	t    testing.TB
	next int
}

func show(t testing.TB, entries ...entry) *scene {
	s := &scene{Driver: panetest.New(t), t: t}
	s.Chat = chat.New(s.Driver, "/src/shop")
	s.Pane = s.Chat
	s.add(entries...)
	return s
}

func focused(t testing.TB, entries ...entry) *scene {
	s := show(t, entries...)
	s.SetFocused(true)
	return s
}

func (s *scene) add(entries ...entry) {
	for i := range entries {
		entries[i].Seq = s.next
		s.next++
	}
	s.Apply(entries)
}

func (s *scene) change(seq int, e entry) {
	e.Seq = seq
	s.Apply([]entry{e})
}

func (s *scene) is(want ...string) {
	s.t.Helper()
	lines := strings.Split(s.Screen(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	if d := cmp.Diff(want, lines); d != "" {
		s.t.Fatal(d)
	}
}

func (s *scene) copied(want string) {
	s.t.Helper()
	if s.Copied != want {
		s.t.Fatalf("copied %q, want %q", s.Copied, want)
	}
}

func (s *scene) click(x, y int) {
	s.Send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
	s.Send(tea.MouseReleaseMsg{X: x, Y: y, Button: tea.MouseLeft})
}

func user(text string) entry  { return entry{Kind: transcript.KindUser, Text: text} }
func agent(text string) entry { return entry{Kind: transcript.KindAgent, Text: text} }

func streaming(text string) entry { return entry{Kind: transcript.KindAgent, Text: text, Open: true} }

func tool(status transcript.Status, command, output string) entry {
	return entry{Kind: transcript.KindTool, Text: output, Tool: &transcript.Tool{Title: "Run it", Command: command, Status: status}}
}

func ended(reason transcript.StopReason, cause string) entry {
	return entry{Kind: transcript.KindTurnEnd, Text: cause, End: &transcript.TurnEnd{Reason: reason, Took: 72 * time.Second}}
}

func numbered(format string, n int) string {
	var lines []byte
	for i := range n {
		lines = fmt.Appendf(lines, format, i+1)
	}
	return string(lines)
}

func everyKind() []entry {
	return []entry{
		{Kind: transcript.KindUser, Text: "Fix\tthe total", Author: transcript.ByTemplate, Images: []transcript.Image{{Name: "cart", Path: "/tmp/c.png"}}},
		{Kind: transcript.KindThought, Text: "**Looking**\n\nat the cart"},
		agent("The rounding happens **twice**."),
		{Kind: transcript.KindTool, Tool: &transcript.Tool{
			Title: "Edit\n/src/shop/total.go", Status: transcript.Completed, Input: "mode: replace",
			Diffs: []transcript.Diff{{Path: "/src/shop/total.go", Old: "a\nround(b)\n", New: "a\nb\nc\n"}},
		}},
		{Kind: transcript.KindTool, Text: "FAIL\n", Tool: &transcript.Tool{Command: "go test /src/shop/x", Status: transcript.Failed, ExitCode: new(1)}},
		{Kind: transcript.KindPlan, Steps: []transcript.Step{
			{Text: "Find it", Status: transcript.Completed}, {Text: "Fix it", Status: transcript.InProgress}, {Text: "Test it"},
		}},
		{Kind: transcript.KindNotice, Level: transcript.Warning, Text: "Near the limit"},
		{Kind: transcript.KindCompaction, Text: "A *summary*"},
		{Kind: transcript.KindTurnEnd, End: &transcript.TurnEnd{Reason: transcript.StopDone, Took: 4 * time.Second, Tokens: 12_000}},
	}
}

func TestEveryKindOfEntry(t *testing.T) {
	s := show(t, everyKind()...)
	s.Height = 40
	s.is(
		"› Fix    the total",
		"  Image: cart  /tmp/c.png",
		"  from a template",
		"",
		"  ▸ Thought · Looking at the cart",
		"",
		"  The rounding happens twice.",
		"  ✓ Edit total.go  +2 −1",
		"  ✗ go test /src/shop/x  exit 1",
		"",
		"  Plan  1 of 3 done",
		"  ✓ Find it",
		"  ● Fix it",
		"  ○ Test it",
		"",
		"  ▲ Near the limit",
		"",
		"  ▸ Conversation compacted",
		"",
		"  Done · 4s · 12k tokens",
	)
	s.Press("ctrl+o")
	s.Sees("▾ Thought", "mode: replace", "    total.go\n", "- round(b)", "+ c", "$ go test /src/shop/x", "FAIL", "A summary")
	s.Press("ctrl+o")
	s.Lacks("FAIL", "summary")
}

func TestTurnsThatDidNotFinishSaySo(t *testing.T) {
	for reason, want := range map[transcript.StopReason]string{
		transcript.StopCancelled: "■ Cancelled · 1m 12s",
		transcript.StopError:     "✗ The turn failed",
		"max_tokens":             "▲ Stopped at the token limit",
		"solar_flare":            "▲ Stopped: solar_flare",
	} {
		s := show(t, ended(reason, "the cause"))
		s.Sees(want, "the cause")
		s.Lacks("Done")
	}
}

func TestWorkInProgressShowsItsLatest(t *testing.T) {
	output := numbered("line %d\n", 500)
	s := show(t, entry{Kind: transcript.KindThought, Open: true, Text: numbered("w%d ", 500)}, tool(transcript.InProgress, "make", output))
	s.Width = 30
	s.is("  ▸ Thinking · …498 w499 w500", "  ● Run it", "    line 497", "    line 498", "    line 499", "    line 500")
	s.change(1, tool(transcript.Completed, "make", output))
	s.Lacks("line")
}

func TestALongUserMessageIsFolded(t *testing.T) {
	s := focused(t, user(numbered("row %d\n", 20)))
	s.Sees("row 8", "▸ 12 more lines")
	s.Press("enter")
	s.Sees("row 20")
	s.Lacks("more lines")
}

func TestRewrittenTextIsDrawnAfresh(t *testing.T) {
	s := show(t, streaming("```\nold\n"))
	s.Sees("old")
	rewritten := streaming("**new** words\n")
	rewritten.Rewrites = 1
	s.change(0, rewritten)
	s.is("  new words")
}

func TestItFollowsUntilScrolledUp(t *testing.T) {
	s := show(t, streaming(numbered("line %d\n", 100)))
	s.Sees("line 100")
	s.Press("pgup")
	s.Sees("more below", `ctrl+\ G`)
	held := s.Screen()
	s.change(0, streaming(numbered("line %d\n", 110)))
	if s.Screen() != held {
		t.Fatalf("the view moved:\n%s", s.Screen())
	}
	s.Press("pgdown", "pgdown")
	s.change(0, streaming(numbered("line %d\n", 900)))
	s.Sees("line 900")
	s.Lacks("more below")

	s.Send(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
	s.Lacks("line 900")
	s.click(70, s.Height-1)
	s.Sees("line 900")
	s.Press("g")
	s.Sees("line 1\n")
	s.Press("end")
	s.Sees("line 900")
}

func TestScrollingWithNothingAboveKeepsFollowing(t *testing.T) {
	s := show(t, streaming("line 1\n"))
	s.Press("pgup")
	s.change(0, streaming(numbered("line %d\n", 100)))
	s.Sees("line 100")
}

func TestTheSelectionWalksThroughTallEntries(t *testing.T) {
	s := focused(t, user("first"), agent(numbered("line %d.\n", 60)), agent(""), tool(transcript.Completed, "ls", "a.go"), ended(transcript.StopDone, ""))
	s.Sees("▌ ✓ Run it")
	s.Press("space")
	s.Sees("▌   $ ls", "a.go")
	var seen string
	for !strings.Contains(s.Screen(), "▌ first") && len(seen) < 1e5 {
		s.Press("k")
		seen += s.Screen()
	}
	s.Sees("▌ first")
	for line := range strings.Lines(numbered("▌ line %d.\n", 60)) {
		if !strings.Contains(seen, line) {
			t.Fatalf("%q was never on screen", line)
		}
	}
	for range 12 {
		s.Press("j")
	}
	s.add(agent("news"))
	s.Sees("▌ news")
}

func TestOpeningShowsAnOutputFromItsStart(t *testing.T) {
	s := focused(t, agent(numbered("word %d\n", 50)), tool(transcript.Completed, "make", numbered("line %d\n", 5000)))
	s.click(5, s.Height-1)
	s.Sees("Run it", "line 1\n", "more below")
	s.click(5, 5)
	s.Press("pgdown", "pgdown")
	s.Sees("line 50\n")
	s.Press("enter")
	s.Sees("word 50", "▌ ✓ Run it")
	s.Lacks("more below")
}

func TestCopying(t *testing.T) {
	const reply = "Try:\n```go\n\ta()\n```\nor\n```sh\nb\n```"
	s := focused(t, agent("```\nonly\n```"), agent(reply), tool(transcript.Completed, "ls", "a.go\n"))
	s.Press("y")
	s.copied("Run it\nls\na.go")
	binding, _ := keys.Find(s.Glance(), keys.InMenu(panetest.Key("y")))
	s.Run(binding.Run(s.Notify))
	s.copied(reply)
	s.Press("up", "c")
	s.Sees("go · 1 line  a()", "sh · 1 line  b")
	s.Press("enter")
	s.copied("\ta()")
	s.Press("up", "c")
	s.copied("only")
	s.Press("y")
	s.copied("```\nonly\n```")
}

func TestDraggingCopiesOnRelease(t *testing.T) {
	for _, test := range []struct {
		from, to tea.Mouse
		want     string
	}{
		{tea.Mouse{X: 6, Y: 0}, tea.Mouse{X: 9, Y: 0}, "日本"},
		{tea.Mouse{X: 70, Y: 4}, tea.Mouse{X: 0, Y: 2}, "if a {\n    b\n}"},
		{tea.Mouse{X: 4, Y: 3}, tea.Mouse{X: 0, Y: 99}, "    b\n}"},
	} {
		s := show(t, agent("one **日本** two\n```\nif a {\n\tb\n}\n```"))
		before := s.Screen()
		test.from.Button, test.to.Button = tea.MouseLeft, tea.MouseLeft
		s.Send(tea.MouseClickMsg(test.from))
		s.Send(tea.MouseMotionMsg(test.to))
		if s.copied(""); s.Screen() != before {
			t.Errorf("selecting changed the text:\n%s", s.Screen())
		}
		s.Send(tea.MouseReleaseMsg(test.to))
		s.copied(test.want)
	}
}

func TestItLeavesTheWorkbenchsKeysAlone(t *testing.T) {
	s := focused(t, agent("a"))
	for _, name := range []string{"esc", "tab", "ctrl+c", "ctrl+t", "ctrl+p"} {
		if binding, ok := keys.Find(s.Bindings(), panetest.Key(name)); ok {
			t.Errorf("%s is bound to %s", name, binding.ID)
		}
	}
}
