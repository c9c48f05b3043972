package assist

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/acp/harness"
	"battlelab/store/config"
	"battlelab/vault"
)

const (
	maxReply    = 4 << 20
	maxRetries  = 2
	longestWait = 30 * time.Second
)

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type responseFormat struct {
	Type string `json:"type"`
}

type chatRequest struct {
	Model          string          `json:"model,omitempty"`
	Messages       []chatMessage   `json:"messages"`
	Stream         bool            `json:"stream"`
	Temperature    *int            `json:"temperature,omitempty"`
	ResponseFormat *responseFormat `json:"response_format,omitempty"`
}

// simplify drops a parameter that some servers refuse, and reports whether there was one left.
func (r *chatRequest) simplify(complaint []byte) bool {
	switch {
	case r.Temperature != nil && (r.ResponseFormat == nil || bytes.Contains(complaint, []byte("temperature"))):
		r.Temperature = nil
	case r.ResponseFormat != nil:
		r.ResponseFormat = nil
	default:
		return false
	}
	return true
}

// client follows no redirect that could take the key, or the question, elsewhere.
var client = http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || next.Method != http.MethodPost || len(via) > 5 {
		return fmt.Errorf("it redirects to %s://%s%s, which was not followed; if that is right, change the base URL", next.URL.Scheme, next.URL.Host, next.URL.Path)
	}
	return nil
}}

func (a *Assistant) post(ctx context.Context, ai config.AI, question harness.Question) (string, error) {
	request := chatRequest{
		Model: question.Model, Temperature: new(0), ResponseFormat: &responseFormat{"json_object"},
		Messages: []chatMessage{{"system", question.Instructions}, {"user", question.Input}},
	}
	for retries := 0; ; {
		response, body, err := a.exchange(ctx, ai, request)
		if err != nil {
			return "", err
		}
		switch code := response.StatusCode; {
		case code == http.StatusOK:
			return contentOf(body)
		case code == http.StatusBadRequest || code == http.StatusUnprocessableEntity || code == http.StatusNotImplemented:
			if request.simplify(body) {
				continue
			}
		case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
			if wait := retryAfter(response, retries); retries < maxRetries && wait <= longestWait {
				Report(ctx, fmt.Sprintf("%s is busy (%d); trying again in %v", a.NameOf(ai), code, wait))
				select {
				case <-time.After(wait):
				case <-ctx.Done():
				}
				retries++
				continue
			}
		}
		return "", a.refusal(ai, response, body)
	}
}

func (a *Assistant) exchange(ctx context.Context, ai config.AI, chat chatRequest) (*http.Response, []byte, error) {
	key, err := a.key(ai)
	if err != nil {
		return nil, nil, err
	}
	base, err := url.Parse(ai.BaseURL)
	if err != nil || base.Host == "" {
		return nil, nil, errors.New("the base URL should look like https://host/v1")
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions") + "/chat/completions"
	body, err := json.Marshal(chat)
	if err != nil {
		return nil, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key.Reveal() != "" {
		request.Header.Set("Authorization", "Bearer "+key.Reveal())
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, nil, failure.Err // without the URL, whose query may hold a key
	}
	defer response.Body.Close()
	switch body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1)); {
	case err != nil:
		return nil, nil, errors.New("the connection broke in the middle of the reply; try again")
	case len(body) > maxReply:
		return nil, nil, fmt.Errorf("the reply is longer than %d MB", maxReply>>20)
	}
	return response, body, nil
}

// key is empty for a server that needs none.
func (a *Assistant) key(ai config.AI) (key vault.Secret, err error) {
	switch {
	case ai.Harness != "":
	case ai.APIKeySecret != "":
		if key, err = a.Sessions.Library().OpenSecret(ai.APIKeySecret); err != nil {
			return key, fmt.Errorf("the AI key cannot be opened: %w", err)
		}
	case ai.APIKeyEnv != "":
		for _, setting := range a.Sessions.Env {
			if value, named := strings.CutPrefix(setting, ai.APIKeyEnv+"="); named {
				key = vault.NewSecret(value)
			}
		}
		if key.Reveal() == "" {
			return key, errors.New("the environment variable that api_key_env names is not set; set it, or change the key in Settings > AI")
		}
	}
	return vault.NewSecret(strings.TrimSpace(key.Reveal())), nil
}

func retryAfter(response *http.Response, retries int) time.Duration {
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0).Round(time.Second)
	}
	return time.Second / 2 << retries
}

func contentOf(body []byte) (string, error) {
	var reply struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(body, &reply); err != nil || len(reply.Choices) == 0 {
		return "", errors.New("the reply is not a chat completion; check the base URL, which usually ends in /v1")
	}
	choice := reply.Choices[0]
	if choice.FinishReason == "length" {
		return "", errCutOff
	}
	return cmp.Or(choice.Message.Content, choice.Message.Refusal), nil
}

func (a *Assistant) refusal(ai config.AI, response *http.Response, body []byte) error {
	advice := ""
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		// What it says is left out, as servers quote a part of the key.
		return fmt.Errorf("it refused the key (%d); check the key in Settings > AI", code)
	case code == http.StatusNotFound:
		advice = "; check the base URL and the model's name"
	case code == http.StatusTooManyRequests && response.Header.Get("Retry-After") != "":
		advice = fmt.Sprintf("; try again in %v", retryAfter(response, 0))
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		advice = "; try again later"
	}
	said := cmp.Or(acp.Peek[struct{ Error struct{ Message string } }](body).Error.Message, string(body))
	if said = excerpt(a.masker(ai)(said)); said != "" {
		said = " (" + said + ")"
	}
	return fmt.Errorf("it answered %d %s%s%s", response.StatusCode, http.StatusText(response.StatusCode), said, advice)
}
