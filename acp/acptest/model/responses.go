package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// responses is OpenAI's Responses API, which Codex speaks.
type responses struct{}

type responsesRequest struct {
	Stream bool `json:"stream"`
	Text   struct {
		Format json.RawMessage `json:"format"`
	} `json:"text"`
	Input []struct {
		Type    string          `json:"type"`
		Role    string          `json:"role"`
		Content content         `json:"content"`
		Output  content         `json:"output"`
		Tools   []responsesTool `json:"tools"`
	} `json:"input"`
	Tools []responsesTool `json:"tools"`
}

// A responsesTool is a tool, or a namespace of them.
type responsesTool struct {
	Type  string          `json:"type"`
	Name  string          `json:"name"`
	Tools []responsesTool `json:"tools"`
}

func responsesToolNames(tools []responsesTool) (names []string) {
	for _, offered := range tools {
		if offered.Tools == nil {
			names = append(names, cmp.Or(offered.Name, offered.Type))
		}
		names = append(names, responsesToolNames(offered.Tools)...)
	}
	return names
}

type responsesEvent struct {
	Type         string         `json:"type"`
	Response     responsesReply `json:"response,omitzero"`
	Item         responsesItem  `json:"item,omitzero"`
	ItemID       string         `json:"item_id,omitempty"`
	Delta        string         `json:"delta,omitempty"`
	OutputIndex  int            `json:"output_index"`
	ContentIndex int            `json:"content_index"`
	SummaryIndex int            `json:"summary_index"`
}

type responsesReply struct {
	ID     string          `json:"id"`
	Output []responsesItem `json:"output,omitempty"`
	Usage  responsesUsage  `json:"usage,omitzero"`
}

type responsesItem struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Role      string          `json:"role,omitempty"`
	Content   []responsesText `json:"content,omitzero"`
	Summary   []responsesText `json:"summary,omitzero"`
	CallID    string          `json:"call_id,omitempty"`
	Namespace string          `json:"namespace,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments string          `json:"arguments,omitempty"`
	Input     string          `json:"input,omitempty"`
}

type responsesText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type responsesUsage struct {
	Input         int          `json:"input_tokens"`
	Output        int          `json:"output_tokens"`
	Total         int          `json:"total_tokens"`
	InputDetails  tokenDetails `json:"input_tokens_details"`
	OutputDetails tokenDetails `json:"output_tokens_details"`
}

func (responses) read(req *Request) error {
	var body responsesRequest
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.tools = responsesToolNames(body.Tools)
	for _, item := range body.Input {
		req.tools = append(req.tools, responsesToolNames(item.Tools)...)
	}
	req.streaming, req.Aside, req.asideReply.text = body.Stream, body.Text.Format != nil, titleJSON
	if bytes.Contains(body.Text.Format, []byte(`"outcome"`)) {
		// In its default mode Codex asks a model, not the user, before it leaves the sandbox.
		req.asideReply.text = `{"outcome":"allow"}`
	}
	for _, item := range body.Input {
		from, blocks := roleNamed(item.Role), item.Content
		switch {
		case item.Type == "agent_message": // a subagent's task, or its report
			from = user
		case item.Type == "reasoning", strings.HasSuffix(item.Type, "_call"):
			from = assistant
		case strings.HasSuffix(item.Type, "_output"):
			from, blocks = tool, item.Output
		}
		req.history = append(req.history, blocks.parts(from)...)
	}
	return nil
}

func (responses) whole(_ Request, r reply) any {
	item := responsesItem{Type: "message", ID: newID("msg"), Role: "assistant", Content: []responsesText{{"output_text", r.text}}}
	return responsesReply{newID("resp"), []responsesItem{item}, responsesUsage(openAIUsage)}
}

func (f responses) stream(out eventStream, _ Request, r reply) {
	id, index := newID("resp"), 0
	send := func(e responsesEvent) {
		e.OutputIndex = index
		out.event(e.Type, encode(e))
	}
	start := func(item responsesItem) { send(responsesEvent{Type: "response.output_item.added", Item: item}) }
	finish := func(item responsesItem) {
		send(responsesEvent{Type: "response.output_item.done", Item: item})
		index++
	}

	send(responsesEvent{Type: "response.created", Response: responsesReply{ID: id}})
	if r.think != "" {
		item := responsesItem{Type: "reasoning", ID: newID("rs"), Summary: []responsesText{}}
		start(item)
		send(responsesEvent{Type: "response.reasoning_summary_text.delta", ItemID: item.ID, Delta: r.think})
		item.Summary = []responsesText{{"summary_text", r.think}}
		finish(item)
	}
	if r.hasText() {
		item := responsesItem{Type: "message", ID: newID("msg"), Role: "assistant", Content: []responsesText{}}
		start(item)
		var text strings.Builder
		for word := range r.words(out.ctx) {
			send(responsesEvent{Type: "response.output_text.delta", ItemID: item.ID, Delta: word})
			text.WriteString(word)
		}
		item.Content = []responsesText{{"output_text", text.String()}}
		finish(item)
	}
	for _, call := range r.calls {
		finish(f.callItem(call))
	}
	send(responsesEvent{Type: "response.completed", Response: responsesReply{ID: id, Usage: responsesUsage(openAIUsage)}})
}

func (responses) callItem(call toolCall) responsesItem {
	item := responsesItem{ID: newID("fc"), CallID: newID("call"), Name: call.name}
	if namespace, name, ok := strings.Cut(call.name, "."); ok {
		item.Namespace, item.Name = namespace, name
	}
	if json.Unmarshal(call.args, &item.Input) == nil {
		item.Type = "custom_tool_call"
	} else {
		item.Type, item.Arguments = "function_call", string(call.args)
	}
	return item
}
