// Package check runs a command whose exit status says whether some work is done.
package check

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/acp/harness"
	"battlelab/acp/process"
	"battlelab/acp/session"
)

const (
	// DefaultTimeout is for a command that names none.
	DefaultTimeout = 10 * time.Minute
	// TailSize is the most bytes of output in a result.
	TailSize = 8000
	// More is kept than is shown, so that a secret that the cut runs through is still recognised.
	kept = 256 << 10
)

// Command is a line for the user's shell.
type Command struct {
	Line, Dir string
	Timeout   time.Duration
}

// Result is how a command went. Its text is clean and masked.
type Result struct {
	Passed bool
	// Outcome is such as "exit status 1", and Output the end of both its streams.
	Outcome, Output string
	Took            time.Duration
}

// Run returns once the command and all that it started have ended. One that runs out of time has
// failed; the error is for one that could not start, or that ctx called off.
func Run(ctx context.Context, sessions *session.Manager, command Command) (Result, error) {
	began, timeout := time.Now(), cmp.Or(command.Timeout, DefaultTimeout)
	p, err := process.Start(harness.ShellCommand(sessions.Env, command.Dir, command.Line))
	if err != nil {
		return Result{}, fmt.Errorf("the check could not start in %s: %w", command.Dir, err)
	}
	p.Stdin.Close()
	var stdout, stderr tail
	var reading sync.WaitGroup
	reading.Go(func() { stdout.drain(p.Stdout) })
	reading.Go(func() { stderr.drain(p.Stderr) })

	result := Result{Outcome: fmt.Sprintf("no end within %v", timeout)}
	select {
	case <-p.Exited():
		result.Passed, result.Outcome = p.Succeeded(), p.Outcome()
	case <-time.After(timeout):
	case <-ctx.Done():
	}
	result.Took = time.Since(began)
	p.Stop()
	reading.Wait()
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	if err := sessions.RereadSecrets(); err != nil {
		return Result{}, fmt.Errorf("the check's output is withheld, as the secrets to mask cannot be read: %w", err)
	}
	// The streams stay apart: mixed, one could split a secret in the other, and no two runs would read alike.
	out, errs := stdout.masked(sessions), stderr.masked(sessions)
	errs = digest.End(errs, max(TailSize/2, TailSize-len(out)-1))
	result.Output = strings.TrimSpace(digest.End(out, TailSize-len(errs)-1) + "\n" + errs)
	return result, nil
}

// tail is the end of a stream.
type tail struct {
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.data = append(t.data, p...); len(t.data) > 2*kept {
		t.data, t.cut = t.data[:copy(t.data, t.data[len(t.data)-kept:])], true
	}
	return len(p), nil
}

func (t *tail) drain(stream io.ReadCloser) {
	defer stream.Close()
	_, _ = io.Copy(t, stream) // what came before an error is all there is
}

func (t *tail) masked(sessions *session.Manager) string {
	text := digest.Mask(sessions.Redactor, string(t.data))
	if t.cut { // its start may be half a secret, however little the cleaning has left
		text = digest.End(text, len(text)/2)
	}
	return strings.TrimSpace(text)
}
