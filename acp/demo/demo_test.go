package demo_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/acp/demo"
	"battlelab/store"
	"battlelab/store/library"
)

func TestBugFix(t *testing.T) {
	type choices = []sdk.PermissionOptionId
	tests := []struct {
		name    string
		mode    sdk.SessionConfigValueId
		choices choices
		asked   int
		stop    sdk.StopReason
		want    []string
	}{
		{"allowed", "default", choices{"allow", "allow"}, 2, "end_turn", []string{
			"agent_thought_chunk", `"plan"`, `"diff"`, "/shop/cart/total.go", "terminal_output_delta", `"exit_code":0`,
			"The tests pass", `"title":"Fix checkout total"`, `"currency":"USD"`,
		}},
		{"edit rejected", "default", choices{"reject"}, 1, "end_turn", []string{"you rejected the edit", `"failed"`}},
		{"command rejected", "default", choices{"allow", "reject"}, 2, "end_turn", []string{"you rejected the command"}},
		{"cancelled while asking", "default", nil, 1, "cancelled", []string{`"failed"`}},
		{"auto", "auto", nil, 0, "end_turn", []string{"The tests pass"}},
		{"plan", "plan", nil, 0, "end_turn", []string{"In plan mode I stop here"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := connect(t, capable, test.choices...)
			c.must(c.set("mode", test.mode))
			if stop := c.prompt("Please FIX the error."); stop != test.stop || len(c.asked) != test.asked {
				t.Errorf("%s after %d requests, want %s after %d", stop, len(c.asked), test.stop, test.asked)
			}
			c.expect(test.want...)
		})
	}
}

func TestAlwaysLastsForThatKindOfTool(t *testing.T) {
	c := connect(t, capable, "always", "allow", "allow")
	c.prompt("fix")
	c.prompt("fix")
	if len(c.asked) != 3 {
		t.Errorf("asked %d times, want once for the edits and once for each command", len(c.asked))
	}
}

func TestEcho(t *testing.T) {
	c := connect(t, capable)
	c.prompt("A *prefix* ```\n  kept", sdk.ImageBlock("AAAAAA==", "image/png"))
	c.expect("scripted", "``````\nA *prefix* ```\n  kept\n``````", "image/png, 4 bytes", `"type":"image"`, "**markdown**")
	c.await(`"name":"compact"`)
}

func TestQuestion(t *testing.T) {
	c := connect(t, capable)
	c.answer.Accept = &sdk.CreateElicitationAccept{Content: map[string]sdk.ElicitationContentValue{
		"channel": sdk.NewElicitationContentValueString("beta"), "notify": sdk.NewElicitationContentValueBoolean(false),
	}}
	c.prompt("/question")
	c.expect("Channel: beta", "Headline: not given", "Notify the team: no")

	c = connect(t, capable)
	c.answer.Decline = &sdk.CreateElicitationDecline{}
	c.prompt("/question")
	c.expect("you declined")
}

func TestLongTurn(t *testing.T) {
	start := func(t *testing.T) (*client, <-chan sdk.StopReason) {
		c, stopped := connect(t, capable), make(chan sdk.StopReason, 1)
		go func() { stopped <- c.prompt("long") }()
		c.await("order 1040")
		return c, stopped
	}
	t.Run("cancelled", func(t *testing.T) {
		c, stopped := start(t)
		c.must(c.conn.Cancel(t.Context(), sdk.CancelNotification{SessionId: c.session.SessionId}))
		if stop := <-stopped; stop != sdk.StopReasonCancelled {
			t.Errorf("stopped with %s", stop)
		}
		c.expect(`"failed"`)
	})
	t.Run("steered", func(t *testing.T) {
		c, stopped := start(t)
		steer := func(want string) {
			answer, err := c.conn.CallExtension(t.Context(), "_session/steering", c.request("turn left"))
			if err != nil || !strings.Contains(string(answer), want) {
				t.Fatalf("steering = %s, %v; want %s", answer, err, want)
			}
		}
		steer("injected")
		if stop := <-stopped; stop != sdk.StopReasonEndTurn {
			t.Errorf("stopped with %s", stop)
		}
		c.expect("You steered", "turn left")
		steer("promptRequired")
	})
}

func TestSessionOutlivesAnError(t *testing.T) {
	c := connect(t, capable)
	if _, err := c.conn.Prompt(t.Context(), c.request("error")); err == nil || !strings.Contains(err.Error(), "Scripted failure") {
		t.Errorf("error = %v", err)
	}
	c.prompt("compact")
	c.expect(`"notice"`, "compaction_update", `"completed"`)
}

func TestPlainClientGetsOnlyWhatItTakes(t *testing.T) {
	c := connect(t, sdk.ClientCapabilities{}, "allow", "allow")
	for _, keyword := range []string{"fix", "question", "compact", "markdown"} {
		c.prompt(keyword)
	}
	c.expect("=== RUN", "needs a client that can show forms", "# A tour of the shop")
	for _, extra := range []string{"terminal_", `"notice"`, "compaction_update"} {
		if strings.Contains(c.seen(), extra) {
			t.Errorf("got %s without asking for it", extra)
		}
	}
}

func TestLoadAndOptions(t *testing.T) {
	c := connect(t, capable)
	c.session.SessionId = "from-another-day"
	if c.set("effort", "low") == nil {
		t.Error("an unknown session took an option")
	}
	loaded, err := c.conn.LoadSession(t.Context(), sdk.LoadSessionRequest{SessionId: c.session.SessionId, Cwd: "/shop", McpServers: []sdk.McpServer{}})
	c.must(err)
	if len(loaded.ConfigOptions) != 3 || loaded.Modes.CurrentModeId != "default" {
		t.Errorf("loaded %+v", loaded)
	}
	if c.set("mode", "reckless") == nil || c.set("colour", "red") == nil {
		t.Error("an unknown option or value was taken")
	}
	c.must(c.set("effort", "low"))
	_, err = c.conn.SetSessionMode(t.Context(), sdk.SetSessionModeRequest{SessionId: c.session.SessionId, ModeId: "auto"})
	c.must(err)
	c.prompt("fix")
	c.expect(`"currentValue":"auto"`, "The tests pass")
	if seen := c.seen(); strings.Contains(seen, "agent_thought_chunk") || strings.Contains(seen, "session_info_update") {
		t.Error("a loaded session at low effort reasoned or was given a new title")
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	in, _ := io.Pipe()
	defer in.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := demo.Serve(ctx, in, io.Discard, demo.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("Serve = %v", err)
	}
}

func TestSeededTemplatesPlayTheirScenes(t *testing.T) {
	c := connect(t, capable)
	paths, err := store.Under(t.TempDir())
	c.must(err)
	project, err := demo.Seed(paths)
	c.must(err)
	_, err = os.Stat(filepath.Join(project, "cart", "total.go"))
	c.must(err)
	if _, err := demo.Seed(paths); !errors.Is(err, os.ErrExist) {
		t.Errorf("seeding over a library = %v, want a refusal", err)
	}
	snapshot, err := library.Open(paths).Load()
	c.must(err)
	if len(snapshot.Notices) > 0 {
		t.Fatal(snapshot.Notices)
	}
	for id, title := range map[string]string{
		"fix-a-bug": "Fix checkout total", "explain-the-code": "Tour of the shop", "plan-a-release": "Plan a release",
		"watch-the-orders": "Watch the orders", "free-up-context": "Compact the context",
	} {
		template, err := snapshot.Find(id)
		c.must(err)
		values := map[string]string{}
		if id == "plan-a-release" {
			values["version"] = "1.4.0"
		}
		message, err := snapshot.Assemble(template, values)
		c.must(err)
		player := connect(t, capable)
		go func() { _, _ = player.conn.Prompt(t.Context(), player.request(message.Body())) }()
		player.await("session_info_update")
		player.expect(`"title":"` + title + `"`)
	}
}
