package rail

import (
	"strconv"
	"time"
)

func dayOf(t time.Time) time.Time {
	// Where summer time starts at midnight, that hour is missing and Date gives the evening before.
	year, month, day := t.Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, t.Location())
	if start.Day() != day {
		return start.Add(time.Hour)
	}
	return start
}

// dayAfter is the start of the day n days after a day, however long the days between are.
func dayAfter(day time.Time, n int) time.Time { return dayOf(day.Add(12*time.Hour).AddDate(0, 0, n)) }

func dayName(day, today time.Time) string {
	switch {
	case day.Equal(today):
		return "Today"
	case day.Equal(dayAfter(today, -1)):
		return "Yesterday"
	case day.Year() == today.Year():
		return day.Format("Mon 2 Jan")
	}
	return day.Format("2 Jan 2006")
}

var units = []struct {
	length time.Duration
	suffix string
}{{365 * 24 * time.Hour, "y"}, {24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}}

// clock is how long the row's turn has run, or else how long it has been idle, and how long that reading lasts.
func (r *Row) clock(now time.Time) (reading string, lasts time.Duration) {
	// Counted from a whole second, so that all the clocks on screen move in one frame.
	elapsed := now.Sub(time.UnixMilli(r.since).Truncate(time.Second))
	if elapsed < time.Minute && !r.State.Busy() {
		return "now", time.Minute - elapsed
	}
	for _, unit := range units {
		if elapsed >= unit.length {
			return strconv.Itoa(int(elapsed/unit.length)) + unit.suffix, unit.length - elapsed%unit.length
		}
	}
	return "0s", time.Second - elapsed
}

// NextChange is the time until a clock or a day's heading on screen next changes, or 0 if none ever will.
func (r *Rail) NextChange() time.Duration {
	now := r.options.Now()
	end := r.window()
	if r.items == 0 {
		return 0
	}
	next := dayAfter(dayOf(now), 1).Sub(now)
	for place := r.top; place < end; place++ {
		it := r.at(place)
		if twig, found := it.treeRow(); found {
			if twig.Child != nil && twig.Child.Running() {
				next = min(next, now.Truncate(time.Second).Add(time.Second).Sub(now))
			}
		} else if it.row != nil {
			_, lasts := it.row.clock(now)
			next = min(next, lasts)
		}
	}
	return next
}
