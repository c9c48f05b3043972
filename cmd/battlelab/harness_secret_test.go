//go:build harness

package main

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessGetsBothSecretsAndWeKeepNeither(t *testing.T) {
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		l.model.On("Log in with", model.Step{Text: "I used " + storedSecret + " and " + typedSecret + " for it."})
		w := l.withLogin().open("--harness", l.harness)
		w.sendTemplate("Login", typedSecret, maskedLogin)
		l.model.WaitFor(t, "Log in with "+storedSecret+" and "+typedSecret+".")
		w.WaitFor("I used [secret] and [secret] for it.", "idle")
		w.quit()

		wantNotIn(t, "all that was drawn", w.Raw(), storedSecret, typedSecret)
		l.wantSecretsNotStored(maskedLogin)
	})
}
