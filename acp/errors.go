package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// ErrSignIn matches a harness's refusal to work until the user has signed in.
var ErrSignIn = errors.New("not signed in")

// ErrEnded matches the failure of a request whose harness has gone.
var ErrEnded = errors.New("the harness has ended")

// Refusal is an error that the harness answered with.
type Refusal struct {
	Code    int
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Is matches [ErrSignIn].
func (r *Refusal) Is(target error) bool {
	const authRequired = -32000
	return target == ErrSignIn && r.Code == authRequired
}

// refusal keeps the cause, which harnesses put in data.details behind a bare "Internal error".
func refusal(raw json.RawMessage) *Refusal {
	failure := Peek[sdk.RequestError](raw)
	message := cmp.Or(strings.TrimSpace(failure.Message), plain(raw))
	if details := Peek[struct{ Details string }](failure.Data).Details; details != "" {
		message += ": " + details
	}
	return &Refusal{Code: failure.Code, Message: message}
}

// Exit says why a harness is gone.
type Exit struct{ Cause string }

func (e *Exit) Error() string { return e.Cause }

// Is matches [ErrEnded].
func (e *Exit) Is(target error) bool { return target == ErrEnded }
