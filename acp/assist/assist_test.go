package assist_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist"
)

const (
	secret = `tr0ub4dor&"3"-xyzzy`
	apiKey = "made-up-key-0123456789"
)

var echo = assist.Declare(assist.Prompt{ID: "echo", Label: "Echo", Default: "Say a word.", Shape: `{"word": "..."}`, Cheap: true})

type word struct {
	Word string `json:"word"`
}

func ask(t *testing.T, h *endpoint.Home, text string) (string, error) {
	reply, err := assist.Ask[word](t.Context(), h.Assistant, echo, word{text})
	return reply.Word, err
}

func keyed(t *testing.T) *endpoint.Home {
	h := endpoint.NewHome(t, "", "MY_KEY="+apiKey)
	h.Configure(h.Settings() + `api_key_env = "MY_KEY"`)
	return h
}

func TestAllThatIsSentAndReturnedIsMasked(t *testing.T) {
	h := keyed(t)
	h.Says(`{"word": "first"}`)
	if _, err := ask(t, h, "before"); err != nil {
		t.Fatal(err)
	}
	h.StoreSecret("late", secret)
	h.Says(fmt.Sprintf(`{"word": %q}`, "it is "+secret) + "\n")
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	got, err := ask(t, h, "use "+secret+" or "+encoded+" or "+apiKey+"\x1b[31m")
	if err != nil || got != "it is [secret]" {
		t.Fatalf("got %q, %v", got, err)
	}
	call := h.Calls()[1]
	if strings.Contains(h.Received(), "xyzzy") || strings.Contains(call.Input, encoded[:12]) || strings.Contains(call.Input, apiKey) || strings.Contains(call.Input, "31m") {
		t.Errorf("it sent %s", call.Input)
	}
	if call.Model != "small" || !strings.Contains(call.Raw, "POST /v1/chat/completions") || !strings.Contains(call.Raw, "Authorization: Bearer "+apiKey) {
		t.Errorf("the request was %s", call.Raw)
	}
}

func TestNothingIsSentOnceTheStoreCannotBeRead(t *testing.T) {
	h := keyed(t)
	h.StoreSecret("token", secret)
	h.Says(`{"word": "yes"}`)
	if _, err := ask(t, h, "one"); err != nil {
		t.Fatal(err)
	}
	// The damage keeps the file's size and time, so only a fresh read finds it.
	path := h.Sessions.Paths.Variables
	before, _ := os.Stat(path)
	if err := errors.Join(os.WriteFile(path, make([]byte, before.Size()), 0o600), os.Chtimes(path, before.ModTime(), before.ModTime())); err != nil {
		t.Fatal(err)
	}
	if _, err := ask(t, h, "two"); err == nil || !strings.Contains(err.Error(), "nothing was sent") || len(h.Calls()) != 1 {
		t.Fatalf("got %v after %d calls", err, len(h.Calls()))
	}
}

func TestEachWayThatAServerAnswers(t *testing.T) {
	type handler = func(http.ResponseWriter, *http.Request, endpoint.Call)
	says := func(reply, finish string) handler {
		return func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) { endpoint.Complete(w, reply, finish) }
	}
	fine := says(`{"word": "yes"}`, "stop")
	fails := func(times, code int, retryAfter, body string) handler {
		return func(w http.ResponseWriter, r *http.Request, call endpoint.Call) {
			if times--; times < 0 {
				fine(w, r, call)
				return
			}
			w.Header().Set("Retry-After", retryAfter)
			http.Error(w, body, code)
		}
	}
	refuses := func(complaint string, parameters ...string) handler {
		return func(w http.ResponseWriter, r *http.Request, call endpoint.Call) {
			for _, parameter := range parameters {
				if strings.Contains(call.Raw, parameter) {
					http.Error(w, complaint, http.StatusBadRequest)
					return
				}
			}
			fine(w, r, call)
		}
	}
	for name, test := range map[string]struct {
		handle  handler
		failure string
		calls   int
	}{
		"a fence":            {says("Here:\n```json\n{\"word\": \"yes\"}\n```", "stop"), "", 1},
		"prose with braces":  {says(`Use {{field}} or {}. {"word": "yes"} Done {ok}.`, "stop"), "", 1},
		"a draft in thought": {says(`<think>{"word": "no"}?</think>{"word": "yes"}`, "stop"), "", 1},
		"no JSON":            {says("I would rather not.", "stop"), `not the JSON that was asked for: "I would rather not."`, 1},
		"another shape":      {says(`{"word": 3}`, "stop"), "not the JSON", 1},
		"out of room":        {says(`{"word": "yes"}`, "length"), "cut off", 1},
		"cut off unmarked":   {says(`{"all": [{"word": "yes"}, {"wo`, "stop"), "cut off", 1},
		"a web page":         {fails(1, 200, "", "<html>"), "check the base URL", 1},
		"401":                {fails(1, 401, "", "bad key "+apiKey[:12]), "refused the key (401)", 1},
		"404":                {fails(1, 404, "", `{"error": {"message": "no model for `+apiKey+`"}}`), "(no model for [secret]); check the base URL", 1},
		"429, briefly":       {fails(2, 429, "0", ""), "", 3},
		"429, for long":      {fails(1, 429, "120", ""), "try again in 2m0s", 1},
		"503, briefly":       {fails(1, 503, "", ""), "", 2},
		"500, for good":      {fails(9, 500, "0", "oops"), "500 Internal Server Error (oops); try again later", 3},
		"no response_format": {refuses("unknown field", "response_format"), "", 2},
		"no temperature":     {refuses("temperature is fixed", "temperature"), "", 2},
		"neither":            {refuses("bad request", "temperature", "response_format"), "", 3},
		"400, for good":      {fails(9, 400, "", "too long"), "400 Bad Request (too long)", 3},
		"a broken body": {func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, `{"choi`)
		}, "connection broke", 1},
	} {
		t.Run(name, func(t *testing.T) {
			h := keyed(t)
			h.Handle(test.handle)
			got, err := ask(t, h, "go")
			if test.failure == "" && (err != nil || got != "yes") || !strings.Contains(fmt.Sprint(err), test.failure) || len(h.Calls()) != test.calls {
				t.Errorf("got %q, %v after %d calls", got, err, len(h.Calls()))
			}
			if strings.Contains(fmt.Sprint(err), apiKey[:12]) {
				t.Errorf("the key shows in %v", err)
			}
		})
	}
}

func TestARedirectIsFollowedOnlyOnTheSameServer(t *testing.T) {
	h, other := keyed(t), endpoint.Start(t)
	to := "/v2/chat/completions"
	h.Handle(func(w http.ResponseWriter, r *http.Request, _ endpoint.Call) {
		if r.URL.Path == to {
			endpoint.Complete(w, `{"word": "yes"}`, "stop")
		} else {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		}
	})
	if _, err := ask(t, h, "go"); err != nil {
		t.Fatal(err)
	}
	to = other.URL + "/chat/completions"
	if _, err := ask(t, h, "go"); err == nil || !strings.Contains(err.Error(), "not followed") || len(other.Calls()) > 0 {
		t.Fatalf("got %v, and the other server %d calls", err, len(other.Calls()))
	}
}

func TestACallIsCancelledOrTimesOut(t *testing.T) {
	h := endpoint.NewHome(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	h.Handle(func(_ http.ResponseWriter, r *http.Request, _ endpoint.Call) {
		cancel()
		<-r.Context().Done()
	})
	var doing string
	_, err := assist.Ask[word](assist.WithProgress(ctx, func(now string) { doing = now }), h.Assistant, echo, word{})
	if !errors.Is(err, context.Canceled) || !strings.HasPrefix(doing, "Asking 127.0.0.1") {
		t.Errorf("got %v while %q", err, doing)
	}
	h.Configure(h.Settings() + "timeout = 1")
	if _, err := ask(t, h, "go"); err == nil || !strings.Contains(err.Error(), "no answer came in 1s") {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsSentWithoutAChoiceOrItsKey(t *testing.T) {
	h := endpoint.NewHome(t, "")
	for settings, want := range map[string]string{
		"":                                      "no model is set up",
		h.Settings() + `api_key_env = "UNSET"`:  "is not set",
		h.Settings() + `api_key_secret = "key"`: "cannot be opened",
	} {
		h.Configure(settings)
		if _, err := ask(t, h, "go"); err == nil || !strings.Contains(err.Error(), want) || len(h.Calls()) > 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	h.StoreSecret("key", apiKey)
	h.Configure(h.Settings() + `api_key_secret = "key"`)
	if _, _ = ask(t, h, "go"); !strings.Contains(h.Received(), "Bearer "+apiKey) {
		t.Error("the stored key was not used")
	}
}

func TestAPromptIsEditedAndReset(t *testing.T) {
	h := endpoint.NewHome(t, "")
	for _, step := range [][2]string{{"Be brief.", "Be brief."}, {" ", echo.Default}} {
		if err := h.SetInstructions(echo, step[0]); err != nil {
			t.Fatal(err)
		}
		preview, err := assist.Preview(h.Assistant, echo, word{"go"})
		_, _ = ask(t, h, "go")
		call := h.Calls()[len(h.Calls())-1]
		if err != nil || call.Instructions != step[1]+"\n\n"+echo.Ending() || call.Instructions != preview.Instructions || call.Input != preview.Input {
			t.Errorf("it sent %+v after showing %+v, %v", call, preview, err)
		}
	}
}
