package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"

	sdk "github.com/coder/acp-go-sdk"
)

func leadTeam(t *turn) {
	t.say("I will split this scripted audit between subagents. Press the pill on this session's row to watch them.")
	scan := t.delegate("Scan the cart", func(scanner *turn) {
		scanner.say("I will read the total myself, and have its tests looked at.")
		tests := scanner.delegate("Read the tests", func(reader *turn) {
			reader.read("cart/total.go", totalSource)
			reader.say("No test has three small lines, which is where the rounding shows.")
		})
		scanner.read("cart/total.go", totalSource)
		<-tests
		scanner.say("The total is rounded twice, and no test would notice.")
	})
	check := t.delegate("Run the tests", func(runner *turn) {
		runner.pause(8 * beat)
		if runner.run("go test -v ./cart/...", testOutput) {
			runner.say("The tests pass, for what that is worth.")
		} else {
			runner.say("I was not allowed to run the tests.")
		}
	})
	t.delegate("Review the orders", func(reviewer *turn) {
		for order := range 30 {
			reviewer.say(fmt.Sprintf("Order %d adds up.", 1001+order))
			reviewer.pause(4 * beat)
			reviewer.count()
		}
	})
	for _, done := range []<-chan struct{}{scan, check} {
		select {
		case <-done:
		case <-t.ctx.Done():
		}
	}
	t.say("Two subagents have reported: the total is rounded twice. The third goes on after this turn, so the session has not halted yet.")
}

// delegate plays a subagent beside the turn, which it may outlive, and returns a channel that is closed at its end.
func (t *turn) delegate(title string, play func(*turn)) <-chan struct{} {
	t.mu.Lock()
	child := &session{
		id: sdk.SessionId("subagent-" + rand.Text()), dir: t.dir, conn: t.conn, client: t.client, pace: t.pace,
		chosen: maps.Clone(t.chosen), trusted: map[sdk.ToolKind]bool{}, agent: t.agent,
	}
	t.mu.Unlock()
	ctx, cancel := context.WithCancel(t.agent.serving)
	t.agent.mu.Lock()
	t.agent.subagents[child.id] = cancel
	t.agent.mu.Unlock()

	announce := func(state sdk.StateUpdate) {
		t.send(t.lasting(), sdk.SessionUpdate{SubagentUpdate: &sdk.SessionSubagentUpdate{
			SessionId: child.id, Title: sdk.PatchSet(title), State: sdk.PatchSet(state),
			Capabilities: sdk.PatchSet(sdk.SubagentSessionCapabilities{Cancel: &sdk.SessionCancelCapabilities{}}),
		}})
	}
	announce(sdk.StateUpdate{Running: &sdk.StateUpdateRunning{}})
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer cancel()
		own := &turn{session: child, ctx: ctx, cancel: cancel}
		play(own)
		own.count()
		end := sdk.StateUpdateIdle{EndTurn: &sdk.StateUpdateIdleEndTurn{}}
		if ctx.Err() != nil {
			end = sdk.StateUpdateIdle{Cancelled: &sdk.StateUpdateIdleCancelled{}}
		}
		announce(sdk.StateUpdate{Idle: &end})
	}()
	return done
}

// count reports a subagent's tokens so far.
func (t *turn) count() {
	t.update(sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{Used: baseContext/4 + int64(t.said)*bytesPerToken, Size: contextSize}})
}
