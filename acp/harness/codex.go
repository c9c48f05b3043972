package harness

import (
	"battlelab/acp"
	"battlelab/store/transcript"
)

var codex = Harness{
	ID: "codex", Name: "Codex", Mark: "CX",
	ACP: []string{"codex-acp"}, Terminal: []string{"codex"},
	Install: "npm install -g @agentclientprotocol/codex-acp",
	SignIn:  "codex-acp cli login",
	Tested:  "2.14.1", minVersion: "2.2.2",
	Asking:        []string{"read-only"},
	CommandsRunOn: true,
	Helper:        "/codex-code-mode-host",
	nesting:       []string{"CODEX_THREAD_ID"},
	dialect:       codexDialect, reader: codexReader, below: codexBelow, ui: codexUI, Forks: true,
	consultant: codexConsultant, outfitter: codexOutfitter,
}

type codexMeta struct {
	Codex struct {
		ThreadStatus struct{ Type string }
		Error        struct {
			Message   string
			WillRetry bool
		}
	}
}

func codexDialect(update acp.Update, event transcript.Event, emit func(transcript.Event)) {
	if call, ok := event.(transcript.ToolUpdate); ok && call.ExitCode == nil {
		// A command that it reports as a read or a search has its exit code here.
		call.ExitCode = acp.Peek[struct {
			Code *int `json:"exit_code"`
		}](update.RawOutput).Code
		event = call
	}
	emit(event)
	if update.Kind != "session_info_update" {
		return
	}
	switch meta := acp.Peek[codexMeta](update.Meta).Codex; {
	case meta.ThreadStatus.Type == "systemError":
		// This is the only sign: the error's text comes as a reply, and the turn ends as if it had gone well.
		emit(transcript.TurnFailing{})
	case meta.Error.WillRetry:
		emit(transcript.Notice{Level: transcript.Warning, Text: meta.Error.Message})
	}
}
