package library

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"battlelab/vault"
)

func deployMessage(t *testing.T, l *Library) Message {
	t.Helper()
	message, err := load(t, l).Assemble(found(t, l, "deploy-preview"), values{"otp": "12345678"})
	must(t, err)
	return message
}

func TestOnlyUnsealGivesTheSecrets(t *testing.T) {
	l := install(t, "templates-v3", "variables-v4")
	message := deployMessage(t, l)
	encoded, err := json.Marshal(message)
	must(t, err)
	shown := fmt.Sprintf("%s %+v %#v %#v", encoded, message, message, *message.recipe)
	if !message.HasSecrets() || strings.Contains(shown, "12345678") || strings.Contains(shown, "example-deploy-token") {
		t.Errorf("the message shows as %s", shown)
	}
	for _, token := range []string{"example-deploy-token", "replaced {{otp}} since"} {
		text, secrets, err := l.Unseal(message)
		must(t, err)
		wantEqual(t, text.Reveal(), "Deploy main to staging.example.test.\nToken: "+token+"\nOne-time code: 12345678\nMatch this layout: "+message.Images[0].Path)
		wantEqual(t, []string{secrets[0].Reveal(), secrets[1].Reveal()}, []string{token, "12345678"})
		must(t, change(t, l, VariableEdit{Name: "deploy_token", Secret: secret("replaced {{otp}} since")}))
	}

	unfilled, _ := load(t, l).Preview(found(t, l, "deploy-preview"), nil)
	_, _, err = l.Unseal(unfilled)
	wantIs(t, err, ErrRequired)
}

func TestASecretThatDoesNotOpenFailsTheSend(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(*Library)
		want  error
	}{
		"lost key":      {func(l *Library) { must(t, os.Remove(l.paths.Key)) }, ErrNeedsReentry},
		"short key":     {func(l *Library) { write(t, l.paths.Key, "k") }, ErrNeedsReentry},
		"failed tag":    {func(l *Library) { edit(t, l.paths.Variables, `"legacy"`, `"scoped"`) }, ErrNeedsReentry},
		"unset":         {func(l *Library) { must(t, change(t, l, VariableEdit{Name: "deploy_token", Unset: true})) }, ErrUnsetVariable},
		"no store":      {func(l *Library) { must(t, os.Remove(l.paths.Variables)) }, ErrNoVariable},
		"damaged store": {func(l *Library) { edit(t, l.paths.Variables, `"value": "qa"`, `"value": 1`) }, ErrVariablesBroken},
		"unknown key":   {func(l *Library) { edit(t, l.paths.Variables, `"version"`, `"later": 1, "version"`) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			l := install(t, "templates-v3", "variables-v4")
			message, stamp := deployMessage(t, l), l.SecretsStamp()
			wantEqual(t, l.SecretsStamp(), stamp)
			tc.spoil(l)
			wantEqual(t, l.SecretsStamp() == stamp, false)
			wantIs(t, second(load(t, l).Assemble(found(t, l, "deploy-preview"), values{"otp": "12345678"})), tc.want)
			text, _, err := l.Unseal(message)
			wantIs(t, err, tc.want)
			if problem, ok := errors.AsType[*FieldError](err); tc.want != nil && (!ok || problem.Name != "deploy_token" || text.Reveal() != "") {
				t.Errorf("error = %v", err)
			}
		})
	}
}

func TestABinarySecretFileIsKnownToo(t *testing.T) {
	const content = "\xff\xfe\x00binary key\x80"
	l := install(t, "variables-v4-secret-file")
	v, stamp := variable(t, l, "signing_key"), l.SecretsStamp()
	key, err := vault.ReadKey(l.paths.Key)
	must(t, err)
	e, err := key.Seal(vault.NewSecret(content), "secret_file:global:signing_key:"+v.ID+":2")
	must(t, err)
	write(t, l.secretFilePath(v.ID, 2), "BLSF1\n"+e.KeyID+string(e.Nonce)+string(e.Sealed))
	edit(t, l.paths.Variables, `"rev": 1`, `"rev":  2`)
	got, err := revealed(l)
	must(t, err)
	wantEqual(t, got, []string{content})
	wantEqual(t, l.SecretsStamp() == stamp, false)
}

func TestHoldsMask(t *testing.T) {
	for text, want := range map[string]bool{"a [secret] b": true, "[secret: db_1]": true, "[secrets]": false, "[secret: Not a name]": false, "secret": false} {
		if HoldsMask(text) != want {
			t.Errorf("HoldsMask(%q) = %v", text, !want)
		}
	}
}
