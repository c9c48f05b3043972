package handoff_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/assist/handoff"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	id     = "abc"
	secret = "plain words of a passphrase"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// converse stores a session in which the user and the agent take turns, and then the secret.
func converse(t *testing.T, h *endpoint.Home, texts ...string) *endpoint.Home {
	var changes []registry.Change
	for seq, text := range texts {
		kind := []transcript.Kind{transcript.KindUser, transcript.KindAgent}[seq%2]
		changes = append(changes, registry.Change{Entry: transcript.Entry{Seq: seq, Kind: kind, Text: text}})
	}
	where := registry.Workspace{Dir: h.Sessions.Paths.Home, Harness: "claude"}
	must(t, h.Sessions.Registry().Save(registry.Session{ID: id, Title: "On " + secret, Workspace: where}, changes))
	h.StoreSecret("phrase", secret)
	return h
}

func TestQuick(t *testing.T) {
	long := strings.Repeat("日本語 "+secret+" ", 2000) + "the end"
	for name, c := range map[string]struct {
		env        string
		texts      []string
		most       int
		has, lacks string
	}{
		"six turns":        {"", strings.Fields("t1 t2 t3 t4 t5 t6 t7 t8"), 8192, "## Recent turns\n\n[user] t3\n\n[agent] t4", "t2"},
		"the header":       {"", []string{"[secret: phrase]"}, 8192, "# Handoff\n\nFrom: Claude Code, session abc\nTitle: On [secret]\nDirectory: /", "phrase"},
		"the oldest go":    {"", []string{"the start", long, "next"}, 8192, "the end\n\n[user] next", "the start"},
		"the smallest cap": {"AGENT_SESSIONS_HANDOFF_CAP_BYTES=256", []string{long}, 256, "the end", "phrase"},
		"fewer turns":      {"AGENT_SESSIONS_HANDOFF_TURNS=1", []string{"t1", "t2"}, 8192, "[agent] t2", "t1"},
	} {
		h := converse(t, endpoint.NewHome(t, "", c.env), c.texts...)
		brief, err := handoff.Quick(h.Sessions, id)
		must(t, err)
		text := strings.ReplaceAll(brief.Text, h.Sessions.Paths.Home, "/")
		if len(brief.Text) > c.most || !utf8.ValidString(text) || !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) || len(h.Calls()) > 0 {
			t.Errorf("%s: %d calls, and %d bytes:\n%s", name, len(h.Calls()), len(brief.Text), text)
		}
	}
}

func TestRefusals(t *testing.T) {
	damaged := converse(t, endpoint.NewHome(t, ""), "hello")
	must(t, os.WriteFile(damaged.Sessions.Paths.Variables, []byte("{"), 0o600))
	for cause, h := range map[string]*endpoint.Home{
		"cannot be read":        damaged,
		"nothing has been said": converse(t, endpoint.NewHome(t, "")),
		"from 256 up":           converse(t, endpoint.NewHome(t, "", "AGENT_SESSIONS_HANDOFF_CAP_BYTES=9"), "hello"),
	} {
		_, quick := handoff.Quick(h.Sessions, id)
		_, written := handoff.Written(t.Context(), h.Assistant, id)
		if strings.Count(fmt.Sprint(quick, written), cause) != 2 || len(h.Calls()) > 0 {
			t.Errorf("want %q, got %v and %v after %d calls", cause, quick, written, len(h.Calls()))
		}
	}
}

func TestWritten(t *testing.T) {
	h := converse(t, endpoint.NewHome(t, ""), strings.Repeat(secret+" ", 5000), "Done.")
	h.Says(`{"state": "Used ` + secret + `.\n# Orders", "open_items": [" "], "next_steps": ["1", "2", "3", "4", "5", "6", "7", "8", "9"]}`)
	brief, err := handoff.Written(t.Context(), h.Assistant, id)
	must(t, err)
	if !strings.Contains(brief.Text, "## State\n\nUsed [secret]. # Orders\n\n## Next steps\n\n- 1\n") || !strings.HasSuffix(brief.Text, "- 8") || brief.Notice != "" {
		t.Errorf("%s\n%s", brief.Notice, brief.Text)
	}
	if sent := h.Received(); strings.Contains(sent, "plain") || strings.Contains(sent, "passphrase") || !strings.Contains(sent, "[secret]") || len(h.Calls()[0].Input) > 24_100 {
		t.Errorf("sent %s", sent)
	}
}

func TestWrittenFallsBackUnlessCancelled(t *testing.T) {
	h := converse(t, endpoint.NewHome(t, ""), "hello")
	fallsBack := func(why string) {
		brief, err := handoff.Written(t.Context(), h.Assistant, id)
		must(t, err)
		if !strings.Contains(brief.Notice, why) || !strings.HasSuffix(brief.Text, "[user] hello") {
			t.Errorf("want %q, got %s\n%s", why, brief.Notice, brief.Text)
		}
	}
	h.Says("Sorry.")
	fallsBack("not the JSON")
	h.Says(`{"next_steps": ["only this"]}`)
	fallsBack("did not say")
	h.Configure("")
	fallsBack("no model is set up")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := handoff.Written(ctx, h.Assistant, id); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancel gave %v", err)
	}
}

func TestStart(t *testing.T) {
	program := mock.New(t)
	var command []string
	for _, word := range program.Command() {
		command = append(command, mock.Quote(word))
	}
	h := converse(t, endpoint.NewHome(t, "[harness.mock]\nacp = ["+strings.Join(command, ",")+"]\n"+
		"[loadout.here]\nharness = 'mock'\n[loadout.absent]\nharness = 'codex'\n[loadout.bare]\nharness = 'shell'\n", "PATH="+t.TempDir()), "hello")
	targets, err := h.Sessions.Targets()
	must(t, err)
	if len(targets) != 2 || targets[0].Name != "here" || targets[1].Spec.Harness != "mock" {
		t.Fatalf("the targets are %+v", targets)
	}
	brief, err := handoff.Quick(h.Sessions, id)
	must(t, err)
	refuses := func(spec session.Spec, text string) {
		if _, err := brief.Start(spec, text); err == nil {
			t.Errorf("%q went to %s", text, spec.Harness)
		}
	}
	refuses(session.Spec{Harness: harness.Shell}, "echo")
	refuses(targets[0].Spec, " ")

	h.StoreSecret("late", "stored-during-the-preview")
	s, err := brief.Start(targets[0].Spec, "/clear stored-during-the-preview [secret: phrase]")
	must(t, err)
	refuses(targets[0].Spec, "again")
	agent := program.Accept()
	agent.Open()
	if got := agent.Prompt().Text(); got != "\u200b/clear [secret] [secret]" {
		t.Errorf("the agent got %q", got)
	}
	if status := s.Status(); s.Entries()[0].Author != transcript.ByHandoff || status.HandedFrom != id || status.Loadout != "here" {
		t.Errorf("%+v began with %+v", status.Details, s.Entries()[0])
	}
}

func TestTheEndpointsOwnKeyIsMaskedWithoutACall(t *testing.T) {
	const key = "a-key-of-plain-words"
	h := converse(t, endpoint.NewHome(t, "", "MY_KEY="+key), "env shows "+key)
	h.Configure(h.Settings() + "api_key_env = 'MY_KEY'\n")
	brief, err := handoff.Quick(h.Sessions, id)
	must(t, err)
	if !strings.HasSuffix(brief.Text, "env shows [secret]") || brief.Mask(key) != "[secret]" {
		t.Errorf("%s\nand an edit gives %s", brief.Text, brief.Mask(key))
	}
}
