package rig

import (
	"fmt"

	"battlelab/acp/acptest/model"
)

// A recipe points one harness at a scripted model, answers its first-run
// screens, stops its updates and telemetry, and turns on its to-do tool.
type recipe struct {
	acp     []string
	toolbox model.Toolbox
	setUp   func(site) setup
}

var recipes = map[string]recipe{
	"claude":   {[]string{"claude-agent-acp"}, model.Claude{}, claude},
	"codex":    {[]string{"codex-acp"}, model.Codex{}, codex},
	"opencode": {[]string{"opencode", "acp"}, model.OpenCode{}, opencode},
	"gemini":   {[]string{"gemini", "--acp"}, model.Gemini{}, gemini},
	"qwen":     {[]string{"qwen", "--acp"}, model.Qwen{}, qwen},
}

type site struct {
	modelURL string
	project  string
	asking   bool
}

func (s site) ifAsking(setting string) string {
	if s.asking {
		return setting
	}
	return ""
}

type setup struct {
	env   []string
	files map[string]string // by path below the home
}

func claude(s site) setup {
	return setup{
		env: []string{
			"ANTHROPIC_BASE_URL=" + s.modelURL, "ANTHROPIC_API_KEY=" + Key,
			"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1",
		},
		files: map[string]string{
			".claude/settings.json": "{" + s.ifAsking(`"permissions": {"defaultMode": "default"}`) + "}",
			// Claude remembers an approved key by its last 20 characters.
			".claude.json": fmt.Sprintf(`{
				"hasCompletedOnboarding": true,
				"hasSeenAutoDefaultNudge": true,
				"customApiKeyResponses": {"approved": [%q], "rejected": []},
				"projects": {%q: {"hasTrustDialogAccepted": true}}
			}`, Key[len(Key)-20:], s.project),
		},
	}
}

func codex(s site) setup {
	env := []string{"LAB_API_KEY=" + Key}
	if s.asking {
		// The adapter takes its first mode from here, not from config.toml.
		env = append(env, "INITIAL_AGENT_MODE=read-only")
	}
	return setup{env, map[string]string{
		".codex/config.toml": fmt.Sprintf(`model_provider = "lab"
model_providers.lab = { name = "lab", base_url = "%s/v1", env_key = "LAB_API_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true
features = { daemon_auto_start = false, daemon_updates = false, in_app_updates = false, plugins = false, apps = false }
`, s.modelURL, s.project),
	}}
}

func opencode(s site) setup {
	env := []string{"npm_config_offline=true"}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS"} {
		env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return setup{env, map[string]string{
		".config/opencode/opencode.json": fmt.Sprintf(`{%s
			"model": "lab/scripted", "enabled_providers": ["lab"], "share": "disabled", "autoupdate": false,
			"provider": {"lab": {
				"npm": "@ai-sdk/openai-compatible",
				"options": {"baseURL": "%s/v1", "apiKey": %q},
				"models": {"scripted": {
					"reasoning": true, "attachment": true,
					"modalities": {"input": ["text", "image"], "output": ["text"]},
					"limit": {"context": 200000, "output": 8000},
					"cost": {"input": 3, "output": 15}
				}}
			}}
		}`, s.ifAsking(`"permission": {"bash": "ask", "edit": "ask"},`), s.modelURL, Key),
	}}
}

// Qwen Code began as a fork of Gemini CLI, and shares these settings.
const quietGemini = `
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false}`

// Gemini asks by default, so both kinds of Permissions are the same.
func gemini(s site) setup {
	return setup{
		env: []string{"GOOGLE_GEMINI_BASE_URL=" + s.modelURL, "GEMINI_API_KEY=" + Key},
		files: map[string]string{
			".gemini/trustedFolders.json": fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, s.project),
			".gemini/settings.json": fmt.Sprintf(`{%s,
				"security": {"auth": {"selectedType": "gemini-api-key"}},
				"model": {"name": "gemini-2.5-flash"},
				"tools": {"useRipgrep": false}
			}`, quietGemini),
		},
	}
}

func qwen(s site) setup {
	return setup{
		env: []string{"OPENAI_BASE_URL=" + s.modelURL + "/v1", "OPENAI_API_KEY=" + Key, "OPENAI_MODEL=scripted"},
		files: map[string]string{
			// Suggestions and memory are off because their requests replay the
			// conversation, and would be answered with a script's next step.
			".qwen/settings.json": fmt.Sprintf(`{%s,
				"security": {"auth": {"selectedType": "openai"}},
				"ui": {"enableFollowupSuggestions": false},
				"memory": {"enableManagedAutoMemory": false},
				"model": {"generationConfig": {"modalities": {"image": true}}},
				"tools": {%s "todoWrite": {"enabled": true}}
			}`, quietGemini, s.ifAsking(`"approvalMode": "default",`)),
		},
	}
}
