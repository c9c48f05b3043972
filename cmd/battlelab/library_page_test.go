package main

import (
	"os"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

const typedSecret = "typed-once-4711"

// withLogin adds a template with the stored secret and one that is typed.
func (u *user) withLogin() *user {
	u.withSecret().write(u.paths.Templates, `{"version": 3, "templates": [{
		"id": "login", "name": "Login", "body": "Log in with {{deploy_token}} and {{code}}.\nThen say so.", "created_at": 1, "updated_at": 1,
		"fields": [{"name": "deploy_token", "source": "library", "kind": "secret"}, {"name": "code", "kind": "secret"}]}]}`)
	return u
}

const maskedLogin = "Log in with [secret: deploy_token] and [secret: code]."

func TestARestoredMaskAsksBeforeItIsSent(t *testing.T) {
	w, agent := newUser(t).withLogin().openMock()
	w.sendTemplate("Login", typedSecret, maskedLogin)
	wantIn(t, "the prompt", agent.Prompt().Text(), storedSecret, typedSecret)
	agent.EndTurn("end_turn")
	w.WaitGone("What will be sent")
	w.menu("h")
	w.WaitFor("Sent history", maskedLogin)
	w.Press("enter", "enter")
	w.WaitFor("Send the mask?")
	w.Press("down", "enter")
	wantIn(t, "the prompt", agent.Prompt().Text(), maskedLogin)
	wantNotIn(t, "all that was drawn", w.Raw(), storedSecret, typedSecret)
}

func TestADraftBecomesATemplateThatTheGallerySends(t *testing.T) {
	u := newUser(t)
	w, agent := u.openMock()
	w.Type("Say hello twice")
	w.menu("T")
	w.WaitFor("New template")
	w.Type("Greeting")
	w.menu("q")
	w.WaitFor("Keep editing", "Discard and leave")
	w.Press("enter", "ctrl+s")
	w.WaitFor("Saved Greeting.", "› Say hello twice")

	w.menu("2")
	w.WaitFor("Variables", "Greeting")
	w.Press("enter")
	w.WaitFor("Use Greeting in")
	w.Press("enter")
	w.WaitFor("What will be sent")
	w.Press("pgdown", "enter")
	wantIn(t, "the prompt", agent.Prompt().Text(), "Say hello twice")
	mock.Eventually(t, "the send is counted", func() bool {
		saved, _ := os.ReadFile(u.paths.Templates)
		return strings.Contains(string(saved), `"used_count": 1`)
	})
}

func TestAnUnreadableSecretStoreShowsABannerAndWarnsBeforeAQuit(t *testing.T) {
	u := newUser(t).withSecret()
	whole, err := os.ReadFile(u.paths.Variables)
	must(t, err)
	u.write(u.paths.Variables, "{")
	w, agent := u.openWorking()
	leakSecret(agent)
	w.WaitFor("nothing new is stored", "as stored.", "idle")
	w.menu("q")
	w.WaitFor("could not be stored")
	w.Press("enter")

	u.write(u.paths.Variables, string(whole))
	w.WaitFor("The token is [secret], as stored.")
	w.WaitGone("nothing new is stored")
}
