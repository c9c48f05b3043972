package typed_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkGather reads 1 GB of Claude's and Codex's transcripts, all of it recent and in scope.
// The peak is the whole process's, so run one case at a time.
func BenchmarkGather(b *testing.B) {
	for _, c := range []struct {
		name          string
		files, output int
	}{{"small", 20_000, 4 << 10}, {"huge", 4, 64 << 20}} {
		b.Run(c.name, func(b *testing.B) {
			h, size := newHome(b), int64(0)
			for i := range c.files {
				size += h.bulk(i, 1<<30/c.files, c.output)
			}
			b.SetBytes(size)
			before, _ := usage(b)
			for b.Loop() {
				if all := h.gather(); all.Sessions < min(c.files, 50) || all.Notes != nil {
					b.Fatalf("%d sessions, %q", all.Sessions, all.Notes)
				}
			}
			after, peak := usage(b)
			b.ReportMetric((after-before).Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(float64(peak>>20), "peak-MB")
		})
	}
}

func usage(b *testing.B) (cpu time.Duration, peak int64) {
	var used syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	if runtime.GOOS != "darwin" {
		used.Maxrss <<= 10
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), used.Maxrss
}

// bulk writes turns of a message with a picture, and a tool's output, each with so many bytes of bulk.
func (h home) bulk(n, size, output int) int64 {
	const text, code, picture = "please look at the failing test in package %d, fix it, and tell me why it failed", `if a == \"b\" { return nil }\n  `, "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"
	path, header := fmt.Sprintf(".claude/projects/p%d/%d.jsonl", n%50, n), ""
	prompt := `{"type":"user","message":{"content":[{"type":"text","text":"%[2]s"},{"type":"image","source":{"data":"BULK"}}]},"timestamp":%[1]s,"cwd":"/project"}`
	result := `{"type":"user","message":{"content":[{"tool_use_id":"a","type":"tool_result","content":"BULK"}]}}`
	if n%2 == 1 {
		path, header = fmt.Sprintf(".codex/sessions/2027/01/%d/rollout-%d.jsonl", n%30, n), fmt.Sprintf(`{"type":"session_meta","payload":{"id":"%d","cwd":"/project"}}`+"\n", n)
		prompt = `{"timestamp":%s,"type":"event_msg","payload":{"type":"user_message","message":"%s","images":["BULK"]}}`
		result = `{"type":"response_item","payload":{"type":"function_call_output","output":"BULK"}}`
	}
	must(h.t, os.MkdirAll(filepath.Dir(h.path(path)), 0o700))
	file, err := os.Create(h.path(path))
	must(h.t, err)
	defer file.Close()
	out := bufio.NewWriterSize(file, 64<<10)
	written, _ := out.WriteString(header)
	put := func(line, filler string) {
		before, after, _ := strings.Cut(line, "BULK")
		_, _ = out.WriteString(before) // Flush reports a failure
		for range output / len(filler) {
			_, _ = out.WriteString(filler)
		}
		_, _ = out.WriteString(after + "\n")
		written += len(line) - len("BULK") + 1 + output/len(filler)*len(filler)
	}
	for turn := 0; written < size; turn++ {
		put(fmt.Sprintf(prompt, quote(h.now.Add(-time.Duration(n*10+turn)*time.Second)), fmt.Sprintf(text, n*10+turn)), picture)
		put(result, code)
	}
	must(h.t, out.Flush())
	return int64(written)
}
