//go:build harness

package rig_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A lab is one live session of a real harness.
type lab struct {
	*rig.Rig
	*client
	name string
}

// play runs one turn in which the model makes each of calls as a step.
func (l lab) play(t *testing.T, calls ...model.Calls) turn {
	t.Helper()
	var steps []model.Step
	for _, c := range calls {
		steps = append(steps, model.Step{Calls: c})
	}
	l.Model.On(t.Name(), append(steps, model.Step{Text: "That is all."})...)
	played := l.prompt("Please do " + t.Name())
	check(t, played.err)
	wantIn(t, "the reply", played.text, "That is all.")
	return played
}

func (l lab) toolResults(t *testing.T) string {
	return strings.Join(l.Model.WaitFor(t, t.Name()).ToolResults(), "\n")
}

func (l lab) wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(l.Path(name)); err != nil || string(got) != want {
		t.Errorf("%s = %q, %v; want %q\nthe tools said: %s", name, got, err, want, l.toolResults(t))
	}
}

func eachHarness(t *testing.T, permissions rig.Permissions, test func(*testing.T, lab)) {
	for _, name := range rig.Harnesses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, name, permissions)
			test(t, lab{r, connect(t, r, name), name})
		})
	}
}

// The scenarios share a session, as starting one is what takes the time.
func TestScripts(t *testing.T) {
	scenarios := []struct {
		name string
		run  func(*testing.T, lab)
	}{
		{"words", words}, {"shell", shell}, {"files", files}, {"plan", plan}, {"subagent", subagent},
		{"picture", picture}, {"cancel", cancel}, {"question", question}, {"failure", failure},
	}
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		for _, s := range scenarios {
			t.Run(s.name, func(t *testing.T) { s.run(t, l) })
		}
	})
}

func words(t *testing.T, l lab) {
	l.Model.On("greet me", model.Step{Think: "A greeting will do.", Text: "Hello from the script."})
	got := l.prompt("Please greet me")
	check(t, got.err)
	wantIn(t, "the reasoning", got.thought, "A greeting will do.")
	wantIn(t, "the reply", got.text, "Hello from the script.")
	if n := l.Model.WaitFor(t, "greet me").Count("Please greet me"); n != 1 {
		t.Errorf("the model saw the prompt %d times", n)
	}
}

func shell(t *testing.T, l lab) {
	if got := l.play(t, model.Shell("touch made.txt")); got.permissions != 1 {
		t.Errorf("asked for permission %d times, want once", got.permissions)
	}
	l.wantFile(t, "made.txt", "")
}

func files(t *testing.T, l lab) {
	notes := l.Path("notes.txt")
	l.WriteFile(notes, "one\ntwo\nthirty-three\n")
	l.play(t, model.Read(notes), slices.Concat(model.Edit(notes, "two", "TWO"), model.Write(l.Path("new.txt"), "a\nb\n")))
	wantIn(t, "what the tools returned", l.toolResults(t), "thirty-three")
	l.wantFile(t, "notes.txt", "one\nTWO\nthirty-three\n")
	l.wantFile(t, "new.txt", "a\nb\n")
}

func plan(t *testing.T, l lab) {
	got := l.play(t, model.Plan(model.Task{Text: "Find it", Status: model.InProgress}, model.Task{Text: "Fix it", Status: model.Pending}))
	switch l.name {
	case "gemini", "opencode": // these send no plan update
		wantIn(t, "what the tools returned", l.toolResults(t), "Fix it")
	default:
		wantIn(t, "the wire", got.wire, `"sessionUpdate":"plan"`)
	}
	if l.name != "gemini" {
		wantIn(t, "the wire", got.wire, "Fix it")
	}
}

func subagent(t *testing.T, l lab) {
	l.WriteFile(l.Path("clue.txt"), "the butler\n")
	l.Model.On("find the clue", model.Step{Calls: model.Read(l.Path("clue.txt"))}, model.Step{Text: "Case closed."})
	l.play(t, model.Subagent("Look around", "Go and find the clue"))
	wantIn(t, "what the child read", strings.Join(l.Model.WaitFor(t, "find the clue").ToolResults(), "\n"), "the butler")
	wantIn(t, "the parent's request", string(l.Model.WaitFor(t, t.Name()).Body), "Case closed.")
}

func picture(t *testing.T, l lab) {
	var file bytes.Buffer
	check(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 32, 32))))
	if l.Model.WaitFor(t, "greet me").HasImage() {
		t.Fatal("the model saw an image before one was sent")
	}
	check(t, l.prompt("What is this?", sdk.ImageBlock(base64.StdEncoding.EncodeToString(file.Bytes()), "image/png")).err)
	if !l.Model.WaitFor(t, "What is this?").HasImage() {
		t.Error("the image did not reach the model")
	}
}

func cancel(t *testing.T, l lab) {
	hold := model.NewHold("three")
	l.Model.On("count slowly", model.Step{Text: "one two ", Hold: hold})
	ended := make(chan turn, 1)
	go func() { ended <- l.prompt("Please count slowly") }()
	hold.WaitReached(t)
	check(t, l.conn.SendNotification(l.ctx, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: l.session}))
	if got := <-ended; got.stop != sdk.StopReasonCancelled {
		t.Errorf("the turn ended with %q, %v", got.stop, got.err)
	}
	hold.WaitHungUp(t)
}

func question(t *testing.T, l lab) {
	ask := model.Question("Which colour?", "Red", "Blue")
	if !l.Model.Supports(ask) {
		return
	}
	if l.name == "codex" {
		request[struct{}](l.client, sdk.AgentMethodSessionSetConfigOption,
			sdk.SetSessionConfigOptionValueId{SessionId: l.session, ConfigId: "collaboration_mode", Value: "plan"})
	}
	got := l.play(t, ask)
	wantIn(t, "the wire", got.wire, "Pick Blue")
	if got.permissions == 0 { // Qwen asks through a permission request
		wantIn(t, "the wire", got.wire, "requestedSchema")
	}
}

func failure(t *testing.T, l lab) {
	l.Model.On("break down", model.Fail(http.StatusBadRequest, "scripted failure"))
	got := l.prompt("Please break down")
	wantIn(t, "the reply and the error", fmt.Sprint(got.text, got.err), "scripted failure")
}

// A test that the product runs nothing unasked proves something only if the
// harness, left alone, would have run it.
func TestDefaultPermissions(t *testing.T) {
	eachHarness(t, rig.Defaults, func(t *testing.T, l lab) {
		asked := l.play(t, model.SandboxedShell("touch made.txt"), model.Shell("touch escalated.txt")).permissions > 0
		if want := l.name == "gemini"; asked != want {
			t.Errorf("asked = %v, want %v", asked, want)
		}
		l.wantFile(t, "made.txt", "")
		l.wantFile(t, "escalated.txt", "")
	})
}

// Each OpenCode listens on a port, and all of them prefer the same one.
func TestTwoOpenCodesAtOnce(t *testing.T) {
	var labs []lab
	for range 2 {
		r := rig.New(t, "opencode", rig.Asking)
		labs = append(labs, lab{r, connect(t, r, "opencode"), "opencode"})
	}
	for _, l := range labs {
		shell(t, l)
	}
}
