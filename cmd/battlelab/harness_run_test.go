//go:build harness

package main

import (
	"image"
	"image/png"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessActsOnlyWithAllow(t *testing.T) {
	eachHarness(t, rig.Defaults, func(t *testing.T, l lab) {
		// Each makes a file. Several harnesses end the turn at a rejection, so each needs a run of its own.
		acts := map[string]model.Calls{
			"shell.txt":   model.Shell("touch shell.txt"),
			"written.txt": model.Write(filepath.Join(l.project, "written.txt"), "text\n"),
		}
		refused := func(file string, args ...string) ran {
			result := l.run(0, args...)
			want(t, file+" exists without --allow", l.hasFile(file), false)
			wantIn(t, "what was rejected", strings.Join(result.Rejected, "\n"), file)
			return result
		}

		var all []model.Step
		var last ran
		var lastMessage string
		for file, calls := range acts {
			all, lastMessage = append(all, model.Step{Calls: calls}), "Please make "+file
			l.model.On(lastMessage, model.Step{Calls: calls})
			last = refused(file, "--harness", l.harness, lastMessage)
		}

		l.model.On("Try once more", model.Step{Calls: acts["shell.txt"]})
		resumed := refused("shell.txt", "--resume", last.Session[:8], "Try once more")
		want(t, "the resumed session", resumed.Session, last.Session)
		want(t, "the times that the model saw the earlier turn", l.model.WaitFor(t, "Try once more").Count(lastMessage), 1)

		l.model.On("Make them all", append(all, model.Step{Text: "All are made."})...)
		allowed := l.run(0, "--harness", l.harness, "--allow", "Make them all")
		want(t, "the reply", allowed.Reply, "All are made.")
		want(t, "the stop reason", allowed.StopReason, "end_turn")
		for file := range acts {
			want(t, file+" exists with --allow", l.hasFile(file), true)
		}
		l.wantNoProcess()
	})
}

// Codex asks nothing about a command that stays in its sandbox, so only the mode keeps that from writing.
func TestHarnessCodexWritesNothingInItsSandbox(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "codex", rig.Defaults)
	u := userOf(t, r)
	r.Model.On("Make it", model.Step{Calls: model.SandboxedShell("touch made.txt")}, model.Step{Text: "I tried."})

	first := u.run(0, "--harness", "codex", "Make it")
	want(t, "the reply", first.Reply, "I tried.")
	// Codex comes back from a resume in its default mode.
	want(t, "the reply after a resume", u.run(0, "--resume", first.Session, "Make it").Reply, "I tried.")
	want(t, "the file exists", u.hasFile("made.txt"), false)

	u.run(0, "--harness", "codex", "--mode", "agent", "Make it")
	want(t, "the file exists in Codex's default mode", u.hasFile("made.txt"), true)
}

func TestHarnessTakesDataAsText(t *testing.T) {
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		const reply = "That is only text."
		command := facts[l.harness].command
		for _, source := range []string{"field", "pipe", "keyboard"} {
			l.model.On(command+" from a "+source, model.Step{Text: reply})
		}

		l.saveTemplate("Relay", "{{text}}", "text")
		filled := l.run(0, "--harness", l.harness, "--template", "Relay", "--set", "text="+command+" from a field")
		want(t, "the reply to a field's value", filled.Reply, reply)

		piped := l.pipe(command+" from a pipe", 0, "run", "--resume", filled.Session, "-")
		want(t, "the reply to piped text", piped.stdout, reply+"\n")
		want(t, "the times that the model got the piped text", l.model.WaitFor(t, "from a pipe").Count(command+" from a pipe"), 1)

		// Without this, the above would pass for a command that the harness does not have.
		l.run(0, "--resume", filled.Session, command+" from a keyboard")
		want(t, "the model got a typed command as text", l.model.Saw(command+" from a keyboard"), false)
	})
}

func TestHarnessGetsAnImageAndReportsAModelError(t *testing.T) {
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		var picture strings.Builder
		must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 32))))
		l.write(filepath.Join(l.project, "shot.png"), picture.String())
		l.model.On("What is this?", model.Fail(http.StatusBadRequest, "scripted failure"))

		result := l.run(1, "--harness", l.harness, "--image", "shot.png", "What is this?")
		// Qwen tries a failed request again without its image.
		want(t, "the model got the image", slices.ContainsFunc(l.model.Requests(), model.Request.HasImage), true)
		want(t, "the stop reason", result.StopReason, "error")
		wantIn(t, "the reply and the error", result.Reply+result.Error, "scripted failure")
	})
}
