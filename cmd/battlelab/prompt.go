package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"battlelab/store"
	"battlelab/vault"
)

var errCancelled = errors.New("cancelled")

func onTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// interruptible gives up on a read when ctx ends, since main catches the signals that would end it.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", errCancelled
	}
}

// readInput reads all of standard input.
func (c *console) readInput(limit int64) (string, error) {
	return interruptible(c.ctx, func() (string, error) { return store.DecodeText(os.Stdin, "standard input", limit) })
}

// converse lends the terminal to read, with line editing, and puts it back however that ends.
func (c *console) converse(read func(*term.Terminal) (string, error)) (string, error) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	if c.terminal == nil { // kept, as it holds what was typed ahead
		c.terminal = term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{os.Stdin, os.Stderr}, "")
	}
	c.terminal.SetBracketedPasteMode(true)
	text, err := interruptible(c.ctx, func() (string, error) { return read(c.terminal) })
	c.terminal.SetBracketedPasteMode(false)
	restored := term.Restore(fd, before)
	if errors.Is(err, io.EOF) || errors.Is(err, errCancelled) {
		fmt.Fprintln(os.Stderr)
		err = errCancelled
	}
	return text, errors.Join(err, restored)
}

// readAnswer goes on through a paste of several lines, whose rest would otherwise reach the shell.
func readAnswer(readLine func() (string, error)) (string, error) {
	var lines []string
	for {
		line, err := readLine()
		if lines = append(lines, line); !errors.Is(err, term.ErrPasteIndicator) {
			return strings.TrimRight(strings.Join(lines, "\n"), "\n"), err
		}
	}
}

func (c *console) ask(prompt string) (string, error) {
	return c.converse(func(t *term.Terminal) (string, error) {
		t.SetPrompt(c.redactor.Text(prompt))
		return readAnswer(t.ReadLine)
	})
}

func (c *console) askHidden(prompt string) (string, error) {
	return c.converse(func(t *term.Terminal) (string, error) {
		prompts := []string{c.redactor.Text(prompt)}
		return readAnswer(func() (string, error) {
			shown := prompts[len(prompts)-1]
			prompts = append(prompts, "… ")
			return t.ReadPassword(shown)
		})
	})
}

// confirm is false unless a person at a terminal says yes.
func (c *console) confirm(question string) bool {
	if !onTerminal() {
		return false
	}
	answer, err := c.ask(question + " [y/N] ")
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes")
}

// readValue asks on a terminal, and otherwise takes standard input without its final line break.
func (c *console) readValue(ask func(string) (string, error), prompt string) (string, error) {
	const limit = 64 << 10
	if onTerminal() {
		return ask(prompt)
	}
	text, err := c.readInput(limit)
	return strings.TrimRight(text, "\n"), err
}

func (c *console) readSecret(prompt string) (vault.Secret, error) {
	value, err := c.readValue(c.askHidden, prompt)
	c.redactor.Add(value)
	return vault.NewSecret(value), err
}
