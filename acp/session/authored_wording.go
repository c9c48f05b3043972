package session

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"battlelab/redact"
	"battlelab/store/library"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	// wordingSize is how many bytes tell one message from another, and tellingSize how many a message's start needs to.
	wordingSize, tellingSize = 160, 32
	wordingEnd               = "."
)

var imageLabel = regexp.MustCompile(`\[Image #?\d+\]`)

// wording is the first letters and digits of a masked message, which no route or harness changes, and then [wordingEnd].
func wording(text string) string {
	if strings.Contains(text, "[") {
		text = imageLabel.ReplaceAllString(library.ReplaceMasks(text, redact.Placeholder), "")
	}
	var letters strings.Builder
	for _, r := range text {
		if letters.Len() >= wordingSize {
			break
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters.WriteRune(r)
		}
	}
	return letters.String() + wordingEnd
}

// authors knows the messages that we sent for anyone but the user, wherever a copy of one turns up: in a fork,
// in an import, or in a terminal's turn that has not ended and so has yet to be given its author.
type authors struct {
	// others has how their wordings start, and sizes the lengths of those starts.
	others map[string]bool
	sizes  []int
	// typed has the session and wording of what the user is known to have sent.
	typed map[[2]string]bool
}

func newAuthors(redactor *redact.Redactor, inputs map[string][]transcript.Entry, sent []registry.Sent) authors {
	a := authors{others: map[string]bool{}, typed: map[[2]string]bool{}}
	other := func(text string, images []transcript.Image) {
		start := wording(redactor.Text(Message{Text: text, Images: images}.Body()))
		if start != wordingEnd && (len(start) > tellingSize || len(images) > 0) {
			start = strings.TrimSuffix(start, wordingEnd) // the harness's copy may go on, as with a picture's path
		}
		if a.others[start] = true; !slices.Contains(a.sizes, len(start)) {
			a.sizes = append(a.sizes, len(start))
		}
	}
	for _, entries := range inputs {
		for _, entry := range entries {
			if entry.Author != transcript.ByUser {
				other(entry.Text, entry.Images)
			}
		}
	}
	for _, message := range sent {
		if message.Author != transcript.ByUser {
			other(message.Text, message.Images)
		} else {
			a.typed[[2]string{message.Session, wording(redactor.Text(message.Text))}] = true
		}
	}
	return a
}

func (a authors) mayBeUser(session, wording string) bool {
	return a.typed[[2]string{session, wording}] ||
		!slices.ContainsFunc(a.sizes, func(size int) bool { return size <= len(wording) && a.others[wording[:size]] })
}
