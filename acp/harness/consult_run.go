package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"battlelab/acp/process"
)

const serversUnknown = "nothing was sent, as its MCP servers could not be listed to switch them off: %w"

// consultation is one question on its way through a harness's one-shot mode.
type consultation struct {
	Question
	program []string
	env     environ
	// dir is the throw-away folder, and instructions the file in it that holds the question's.
	dir, instructions string
	mask              func(string) string
}

// put runs the program with the chosen model, for which all the harnesses have the same option.
func (c *consultation) put(ctx context.Context, input string, args ...string) ([]byte, error) {
	if c.Model != "" {
		args = append(args, "--model="+c.Model)
	}
	return c.run(ctx, input, args...)
}

// run gives what the program printed, even if it failed. It returns when all that the program started has ended.
func (c *consultation) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	p, err := process.Start(process.Command{Args: slices.Concat(c.program, args), Env: c.env, Dir: c.dir})
	if err != nil {
		return nil, err
	}
	var printed, complaints bytes.Buffer
	var pipes sync.WaitGroup
	pipes.Go(func() {
		_, _ = io.WriteString(p.Stdin, input) // a program that stops reading says why as it fails
		p.Stdin.Close()
	})
	pipes.Go(func() { drain(&printed, p.Stdout) })
	pipes.Go(func() { drain(&complaints, p.Stderr) })
	select {
	case <-p.Exited():
	case <-ctx.Done():
	}
	p.Stop()
	hangUp := func() {
		p.Stdout.Close()
		p.Stderr.Close()
	}
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	pipes.Wait()
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case !p.Succeeded():
		lines := strings.Split(strings.TrimSpace(c.mask(complaints.String())), "\n")
		err = fmt.Errorf("it ended with %s: %s", p.Outcome(), cmp.Or(strings.Join(lines[max(0, len(lines)-8):], "\n"), "no reason was given"))
	}
	return printed.Bytes(), err
}

func drain(into *bytes.Buffer, from io.Reader) {
	_, _ = into.ReadFrom(io.LimitReader(from, 64<<20))
	_, _ = io.Copy(io.Discard, from)
}

// escaped spells a character that a harness would act on in JSON's other way, which means the same to the model.
func escaped(input string, sign rune) string {
	return strings.ReplaceAll(input, string(sign), fmt.Sprintf(`\u%04x`, sign))
}

// quoted is a string in JSON, and so in TOML.
func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
