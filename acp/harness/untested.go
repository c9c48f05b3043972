package harness

import "strings"

// untested holds the other well-known agents, as the ACP agent registry describes them.
var untested = Catalog{
	listed("amp", "Amp", "AM", "amp-acp", "npm install -g amp-acp"),
	listed("auggie", "Auggie", "AU", "auggie --acp", "npm install -g @augmentcode/auggie", "AUGMENT_DISABLE_AUTO_UPDATE=1"),
	listed("cline", "Cline", "CL", "cline --acp", "npm install -g cline"),
	listed("copilot", "GitHub Copilot", "GH", "copilot --acp", "npm install -g @github/copilot"),
	listed("cursor", "Cursor", "CU", "cursor-agent acp", "curl https://cursor.com/install -fsS | bash"),
	listed("devin", "Devin", "DV", "devin acp", ""),
	listed("droid", "Factory Droid", "FD", "droid exec --output-format acp-daemon", "npm install -g droid", "DROID_DISABLE_AUTO_UPDATE=true"),
	listed("goose", "goose", "GO", "goose acp", ""),
	listed("junie", "Junie", "JU", "junie --acp=true", ""),
	listed("kilo", "Kilo", "KL", "kilo acp", "npm install -g @kilocode/cli"),
	listed("kimi", "Kimi CLI", "KI", "kimi acp", "uv tool install kimi-cli"),
	listed("kiro", "Kiro", "KR", "kiro-cli acp", ""),
	listed("openhands", "OpenHands", "OH", "openhands acp", ""),
	listed("pi", "pi", "PI", "pi-acp", "npm install -g pi-acp"),
	listed("vibe", "Mistral Vibe", "MV", "vibe-acp", "curl -LsSf https://mistral.ai/vibe/install.sh | bash"),
}

func listed(id, name, mark, command, install string, env ...string) Harness {
	h := Harness{ID: id, Name: name, Mark: mark, ACP: strings.Fields(command), Install: install, Env: env}
	// Where ACP is an option of the agent's own program, and not an adapter, the bare program is its own interface.
	if len(h.ACP) > 1 {
		h.Terminal = h.ACP[:1:1]
	}
	return h
}
