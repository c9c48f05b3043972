//go:build harness

package main

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessAnswersAQuestionAboutItsSession(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"claude", "codex"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, id, rig.Defaults)
			u := userOf(t, r)
			r.Model.On(pasted, model.Step{Text: "The total was rounded twice."})
			u.run(0, "--harness", id, "Mend the checkout with "+pasted)
			u.pipe(pasted, 0, "var", "set", "token", "--secret")
			session, before := u.listSessions()[0].ID, len(r.Model.Requests())

			u.configure("[ai]", fmt.Sprintf("harness = %q", id))
			r.Model.ScriptAsides()
			r.Model.On("why the rounding", model.Step{Text: fmt.Sprintf(`{"answer": "It ran twice.", "sessions": [{"id": %q}]}`, session)})
			shown := u.call(0, "logbook", "ask", "why the rounding?").stdout
			want(t, shown, strings.HasPrefix(shown, "It ran twice.") && strings.Contains(shown, session), true)
			var sent strings.Builder
			for _, request := range r.Model.Requests()[before:] {
				sent.Write(request.Body)
			}
			for text, there := range map[string]bool{"rounded twice": true, "checkout with [secret]": true, pasted: false} {
				want(t, text+" was sent", strings.Contains(sent.String(), text), there)
			}
			want(t, "sessions", len(u.listSessions()), 1)
		})
	}
}
