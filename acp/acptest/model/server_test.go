package model_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
)

// The rig's tests prove the formats against the real harnesses. These cover the
// rules of a script.

const chatPath = "/v1/chat/completions"

func post(ctx context.Context, t *testing.T, m *model.Server, path, body string) *http.Response {
	t.Helper()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func readAll(t *testing.T, r io.Reader) string {
	t.Helper()
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// chat builds a request from messages written as "role: text".
func chat(stream bool, messages ...string) string {
	var list []string
	for _, message := range messages {
		role, text, _ := strings.Cut(message, ": ")
		list = append(list, fmt.Sprintf(`{"role": %q, "content": %q}`, role, text))
	}
	return fmt.Sprintf(`{"stream": %v, "tools": [{}], "messages": [%s]}`, stream, strings.Join(list, ","))
}

func TestHistoryPicksTheStep(t *testing.T) {
	m := model.Start(t, model.OpenCode{})
	m.On("build", model.Step{Text: "first"}, model.Step{Text: "second"})
	m.On("rebuild", model.Step{Text: "again"})
	m.On("lint", model.Step{Text: "linted"})

	for _, c := range []struct {
		want    string
		history []string
	}{
		{model.Unscripted, []string{"user: hello"}},
		{model.Unscripted, []string{"system: build", "user: hello"}},
		{"first", []string{"user: please build it"}},
		{"second", []string{"user: build", "assistant: a", "assistant: b", "tool: lint", "tool: ok"}},
		{"second", []string{"user: build", "assistant: first", "user: go on"}},
		{model.Unscripted, []string{"user: build", "assistant: first", "tool: ok", "assistant: second", "user: more"}},
		{"first", []string{"user: lint", "assistant: linted", "user: build"}},
		{"linted", []string{"user: build, then lint"}},
		{"again", []string{"user: rebuild"}},
	} {
		if got := readAll(t, post(t.Context(), t, m, chatPath, chat(false, c.history...)).Body); !strings.Contains(got, c.want) {
			t.Errorf("%q was answered with %s, want %q", c.history, got, c.want)
		}
	}
}

func TestEveryFormatIsReadAlike(t *testing.T) {
	for path, body := range map[string]string{
		"/v1/messages": `{"tools": [{}], "messages": [
			{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "go"}]},
			{"role": "assistant", "content": [{"type": "tool_use"}]},
			{"role": "user", "content": [{"type": "tool_result", "content": "42"}]}]}`,
		chatPath: `{"tools": [{}], "messages": [
			{"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "go"}]},
			{"role": "assistant", "content": null},
			{"role": "tool", "content": "42"}]}`,
		"/v1/responses": `{"input": [
			{"role": "user", "content": [{"type": "input_image"}, {"type": "input_text", "text": "go"}]},
			{"type": "function_call"},
			{"type": "function_call_output", "output": "42"}]}`,
		"/v1beta/models/m:generateContent": `{"tools": [{"functionDeclarations": [{"name": "f"}]}], "contents": [
			{"role": "user", "parts": [{"inlineData": {"mimeType": "image/png"}}, {"text": "go"}]},
			{"role": "model", "parts": [{"functionCall": {"name": "f"}}]},
			{"role": "user", "parts": [{"functionResponse": {"response": 42}}]}]}`,
	} {
		m := model.Start(t, model.Claude{})
		m.On("go", model.Step{Text: "first"}, model.Step{Text: "second"})
		if got := readAll(t, post(t.Context(), t, m, path, body).Body); !strings.Contains(got, "second") {
			t.Fatalf("%s answered %s", path, got)
		}
		r := m.WaitFor(t, "go")
		if !slices.Equal(r.UserTexts(), []string{"go"}) || !slices.Equal(r.ToolResults(), []string{"42"}) || !r.HasImage() {
			t.Errorf("%s: user texts %q, tool results %q, image %v", path, r.UserTexts(), r.ToolResults(), r.HasImage())
		}
	}
}

func TestAsidesAreRecordedButNotScripted(t *testing.T) {
	m := model.Start(t, model.OpenCode{})
	m.On("go", model.Step{Text: "first"})
	got := readAll(t, post(t.Context(), t, m, chatPath, `{"messages": [{"role": "user", "content": "go"}]}`).Body)
	if !strings.Contains(got, model.Title) || !m.Saw("go") || m.Saw("stop") {
		t.Errorf("answered %s after %+v", got, m.Requests())
	}
}

func TestErrors(t *testing.T) {
	m := model.Start(t, model.OpenCode{})
	m.On("go", model.Fail(http.StatusUnauthorized, "no entry"))
	for _, c := range []struct {
		body, message string
		status        int
	}{
		{chat(true, "user: go"), "no entry", http.StatusUnauthorized},
		{"{", "cannot read", http.StatusBadRequest},
	} {
		response := post(t.Context(), t, m, chatPath, c.body)
		if got := readAll(t, response.Body); response.StatusCode != c.status || !strings.Contains(got, c.message) {
			t.Errorf("%s was answered with %s %s", c.body, response.Status, got)
		}
	}
}

func TestHold(t *testing.T) {
	m := model.Start(t, model.OpenCode{})
	hold := model.NewHold("after")
	m.On("go", model.Step{Text: "before ", Hold: hold})
	start := func(ctx context.Context) io.Reader {
		stream := bufio.NewReader(post(ctx, t, m, chatPath, chat(true, "user: go")).Body)
		for line := ""; !strings.Contains(line, "before"); {
			var err error
			if line, err = stream.ReadString('\n'); err != nil {
				t.Fatal(err)
			}
		}
		return stream
	}

	ctx, hangUp := context.WithCancel(t.Context())
	start(ctx)
	hold.WaitReached(t)
	hangUp()
	hold.WaitHungUp(t)

	stream := start(t.Context())
	hold.Release()
	if rest := readAll(t, stream); !strings.Contains(rest, "after") || !strings.Contains(rest, "[DONE]") {
		t.Errorf("after the release came %s", rest)
	}
}

func TestSupports(t *testing.T) {
	calls := slices.Concat(model.Shell("true"), model.Question("Which?", "This", "That"))
	if !model.Start(t, model.Claude{}).Supports(calls) || model.Start(t, model.OpenCode{}).Supports(calls) {
		t.Error("Claude has a question tool and OpenCode has none")
	}
}
