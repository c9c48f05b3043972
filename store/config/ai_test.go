package config_test

import (
	"strings"
	"testing"

	"battlelab/store/config"
)

func TestAIMistakesDoNotQuoteTheValue(t *testing.T) {
	for line, want := range map[string]string{
		`base_url = "hunter2.example/v1"`:                  "must be an http or https URL",
		`base_url = "ftp://hunter2.example"`:               "must be an http or https URL",
		`base_url = "https:///hunter2"`:                    "must be an http or https URL",
		`base_url = "https://me:hunter2%@example.test"`:    "must be an http or https URL",
		`base_url = "https://me:hunter2@example.test"`:     "no user or password",
		`api_key_env = "sk-hunter2"`:                       "not the key itself",
		`api_key_env = "$hunter2"`:                         "not the key itself",
		`api_key_env = "gsk_hunter2AbCdEfGhIjKlMnOpQrStU"`: "not the key itself",
		`api_key_env = sk-hunter2`:                         "not valid TOML",
	} {
		_, err := config.Load(homeWith(t, "[ai]\n"+line).Settings)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestAIIsReadBackAsItWasSaved(t *testing.T) {
	paths := homeWith(t, "")
	for _, ai := range []config.AI{
		{BaseURL: "https://example.test/v1", Model: "big", CheapModel: "small", APIKeyEnv: "AZURE_OPENAI_API_KEY_FOR_WORK_2", Timeout: 9},
		{BaseURL: "http://[::1]:8080", APIKeySecret: "my_key"},
		{Harness: "claude"},
		{},
	} {
		succeed(t, config.Save(paths, ai.Changes()...))
		if settings, err := config.Load(paths.Settings); err != nil || settings.AI != ai {
			t.Errorf("got %+v, %v; want %+v", settings.AI, err, ai)
		}
	}
}

func TestAKeyIsExposedOverPlainHTTPToAnotherHost(t *testing.T) {
	for address, want := range map[string]bool{
		"http://example.test/v1": true, "HTTP://192.0.2.1": true, "http://localhost.example.test": true,
		"https://example.test": false, "http://LocalHost:1": false, "http://127.0.0.2": false, "http://[::1]:1": false,
	} {
		if got := (config.AI{BaseURL: address, APIKeyEnv: "KEY"}).ExposesKey(); got != want || (config.AI{BaseURL: address}).ExposesKey() {
			t.Errorf("%s: got %v with a key; want %v, and false without one", address, got, want)
		}
	}
}
