//go:build linux

package speed

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"battlelab/acp/acptest/mock"
)

const (
	chunkBytes = 24
	// section is how many chunks come between tool calls.
	section   = 500
	dripRate  = 200
	dripCount = 5 * dripRate
)

var words = strings.Fields(`the a of to in and that is for with when so but each this we it not on buffer parser request handler
	cache index worker queue socket config token retry timeout schema reads writes returns checks stale empty shared pending nested`)

func sentence(random *rand.Rand) string {
	picked := make([]string, 6+random.IntN(11))
	for i := range picked {
		picked[i] = words[random.IntN(len(words))]
	}
	at := 1 + random.IntN(len(picked)-1)
	picked[at] = fmt.Sprintf([]string{"%s", "%s", "`%s()`", "**%s**", "*%s*"}[random.IntN(5)], picked[at])
	return strings.Join(picked, " ") + ". "
}

var code = []string{
	"```go\nfunc load(ctx context.Context, key string) error {\n    row, err := cache.Load(ctx, key, %d)\n    if err != nil {\n" +
		"        return fmt.Errorf(\"load: %%w\", err)\n    }\n    return row.Close()\n}\n```",
	"```python\ndef pending(queue, limit=%d):\n    # oldest first\n    for job in queue[:limit]:\n        if job.stale:\n            yield f'{job}'\n```",
	"```sh\ngit switch -c retry-%d\ngrep -rn 'timeout' ./worker | head\ngo test ./parser/...\n```",
}

// markdown is whole paragraphs, lists, code blocks and headings, of at least a size.
func markdown(seed uint64, size int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var text strings.Builder
	for text.Len() < size {
		switch kind := random.IntN(100); {
		case kind < 50:
			for range 2 + random.IntN(5) {
				text.WriteString(sentence(random))
			}
		case kind < 72:
			for range 3 + random.IntN(4) {
				text.WriteString("- " + sentence(random) + "\n")
			}
		case kind < 90:
			fmt.Fprintf(&text, code[random.IntN(len(code))], random.IntN(1000))
		default:
			text.WriteString("## Stale worker queue")
		}
		text.WriteString("\n\n")
	}
	return text.String()
}

// chunks is a reply of 20,000 chunks as lines on the wire. It is made ahead, so that sending it costs only the writes.
var chunks = sync.OnceValue(func() (lines []string) {
	for seed := range uint64(20_000 / section) {
		text := markdown(seed, section*chunkBytes)
		for i := range section {
			chunk := text[len(text)*i/section : len(text)*(i+1)/section]
			lines = append(lines, mock.UpdateLine("s1", "agent_message_chunk", mock.Content(chunk)))
		}
		call := fmt.Sprintf(`"toolCallId":"call%d"`, seed)
		lines[len(lines)-1] += "\n" + mock.UpdateLine("s1", "tool_call", call, `"title":"Read part.go","kind":"read","status":"in_progress"`) +
			"\n" + mock.UpdateLine("s1", "tool_call_update", call, `"status":"completed"`, mock.Output("42 lines"))
	}
	return lines
})

// An agent answers "flood" with 20,000 chunks at once, and "drip" with 5 s of them at 200 a second.
// "crowd" is a drip of 10 s that begins when the gate opens. Every reply ends in its prompt's [lastWord].
type agent struct {
	flood []byte
	gate  chan struct{}
	// dripped counts the chunks that the client has taken.
	dripped atomic.Int64
}

func newAgent() *agent {
	return &agent{flood: []byte(strings.Join(chunks(), "\n") + "\n"), gate: make(chan struct{})}
}

func lastWord(prompt string) string { return "END" + strings.ToUpper(prompt) + "HERE" }

func (a *agent) serve(wire *mock.Agent) {
	wire.Open()
	for {
		prompt := wire.Prompt().Text()
		switch prompt {
		case "flood":
			_, _ = wire.Write(a.flood) // the wait for the last word fails
		case "drip":
			a.drip(wire, dripCount)
		case "crowd":
			select {
			case <-a.gate:
				a.drip(wire, 2*dripCount)
			case <-time.After(mock.Patience):
			}
		}
		wire.Say("Finished " + lastWord(prompt) + ".\n")
		wire.EndTurn("end_turn")
	}
}

func (a *agent) drip(wire *mock.Agent, count int) {
	start := time.Now()
	for i, line := range chunks()[:count] {
		time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / dripRate)))
		wire.Raw(line)
		a.dripped.Add(1)
	}
}
