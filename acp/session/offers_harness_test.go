//go:build harness

package session_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// addQwenModel gives Qwen Code a second model to switch to.
func (l lab) addQwenModel(t *testing.T) {
	path := filepath.Join(l.Home, ".qwen", "settings.json")
	data, err := os.ReadFile(path)
	must(t, err)
	var settings map[string]json.RawMessage
	must(t, json.Unmarshal(data, &settings))
	settings["modelProviders"] = []byte(`{"openai": [{"id": "second", "envKey": "OPENAI_API_KEY", "baseUrl": "` + l.Model.URL + `/v1"}]}`)
	data, err = json.Marshal(settings)
	must(t, err)
	l.WriteFile(path, string(data))
}

func TestRealOffersLeaveNoConversationAndKeepTheDefault(t *testing.T) {
	eachHarness(t, func(t *testing.T, l lab, w *window) {
		if l.id == "qwen" {
			l.addQwenModel(t)
		}
		h, err := w.Catalog.Find(l.id)
		must(t, err)
		offered := func(model string) transcript.Option {
			options, err := w.Offers(t.Context(), h, model)
			must(t, err)
			models, _ := options.Find(transcript.Model)
			if modes, _ := options.Find(transcript.Mode); len(models.Choices) == 0 || len(modes.Choices) == 0 {
				t.Fatalf("it offers %+v", options)
			}
			return models
		}
		usual := offered("")
		other := usual.Value
		for _, choice := range usual.Choices {
			if choice.Value != usual.Value {
				other = choice.Value
			}
		}
		if l.id != "opencode" { // it has one model here
			if other == usual.Value {
				t.Fatalf("there is no other model: %+v", usual)
			}
			before := l.files(t)
			equal(t, offered(other).Value, other)
			after := l.files(t)
			for _, name := range []string{".claude/settings.json", ".codex/config.toml", ".gemini/settings.json", ".qwen/settings.json"} {
				path := filepath.Join(l.Home, name)
				if after[path] != before[path] {
					t.Errorf("%s was changed", name)
				}
			}
		}
		left, err := h.Reader(l.Env).List(t.Context(), harness.Scope{})
		must(t, err)
		equal(t, len(left), 0)
	})
}
