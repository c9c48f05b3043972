package redact

import "strings"

// reach is how far a cue looks for its value. The bound keeps the search linear.
const reach = 200

// HoldsCredential reports whether free text looks like it holds a credential. It is a pattern match and no
// guarantee. Talk about credentials, code that reads one, placeholders, paths, digests and UUIDs pass.
func HoldsCredential(text string) (holds bool) {
	s := credentialSearch{text: text}
	s.each(func(credentialSearch, int, int) bool {
		holds = true
		return false
	})
	return holds
}

// each gives the fields that tell of a credential, with the search as it was before each, until found says no more.
func (s *credentialSearch) each(found func(before credentialSearch, start, end int) bool) {
	text := s.text
	for pos := 0; pos < len(text); {
		start := pos
		for pos < len(text) && text[pos] > ' ' {
			pos++
		}
		if pos > start {
			if before := *s; s.inField(start, pos) && !found(before, start, pos) {
				return
			}
			continue
		}
		if text[pos] == '\n' && !strings.HasSuffix(strings.TrimSuffix(text[:pos], "\r"), `\`) {
			s.flags = ""
		}
		pos++
	}
}

// A credentialSearch reads text once, a field (the run between two blanks) at a time, and looks closer only at a cue.
type credentialSearch struct {
	text     string
	flags    string // that take a password in the command being read
	previous string // the word before this one
	public   bool   // within a certificate or a public key
}

func (s *credentialSearch) inField(start, end int) bool {
	field := s.text[start:end]
	switch {
	case field == "|" || field == "&&":
		s.flags = ""
	case s.public && len(field) < minRandom && span(field, isLower) == len(field): // a block that was cut short
		s.public = false
	case field[0] == '-' && s.flags != "" && passesPassword(s.flags, field, s.after(end)):
		return true
	}
	for pos := start; pos < end; {
		from := pos
		for pos < end && inName(s.text[pos]) {
			pos++
		}
		if pos == from {
			pos++
			continue
		}
		if s.atWord(from, pos) {
			return true
		}
		s.previous = s.text[from:pos]
	}
	return len(field) >= minRandom && !s.public && holdsRandom(field, s.before(start))
}

func (s *credentialSearch) atWord(start, end int) bool {
	word, rest := s.text[start:end], s.after(end)
	if isVendorToken(word, s.text[start:min(end+reach, len(s.text))]) || strings.HasPrefix(rest, "://") && urlHoldsPassword(rest[3:]) {
		return true
	}
	var buffer [24]byte
	tail := buffer[:copy(buffer[:], word[max(0, len(word)-len(buffer)):])]
	for i, c := range tail {
		if isUpper(c) {
			tail[i] = c | ' '
		}
	}
	if flags, isCommand := passwordFlags(string(tail), s.previous); isCommand && (start == 0 || s.text[start-1] != '=') {
		s.flags = flags
	}
	if s.atCue(string(tail), s.before(start), rest) {
		return true
	}
	kind := kindOfName(word, tail, s.previous)
	if string(tail) == "pass" && word != "PASS" && !isPassNoun(s.previous, s.before(start), rest) {
		return false
	}
	return kind != noCredential && (kind.isSet(word, s.before(start), rest) || kind.isTold(s.before(start), rest))
}

func (s *credentialSearch) atCue(word, before, rest string) bool {
	switch word {
	case "-----begin":
		label, body, _ := strings.Cut(rest, "-----")
		s.public = !strings.Contains(label, "PRIVATE KEY")
		return !s.public && startsKey(body)
	case "-----end":
		s.public = false
	case "bearer", "basic", "authorization", "proxy-authorization":
		return authorizes(word, rest)
	case "tcp", "unix": // a MySQL data source
		_, password, _ := strings.Cut(lastField(before), ":")
		return strings.HasPrefix(rest, "(") && strings.HasSuffix(password, "@") && !isStandIn(password[:len(password)-1])
	case "hooks", "discord", "discordapp":
		address := firstField(rest)
		last := bare(address[strings.LastIndexByte(address, '/')+1:])
		return (strings.HasPrefix(address, ".slack.com/") || strings.HasPrefix(address, ".com/api/webhooks/")) && len(last) >= 16 && !isStandIn(last)
	case "identified":
		_, after, _ := strings.Cut(strings.ToLower(firstLine(rest)), " by ")
		v := readValue(after)
		return v.quoted && !isStandIn(v.text)
	case "htpasswd":
		words := wordsOf(firstLine(rest), 5)
		return len(words) >= 3 && words[0][0] == '-' && strings.Contains(words[0], "b") && isLiteral(bare(words[len(words)-1]))
	case "use", "try", "using", "with":
		return offersPair(rest)
	case "echo", "printf":
		return pipesPassword(firstLine(rest))
	case "log", "logged", "logging", "sign", "signed", "signing":
		return isAmong("in into on onto", strings.ToLower(bare(firstField(strings.TrimLeft(rest, " "))))) && tellsLogin(rest)
	case "login", "logins", "log-in", "logon", "signin", "sign-in", "creds", "credentials", "account", "authenticate", "auth", "username", "user", "connect", "ssh":
		return tellsLogin(rest)
	case "admin", "root":
		return (before == "" || before[len(before)-1] != '/') && startsPair(wordsOf(word+rest[:min(len(rest), 48)], 3), false)
	}
	return false
}

func (s *credentialSearch) before(pos int) string { return s.text[max(0, pos-reach/2):pos] }
func (s *credentialSearch) after(pos int) string  { return s.text[pos:min(pos+reach, len(s.text))] }

// startsKey tells a private key from the mere mention of its first line.
func startsKey(body string) bool {
	first := firstField(strings.TrimLeft(strings.ReplaceAll(body, `\n`, "\n"), " \t\r\n>\"'+,"))
	return first == "" || isAmong("Proc-Type: Version: Comment:", first) || strings.HasPrefix(first, "MI") ||
		span(first, inBase64) >= 12 && !strings.HasPrefix(first, "-")
}

// urlHoldsPassword reads what follows the scheme.
func urlHoldsPassword(address string) bool {
	address = firstField(address)
	at := strings.IndexByte(address, '@')
	if at < 0 {
		return false
	}
	user, password, found := strings.Cut(address[:at], ":")
	if strings.ContainsAny(user, `/"[`) {
		return false
	}
	if !found {
		return len(user) >= 20 && isSecretLike(user)
	}
	port := span(password, isDigit)
	if port > 0 && port < len(password) && isOneOf(password[port], `/?",`) {
		return false
	}
	return !isStandIn(password) && !namesItself(password)
}

func authorizes(cue, rest string) bool {
	if cue == "bearer" || cue == "basic" {
		v := readValue(rest).text
		return strings.HasPrefix(rest, " ") && !isStandIn(v) && (cue == "bearer" && len(v) >= 6 && isSecretLike(v) || encodesLogin(v))
	}
	rest = strings.TrimLeft(rest, `"'] `)
	if rest == "" || !isOneOf(rest[0], ":=,") {
		return false
	}
	words := wordsOf(strings.TrimLeft(rest[1:], `"' `), 2)
	if len(words) == 2 && isAmong("bearer basic token bot apikey api-key key ssws", strings.ToLower(words[0])) {
		v := readValue(words[1]).text
		return isSecretLike(v) || len(v) >= 10 && isChosenWord(v) && !namesItself(v)
	}
	return len(words) > 0 && len(words[0]) >= 12 && isSecretLike(bare(words[0]))
}
