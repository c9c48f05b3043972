package acp

import (
	"cmp"
	"strings"
	"time"

	"battlelab/store/transcript"
)

// methodQuota tells of the account's usage limits. It is a draft of the protocol that the SDK does not have yet.
const methodQuota = "quota/status_update"

type quotaPool struct {
	PoolID, Label, State string
	Meters               []quotaMeter
}

type quotaMeter struct {
	MeterID, Label, Window, ResetsAt, Status, Unit string
	UsedPercent, Used, Limit, Remaining            *float64
}

func limits(line []byte) transcript.Limits {
	var list transcript.Limits
	for _, pool := range Peek[struct{ Params struct{ Pools []quotaPool } }](line).Params.Pools {
		name, explained := cmp.Or(pool.Label, pool.PoolID), false
		for _, meter := range pool.Meters {
			limit := meter.limit(name)
			list, explained = append(list, limit), explained || limit.Reached
		}
		if pool.State == "exhausted" && !explained {
			list = append(list, transcript.Limit{Pool: name, Name: "Allowance", Reached: true})
		}
	}
	return list
}

func (m quotaMeter) limit(pool string) transcript.Limit {
	limit := transcript.Limit{
		Pool: pool, Name: cmp.Or(m.Label, windowName(m.Window), m.MeterID),
		Percent: m.UsedPercent, Remaining: m.Remaining, Unit: m.Unit, Reached: m.Status == "exceeded",
	}
	if m.UsedPercent == nil && m.Used != nil && value(m.Limit) > 0 {
		limit.Percent = new(100 * *m.Used / *m.Limit)
	}
	limit.Resets, _ = time.Parse(time.RFC3339, m.ResetsAt) // zero where it is not given
	return limit
}

// windowName names a limit after its ISO 8601 period, such as PT5H or P7D.
func windowName(period string) string {
	if period == "" {
		return ""
	}
	return strings.ToLower(strings.TrimLeft(period, "PT")) + " limit"
}
