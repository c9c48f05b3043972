package demo

import (
	_ "embed"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

var (
	//go:embed sample/shop/cart/total.go.txt
	totalSource string
	//go:embed script/fixed.md
	fixSummary string
)

const testOutput = "=== RUN   TestTotal\n" +
	"=== RUN   TestTotal/one_line\n" +
	"=== RUN   TestTotal/three_small_lines\n" +
	"--- \x1b[32mPASS\x1b[0m: TestTotal (0.00s)\n" +
	"ok  \tshop/cart\t0.004s\n"

func fixBug(t *turn) {
	if dir := t.workshop(); dir != nil {
		defer dir.Close()
		if t.current(modeOption) != modePlan {
			compete(t, dir)
			return
		}
	}
	const file = "cart/total.go"
	steps := []string{"Find the cause", "Round once, at the end", "Run the tests"}
	t.think("A total that is off by a cent usually means rounding in more than one place. I should read how lines are added up.")
	t.plan(steps, 0, true)
	t.read(file, totalSource)
	if t.current(modeOption) == modePlan {
		t.plan(steps, 1, false)
		t.say("Each line is rounded before it is added, so I would round only the sum in `" + file + "`. " +
			"In plan mode I stop here; change the mode and ask again to see the rest of this scripted scene.")
		return
	}
	t.say("The rounding happens twice: for each line, and again for the sum. I will fix `" + file + "`.")
	t.plan(steps, 1, true)
	fixed := strings.Replace(totalSource, roundedLine, plainLine, 1)
	if !t.edit(file, totalSource, fixed) {
		t.plan(steps, 1, false)
		t.say("Understood: you rejected the edit, so this scripted scene ends with `" + file + "` as it was.")
		return
	}
	t.plan(steps, 2, true)
	if !t.run("go test -v ./cart/...", testOutput) {
		t.plan(steps, 2, false)
		t.say("Understood: you rejected the command, so this scripted scene ends with the edit untested.")
		return
	}
	t.plan(steps, len(steps), false)
	t.say(fixSummary)
}

// checkFailed is what the sample project's check.sh prints, and a supervisor passes on.
const checkFailed = "scripted check failed"

func mendCheck(t *turn) {
	t.think("The supervisor says that the check still fails. I will take the first failure.")
	t.pause(4 * beat)
	t.say("That would be one failure fewer. This scene changes nothing: the check is scripted too, and passes on its third run.")
}

func watchOrders(t *turn) {
	const orders = 40
	t.say("This scripted turn keeps going until you cancel it or steer it. Try typing a message meanwhile.")
	c := t.start(sdk.SessionUpdateToolCall{Kind: sdk.ToolKindOther, Title: "Watch incoming orders", Status: sdk.ToolCallStatusInProgress})
	for i := 0; i < orders && len(t.interrupted) == 0; i++ {
		c.print(fmt.Sprintf("order %d: total checked\n", 1001+i))
		t.pause(2 * beat)
	}
	select {
	case <-t.interrupted:
	case <-t.ctx.Done():
	}
	c.end(true)
}

func fail(t *turn) {
	t.say("This scripted turn is about to fail on purpose. The session stays usable.")
	t.pause(beat)
	t.err = sdk.NewRequestError(codeInternalError, "Scripted failure: the pretend model is overloaded", nil)
}
