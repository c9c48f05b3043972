package model

import (
	"encoding/json"
	"slices"
)

// chat is OpenAI's chat completions API, which OpenCode and Qwen Code speak.
type chat struct{}

const qwenSchemaTool = "respond_in_schema"

type chatCompletion struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Model   string       `json:"model"`
	Choices []chatChoice `json:"choices"`
	Usage   *chatUsage   `json:"usage,omitempty"`
}

type chatChoice struct {
	Index        int          `json:"index"`
	Delta        *chatMessage `json:"delta,omitempty"`
	Message      *chatMessage `json:"message,omitempty"`
	FinishReason string       `json:"finish_reason,omitempty"`
}

type chatMessage struct {
	Role      string     `json:"role,omitempty"`
	Reasoning string     `json:"reasoning_content,omitempty"`
	Content   string     `json:"content,omitempty"`
	Calls     []chatCall `json:"tool_calls,omitempty"`
}

type chatCall struct {
	Index    int          `json:"index"`
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type chatUsage struct {
	Input         int          `json:"prompt_tokens"`
	Output        int          `json:"completion_tokens"`
	Total         int          `json:"total_tokens"`
	InputDetails  tokenDetails `json:"prompt_tokens_details"`
	OutputDetails tokenDetails `json:"completion_tokens_details"`
}

type tokenDetails struct {
	Cached    int `json:"cached_tokens,omitempty"`
	Reasoning int `json:"reasoning_tokens,omitempty"`
}

var openAIUsage = chatUsage{
	InputTokens, OutputTokens, InputTokens + OutputTokens,
	tokenDetails{Cached: CachedTokens}, tokenDetails{Reasoning: ReasoningTokens},
}

func (chat) read(req *Request) error {
	if err := readConversation(req); err != nil {
		return err
	}
	req.asideReply.text = Title
	// In its default mode Qwen asks a model, not the user, before it runs a command.
	if slices.Contains(req.tools, qwenSchemaTool) {
		req.Aside, req.asideReply = true, reply{calls: call(qwenSchemaTool, json.RawMessage(`{"shouldBlock":false}`))}
	}
	return nil
}

func (chat) calls(r reply) (calls []chatCall, finishReason string) {
	finishReason = "stop"
	for i, c := range r.calls {
		calls = append(calls, chatCall{i, newID("call"), "function", chatFunction{c.name, string(c.args)}})
		finishReason = "tool_calls"
	}
	return calls, finishReason
}

func (c chat) whole(req Request, r reply) any {
	calls, reason := c.calls(r)
	choice := chatChoice{Message: &chatMessage{Role: "assistant", Content: r.text, Calls: calls}, FinishReason: reason}
	return chatCompletion{newID("chatcmpl"), "chat.completion", req.model, []chatChoice{choice}, &openAIUsage}
}

func (c chat) stream(out eventStream, req Request, r reply) {
	id := newID("chatcmpl")
	send := func(choice chatChoice, usage *chatUsage) {
		out.data(encode(chatCompletion{id, "chat.completion.chunk", req.model, []chatChoice{choice}, usage}))
	}
	add := func(delta chatMessage) { send(chatChoice{Delta: &delta}, nil) }

	add(chatMessage{Role: "assistant", Reasoning: r.think})
	for word := range r.words(out.ctx) {
		add(chatMessage{Content: word})
	}
	calls, reason := c.calls(r)
	send(chatChoice{Delta: &chatMessage{Calls: calls}, FinishReason: reason}, &openAIUsage)
	out.data([]byte("[DONE]"))
}
