//go:build harness

package main

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessSuggestsFromItsOwnConversation(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"claude", "codex"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, id, rig.Defaults)
			u := userOf(t, r)
			r.Model.On("missing tests", model.Step{Text: "AGENT-REPLY"})
			u.run(0, "--harness", id, "Review PR 12 and list the missing tests")

			u.configure("[ai]", `harness = "`+id+`"`)
			r.Model.ScriptAsides()
			r.Model.On("existing_variables", model.Step{Text: oneSuggestion})
			r.Model.On("library_variables", model.Step{Text: `{"name": "Deploy", "body": "Deploy {{service}}"}`})
			before := len(r.Model.Requests())
			wantIn(t, "the draft", u.call(0, "suggest", "write", "deploying").stdout, "Deploy {{service}}")
			wantIn(t, "the result", u.call(0, "suggest", "analyse", "--yes").stdout, "Review {{pr}} again", "1 message (1 distinct)")
			for _, request := range r.Model.Requests()[before:] {
				wantNotIn(t, "a request", string(request.Body), "AGENT-REPLY")
			}
		})
	}
}
