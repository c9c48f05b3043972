package digest

import "battlelab/redact"

// Safe is a text from outside a conversation as an excerpt would have it: masked, and without what looks like a credential.
func Safe(redactor *redact.Redactor, text string) string {
	return Source{Redactor: redactor}.safe(text, false)
}
