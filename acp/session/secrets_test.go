package session_test

import (
	"os"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/vault"
)

const (
	storedValue = "stored-value-4711"
	typedValue  = "typed-value-0815"
)

// store saves a secret as another process would, without telling the window.
func (w *window) store(name string) library.Variable {
	saved, err := library.Open(w.Paths).SaveVariable(library.VariableEdit{Name: name, Kind: library.KindSecret, Secret: new(vault.NewSecret(storedValue))})
	must(w.t, err)
	return saved
}

// login is a filled template with a stored and a typed secret.
func (w *window) login() (session.Message, library.Variable) {
	lib, token := library.Open(w.Paths), w.store("token")
	saved, err := lib.SaveTemplate(library.Template{Name: "Login", Body: "Use {{token}} and {{code}}.", Fields: []library.Field{
		{Name: "token", Kind: library.KindSecret, Source: library.FromLibrary},
		{Name: "code", Kind: library.KindSecret, Source: library.FromTemplate},
	}})
	must(w.t, err)
	snapshot, err := lib.Load()
	must(w.t, err)
	filled, err := snapshot.Assemble(saved, map[string]string{"code": typedValue})
	must(w.t, err)
	return session.FromTemplate(filled), token
}

func (w *window) history() (texts []string) {
	sent, err := w.History(10)
	must(w.t, err)
	for _, message := range sent {
		texts = append(texts, message.Text)
	}
	return texts
}

func TestATemplatesSecretsReachTheAgentAndNothingOfOurs(t *testing.T) {
	w := newWindow(t)
	message, _ := w.login()
	s, agent := w.idle()
	must(t, s.SendWhenStarted(t.Context(), message))
	equal(t, agent.Prompt().Text(), "Use "+storedValue+" and "+typedValue+".")
	const masked = "Use [secret: token] and [secret: code]."
	equal(t, w.another().history(), []string{masked}) // it was there before the agent had it
	agent.Say("Got " + storedValue + " and " + typedValue + ".")
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	contains(t, drawable(s), masked, "Got [secret] and [secret].")
	must(t, w.Close())
	contains(t, w.onDisk(), "Got [secret]")
	lacks(t, w.onDisk(), storedValue, typedValue)

	snapshot, err := library.Open(w.Paths).Load()
	must(t, err)
	equal(t, snapshot.Templates[0].UsedCount, 1)
}

func TestATemplateWaitsForTheStartAndNothingOutlastsAFailedOne(t *testing.T) {
	w := newWindow(t)
	message, _ := w.login()
	s, agent := w.starting()
	results := make(chan error)
	for range 2 {
		go func() { results <- s.SendWhenStarted(t.Context(), message) }()
	}
	contains(t, (<-results).Error(), "another template is on its way")
	agent.Exit(3)
	contains(t, (<-results).Error(), "exit status 3")
	equal(t, len(s.Status().Queue), 0)
	equal(t, w.history(), nil)
}

func TestASecretThatCannotBeOpenedFailsTheSendBeforeAnythingIsDelivered(t *testing.T) {
	w := newWindow(t)
	message, _ := w.login()
	s, agent := w.idle()
	must(t, os.Remove(w.Paths.Key))
	contains(t, s.SendWhenStarted(t.Context(), message).Error(), "token")
	s.send("next")
	equal(t, agent.Prompt().Text(), "next")
}

func TestAQueuedSecretIsDroppedWithItsProcess(t *testing.T) {
	w := newWindow(t)
	message, _ := w.login()
	s, _ := w.working()
	must(t, s.SendWhenStarted(t.Context(), message))
	s.send("plain")
	s.stop()
	equal(t, len(s.Status().Queue), 1)
	contains(t, drawable(s), "A queued template with a secret was dropped")
}

func TestASecretStoredElsewhereIsMaskedInOldAndNewTextAndAfterItsDeletion(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	agent.Update("tool_call", `"toolCallId":"t","status":"completed","title":"echo `+storedValue+`"`, mock.Output(storedValue))
	agent.Sync()
	token := w.store("token")
	must(t, w.RefreshSecrets())
	must(t, library.Open(w.Paths).DeleteVariable(token))
	must(t, w.RefreshSecrets())
	agent.Say("It was " + storedValue + ".")
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	contains(t, drawable(s), "echo [secret]", "It was [secret].")
	lacks(t, drawable(s), storedValue)
}

func TestTextIsHeldInMemoryUntilAnUnreadableSecretStoreIsMended(t *testing.T) {
	w := newWindow(t)
	w.store("token")
	whole, err := os.ReadFile(w.Paths.Variables)
	must(t, err)
	must(t, os.WriteFile(w.Paths.Variables, whole[:len(whole)/2], 0o600))

	s, agent := w.idle()
	s.send("my " + storedValue)
	agent.Prompt()
	agent.Stderr(storedValue + "\n")
	agent.Say("Yours is " + storedValue + ".")
	agent.EndTurn("end_turn")
	s.until("the text is held", func() bool { return s.Status().Unsaved != nil && s.Status().LastTurn != nil })
	s.stop()
	lacks(t, w.onDisk(), storedValue, "Yours is")

	must(t, os.WriteFile(w.Paths.Variables, whole, 0o600))
	s.until("the text is stored", func() bool { return s.Status().Unsaved == nil })
	must(t, w.Close())
	contains(t, w.onDisk(), "Yours is [secret].", "my [secret]")
	lacks(t, w.onDisk(), storedValue)
}
