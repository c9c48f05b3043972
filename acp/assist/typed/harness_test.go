//go:build harness

package typed_test

import (
	"testing"
	"time"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/assist/typed"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

func TestRealTranscriptsGiveOnlyWhatWasTyped(t *testing.T) {
	const stored, once = "plum-orchard-evening", "quince-meadow-morning"
	for _, id := range rig.Harnesses {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, id, rig.Defaults)
			r.Model.On("hand this on", model.Step{Calls: model.Subagent("Look", "a task for the subagent")}, model.Step{Text: "A reply that nobody typed."})
			h := newHome(t, r.Env...)
			h.StoreSecret("word", stored)
			converse := func(h home, route session.Route, messages ...session.Message) {
				s, err := h.Sessions.Launch(session.Spec{Dir: r.Project, Harness: id, Choices: session.Choices{Route: route}})
				must(t, err)
				for _, message := range messages {
					_, err := s.Exchange(t.Context(), message, func(request transcript.Request) { t.Errorf("it asks: %v", request) })
					must(t, err)
				}
				must(t, s.Detach(t.Context()))
			}
			template, err := h.Sessions.Library().SaveTemplate(library.Template{Name: "Deploy", Body: "deploy the app with {{code}} now", Fields: []library.Field{
				{Name: "code", Kind: library.KindSecret, Source: library.FromTemplate},
			}})
			must(t, err)
			snapshot, err := h.Sessions.Library().Load()
			must(t, err)
			filled, err := snapshot.Assemble(template, map[string]string{"code": once})
			must(t, err)
			converse(h, session.ACPRoute, session.Typed(first), session.FromTemplate(filled), session.Message{Text: "an agent wrote this turn", Author: transcript.ByAgent})

			// To this home, what another runs in the harness's own UI is a stranger's.
			converse(newHome(t, r.Env...), session.TerminalRoute, session.Typed(first), session.Typed("try "+stored+" and "+once),
				session.Typed("connect to postgres://admin:hunter2pass@db/app"), session.Typed("please hand this on"))

			// A new process knows the secret that was typed once only by its mask.
			config := h.Sessions.Config
			config.Redactor = redact.New()
			later := session.NewManager(config)
			defer later.Close()
			all, err := typed.Gather(t.Context(), later, time.Now())
			must(t, err)
			equal(t, counts(all), []string{"1/1 please hand this on", "1/1 try [secret] and [secret]", "2/2 " + first})
			equal(t, all.Withheld, 1)
			equal(t, all.Notes, nil)

			all, err = typed.Gather(t.Context(), later, time.Now().Add(31*24*time.Hour))
			must(t, err)
			equal(t, counts(all), nil)
		})
	}
}
