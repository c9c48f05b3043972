package panetest

import (
	"syscall"
	"testing"
	"time"
)

// Bench runs step as a sub-benchmark, and also reports its CPU time, which holds still on a busy machine.
func Bench(b *testing.B, name string, step func(i int)) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		start := cpuTime(b)
		for i := 0; b.Loop(); i++ {
			step(i)
		}
		b.ReportMetric((cpuTime(b)-start).Seconds()*1e3/float64(b.N), "cpu-ms/op")
	})
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
