package model

import (
	"encoding/json"
	"strings"
)

// gemini is Google's generateContent API, which Gemini CLI speaks.
type gemini struct{}

// geminiAsideJSON satisfies each question that Gemini CLI wants answered in
// JSON: who speaks next, and which model a prompt deserves.
const geminiAsideJSON = `{"reasoning":"scripted","next_speaker":"user","model_choice":"flash",` +
	`"complexity_reasoning":"scripted","complexity_score":1}`

type geminiRequest struct {
	Contents []geminiContent `json:"contents"`
	Tools    []struct {
		Functions []geminiFunction `json:"functionDeclarations"`
	} `json:"tools"`
	Config struct {
		ResponseType string `json:"responseMimeType"`
	} `json:"generationConfig"`
}

type geminiContent struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text    string          `json:"text,omitempty"`
	Thought bool            `json:"thought,omitempty"`
	Call    *geminiFunction `json:"functionCall,omitempty"`
	Result  *geminiFunction `json:"functionResponse,omitempty"`
	Inline  struct {
		Type string `json:"mimeType"`
	} `json:"inlineData,omitzero"`
}

type geminiFunction struct {
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args,omitempty"`
	Response json.RawMessage `json:"response,omitempty"`
}

type geminiReply struct {
	Candidates []geminiCandidate `json:"candidates"`
	Usage      geminiUsage       `json:"usageMetadata,omitzero"`
}

type geminiCandidate struct {
	Content      geminiContent `json:"content"`
	FinishReason string        `json:"finishReason,omitempty"`
}

type geminiUsage struct {
	Input     int `json:"promptTokenCount"`
	Cached    int `json:"cachedContentTokenCount"`
	Output    int `json:"candidatesTokenCount"`
	Reasoning int `json:"thoughtsTokenCount"`
	Total     int `json:"totalTokenCount"`
}

func (gemini) read(req *Request) error {
	var body geminiRequest
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	for _, group := range body.Tools {
		for _, function := range group.Functions {
			req.tools = append(req.tools, function.Name)
		}
	}
	req.streaming = strings.HasSuffix(req.Path, ":streamGenerateContent")
	req.Aside, req.asideReply.text = len(req.tools) == 0, Title
	if body.Config.ResponseType == "application/json" {
		req.asideReply.text = geminiAsideJSON
	}
	for _, c := range body.Contents {
		for _, p := range c.Parts {
			read := part{roleNamed(c.Role), p.Text, strings.HasPrefix(p.Inline.Type, "image/")}
			if p.Result != nil {
				read = part{from: tool, text: string(p.Result.Response)}
			}
			req.history = append(req.history, read)
		}
	}
	return nil
}

func (gemini) chunk(parts ...geminiPart) geminiReply {
	return geminiReply{Candidates: []geminiCandidate{{Content: geminiContent{"model", append([]geminiPart{}, parts...)}}}}
}

func (g gemini) lastChunk(parts ...geminiPart) geminiReply {
	last := g.chunk(parts...)
	last.Candidates[0].FinishReason = "STOP"
	last.Usage = geminiUsage{InputTokens, CachedTokens, OutputTokens - ReasoningTokens, ReasoningTokens, InputTokens + OutputTokens}
	return last
}

func (g gemini) whole(_ Request, r reply) any { return g.lastChunk(geminiPart{Text: r.text}) }

func (g gemini) stream(out eventStream, req Request, r reply) {
	if r.think != "" {
		out.data(encode(g.chunk(geminiPart{Text: r.think, Thought: true})))
	}
	for word := range r.words(out.ctx) {
		out.data(encode(g.chunk(geminiPart{Text: word})))
	}
	if len(r.calls) == 0 {
		r.calls = Gemini{}.finish(req.tools, r.text)
	}
	var calls []geminiPart
	for _, call := range r.calls {
		calls = append(calls, geminiPart{Call: &geminiFunction{Name: call.name, Args: call.args}})
	}
	out.data(encode(g.lastChunk(calls...)))
}
