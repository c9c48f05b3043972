package digest

import (
	"slices"
	"strings"

	"battlelab/redact"
	"battlelab/store/transcript"
)

// Told has the credentials that a conversation gave away, in its tools' output too. An agent often repeats one bare.
func Told(entries []transcript.Entry) (told redact.Told) {
	for _, entry := range entries {
		if told.Learn(entry.Text); entry.Tool != nil {
			told.Learn(entry.Tool.Command)
		}
	}
	return told
}

// Safe is a text from outside a conversation as an excerpt would have it: masked, and without what looks like a credential.
func Safe(redactor *redact.Redactor, text string) string {
	return Source{Redactor: redactor}.Safe(text)
}

// Safe is the function [Safe], and also masks the credentials that the session gave away.
func (s Source) Safe(text string) string { return s.safe(text, false) }

// Mask is the function [Mask], and also masks the endpoint's own key.
func (s Source) Mask(text string) string {
	if s.masker != nil {
		text = s.masker(text)
	}
	return Mask(s.Redactor, text)
}

func (s Source) safe(text string, previewed bool) string {
	if text = s.Mask(text); previewed {
		return text
	}
	if redact.HoldsCredential(text) {
		text = withoutCredentials(text)
	}
	if s.told != nil {
		text = s.told().Mask(text)
	}
	return text
}

func withoutCredentials(text string) string {
	paragraphs := strings.Split(text, "\n\n")
	for i := range paragraphs {
		if redact.HoldsCredential(paragraphs[i]) {
			paragraphs[i] = LeftOut
		}
	}
	// A private key may have blank lines, and only its first paragraph says what it is.
	rest := strings.Join(slices.Compact(paragraphs), "\n\n")
	if redact.HoldsCredential(rest) || strings.Contains(text, "PRIVATE KEY") {
		return LeftOut
	}
	var told redact.Told
	told.Learn(text)
	return told.Mask(rest)
}
