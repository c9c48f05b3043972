//go:build linux

package speed

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"time"
)

// A kind is a unit, and the way from samples to the figure that is judged.
type kind struct {
	unit string
	// percentile picks the figure.
	percentile float64
	// moreIsBetter turns the target into a floor.
	moreIsBetter bool
}

var (
	wait    = kind{unit: "ms", percentile: 50}
	keys    = kind{unit: "ms", percentile: 99}
	cpu     = kind{unit: "s", percentile: 50}
	memory  = kind{unit: "MiB", percentile: 50}
	through = kind{unit: "MB/s", percentile: 50, moreIsBetter: true}
)

// frame is one at 60 Hz, in milliseconds.
const frame = 16.7

// A line is a row of the table.
type line struct {
	measure string
	kind
	target float64
	peer   string

	samples []sample
	// remark follows the detail.
	remark string
}

type sample struct {
	value float64
	note  string
}

var table []*line

func declare(measure string, k kind, target float64, peer string) *line {
	table = append(table, &line{measure: measure, kind: k, target: target, peer: peer})
	return table[len(table)-1]
}

var (
	launchEmpty  = declare("Launch to ready to type", wait, 35, "76 ms (Crush)")
	launchStored = declare("The same with 10,000 sessions stored", wait, 35, "")
	idleMemory   = declare("Memory, idle", memory, 20, "41 MiB (agent-deck)")
	idleCPU      = declare("CPU, idle for 5 s", cpu, 0, "0 (Hydra)")
	idleCPULive  = declare("The same with 20 live sessions", cpu, 0, "")
	keyStreaming = declare("Key to screen while 200 chunks a second stream in, p99", keys, 10, "22 ms (Crush)")
	keyIdle      = declare("Key to screen, idle, p99", keys, 10, "2 ms (Hydra)")
	keyFlooded   = declare("Key to screen after 20,000 chunks, p99", keys, 10, "1 ms (Hydra)")
	keyStored    = declare("Key to screen with 10,000 sessions stored, p99", keys, 10, "")
	keyLong      = declare("Key to screen in a 50,000-event conversation, p99", keys, 10, "")
	streamCPU    = declare("CPU for the 5 s stream", cpu, 0.6, "1.28 s (Crush)")
	floodTime    = declare("20,000 chunks (485 kB of Markdown) to the last word", wait, 200, "3,050 ms (Crush)")
	floodMasked  = declare("The same with 100 secrets to mask", wait, 200, "")
	floodMemory  = declare("Memory after 20,000 chunks", memory, 50, "243 MiB (Crush)")
	switchTime   = declare("Switch session", wait, frame, "")
	resizeTime   = declare("Resize", wait, frame, "")
	pickerTime   = declare("Open the picker on 200 templates", wait, frame, "")
	keyDraft     = declare("Key to screen in a 100,000-character draft, p99", keys, frame, "")
	openTime     = declare("Open a stored 50,000-event conversation", wait, 50, "")
	searchCommon = declare("Search 1,000,000 messages: a common word", wait, 50, "")
	searchRare   = declare("The same: an uncommon word", wait, 50, "")
	searchTwo    = declare("The same: two uncommon words", wait, 50, "")
	searchAbsent = declare("The same: a word that is not there", wait, 50, "")
	keyCrowd     = declare("Key to screen with 50 sessions streaming, p99", keys, 10, "")
	crowdMemory  = declare("Memory with 50 sessions streaming", memory, 150, "")
	redaction    = declare("`redact` with 100 secrets, all forms", through, 200, "")
	renderTime   = declare("`template render`", wait, 15, "")
)

func (l *line) add(value float64, note string) { l.samples = append(l.samples, sample{value, note}) }

func (l *line) took(times ...time.Duration) {
	for _, t := range times {
		l.add(t.Seconds()*1000, "")
	}
}

func (l *line) at(percentile float64) sample {
	sorted := slices.SortedFunc(slices.Values(l.samples), func(a, b sample) int { return cmp.Compare(a.value, b.value) })
	return sorted[int(math.Ceil(float64(len(sorted))*percentile/100))-1]
}

// round keeps a tenth of most units and a millisecond of CPU time. The figure is judged as it is shown.
func (k kind) round(value float64) float64 {
	if k == cpu {
		return math.Round(value*1000) / 1000
	}
	return math.Round(value*10) / 10
}

func (k kind) show(value float64) string {
	return strconv.FormatFloat(k.round(value), 'f', -1, 64) + " " + k.unit
}

func (l *line) String() string {
	figure := l.at(l.percentile)
	switch l.kind {
	case keys:
		figure.note = fmt.Sprintf("median %s; %d keys", l.show(l.at(50).value), len(l.samples))
	case wait:
		figure.note = fmt.Sprintf("worst of %d: %s", len(l.samples), l.show(l.at(100).value))
	}
	met := "**no**"
	if value := l.round(figure.value); value == l.target || value > l.target == l.moreIsBetter {
		met = "yes"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |", l.measure, l.peer, l.show(l.target), l.show(figure.value), met, figure.note+l.remark)
}

// printTable leaves out the lines that were not measured.
func printTable(out io.Writer) {
	fmt.Fprint(out, "\n| Measure | Peer | Target | battlelab | Met | Detail |\n|---|---|---|---|---|---|\n")
	for _, l := range table {
		if len(l.samples) > 0 {
			fmt.Fprintln(out, l)
		}
	}
}
