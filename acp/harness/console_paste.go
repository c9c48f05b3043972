package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"battlelab/acp/process"
)

// Paste is a message for a console.
type Paste struct {
	Text string
	// Images are absolute paths.
	Images []string
	// Command is set when a leading / or ! is meant as one.
	Command bool
	// Discard is set when the user has agreed to lose half-typed text.
	Discard bool
}

// quits reports whether a message is only a word on which most harnesses end.
func (p Paste) quits() bool {
	return !p.Command && slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, strings.TrimSpace(p.Text))
}

// keystrokes turns a message into what is written before the Enter, a write for each paste.
func (u ui) keystrokes(p Paste, bracketed, raw bool) ([]string, error) {
	parts := u.arrange(p)
	whole := strings.Join(parts, "\n")
	tooLong := func(line string) bool { return len(line) > process.LongestLine }
	switch {
	case len(parts) == 0:
		return nil, errors.New("the message is empty")
	case !raw && slices.ContainsFunc(strings.Split(whole, "\n"), tooLong):
		return nil, fmt.Errorf("nothing was sent: the terminal would cut a line of over %d bytes for this program; shorten it, or wait for the program's own prompt", process.LongestLine)
	case (!bracketed || !raw) && strings.Contains(whole, "\n"):
		return nil, errors.New("nothing was sent: this program does not take pastes, and would run each line by itself; send one line at a time")
	case !bracketed || !raw:
		return []string{strings.ReplaceAll(whole, "\t", " ")}, nil
	}
	for i, part := range parts {
		parts[i] = "\x1b[200~" + part + "\x1b[201~"
	}
	return parts, nil
}

func (u ui) arrange(p Paste) []string {
	text := strings.TrimRight(inert(p.Text), "\n")
	if start := strings.TrimSpace(text); start == "" {
		text = ""
	} else if !p.Command && strings.ContainsAny(start[:1], "/!") {
		text = u.asText(text)
	}
	// Such a last word opens a completion or continues the line, either of which takes the Enter.
	if last := text[strings.LastIndexAny(text, " \t\n")+1:]; strings.ContainsAny(last, `@$\`) || strings.IndexAny(last, "/:#") == 0 {
		text += " "
	}
	var images []string
	for _, path := range p.Images {
		images = append(images, inert(path))
	}
	parts := []string{strings.TrimLeft(strings.Join(append([]string{text}, images...), "\n"), "\n")}
	if u.pastes != nil {
		parts = u.pastes(text, images)
	}
	if len(images) > 0 && text == "" && u.pastes == nil && !p.Command {
		parts[0] = " " + parts[0]
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// asText keeps a leading / or ! from making a command.
func (u ui) asText(text string) string {
	if u.literal != nil {
		return u.literal(text)
	}
	return " " + text
}

// inert shows control characters as their pictures, so that none is a key or ends the paste.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '␀' + r
		}
		return unicode.ReplacementChar
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
