package typed

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/redact"
)

// The web app's limits. Lengths are in characters.
const (
	days         = 30
	mostSessions = 60
	mostMessages = 400
	shortest     = 12
	longest      = 1500
	longestInAll = 60_000
)

var (
	// notTyped matches a command, and what programs say in the user's name.
	notTyped = regexp.MustCompile(`^(/|<|# Handoff|# AGENTS\.md instructions|# Context from my IDE setup|` +
		`This session is being continued from a previous conversation|System: Please continue\.)`)
	// injected matches the start of the context that harnesses and editors add after a message.
	injected = regexp.MustCompile(`<(system-reminder|task-notification|hook_context|ide_\w+|context ref=)`)
)

// ownWords is the part of a message that the user typed, or "" if there is none worth a template.
func ownWords(text string) string {
	if at := injected.FindStringIndex(text); at != nil {
		text = text[:at[0]]
	}
	// We put an invisible character before a text that must not be taken for a command.
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\u200b\u2060\ufeff", r) })
	if utf8.RuneCountInString(text) < shortest || notTyped.MatchString(text) {
		return ""
	}
	return text
}

// tally counts messages, which come masked and the newest first, until the limits are reached. Repeats count after that too.
func tally(messages []session.Authored) Gathered {
	const withheld = -1
	type use struct {
		message int
		session string
	}
	all := Gathered{Days: days}
	places, sessions, uses := map[string]int{}, map[string]bool{}, map[use]bool{}
	room := longestInAll
	var told redact.Told
	for _, message := range messages {
		told.Learn(message.Text)
	}
	for _, message := range messages {
		if len(sessions) == mostSessions && !sessions[message.Session] {
			continue
		}
		text := ownWords(message.Text)
		key := strings.Join(strings.Fields(text), " ")
		place, known := places[key]
		switch {
		case known:
		case text == "" || len(all.Messages) == mostMessages || room < 0:
			continue
		case redact.HoldsCredential(text) || told.Mask(text) != text:
			place = withheld
			all.Withheld++
		default:
			text = assist.Shorten(text, longest)
			if room -= utf8.RuneCountInString(text); room < 0 {
				continue
			}
			place, all.Messages = len(all.Messages), append(all.Messages, Message{Text: text})
		}
		if places[key] = place; place == withheld {
			continue
		}
		all.Total++
		all.Messages[place].Count++
		if used := (use{place, message.Session}); !uses[used] {
			uses[used], sessions[message.Session] = true, true
			all.Messages[place].Sessions++
		}
	}
	all.Sessions = len(sessions)
	return all
}
