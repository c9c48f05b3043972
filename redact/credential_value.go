package redact

import "strings"

const (
	weakPasswords = "admin root changeme changeit letmein qwerty postgres guest toor secret welcome test"
	// plainWords follow a password's name in talk and in code. Those with an ending of plainEndings need no entry.
	plainWords = "str string text varchar char bytes byte int integer number bool boolean any object none null nil true false yes no " +
		"not off on the a an it this that them there here what which where how why and or but if in to for of from with via at by as is " +
		"too now then again also still just ok okay fine good bad wrong right correct incorrect invalid valid empty blank unknown " +
		"weak strong short long shorter longer same different new old stale gone lost set unset reset sent kept read shown hidden " +
		"broken written given taken chosen forgotten stolen known safe unsafe secure insecure public private random unique plain " +
		"plaintext cleartext clear mandatory necessary present absent default simple complex easy hard ready done out up down below " +
		"above elsewhere somewhere everywhere input output value field data hash env environment vault keychain prompt stdin todo tbd " +
		"error failure write inherit include omit auto bcrypt scrypt argon sensitive case-sensitive opaque static dynamic dead live " +
		"important enough first last next never always one mine yours ours rotate check flow form page screen option flag argument " +
		"parameter instead either both work works login logout signup register email user username name me you us slow ask use " +
		"google github oauth sso saml ldap profile dashboard role editor viewer member owner support file manager policy " +
		"nonsense forgot something anything nothing whatever superuser match mismatch change length strength minimum maximum " +
		"numeric alphanumeric garbage temporary redundant obsolete accurate identical overkill unicode ascii json"
	plainEndings = "ed ing ly able ible tion sion ment ness less ous ive ful ional"
	// technicalWords have a digit and are no secret, as in sha256, OAuth2 and 15min.
	technicalWords = "sha md base utf oauth argon pbkdf aes rsa hs rs es ed x v h http https tls ssl ipv int uint float u i s ec rfc iso pkcs " +
		"auth fido k e l a p python node ie es win log route uuid uuidv gpt ms m min mins d px bit bits char chars kb mb st nd rd th " +
		"ing fa password line step issue pr port error scram hmac chacha web ubuntu pg"
)

// A settingValue is what stands after a name.
type settingValue struct {
	text   string
	quoted bool
	rest   string
}

func readValue(s string) settingValue {
	s = strings.TrimLeft(s, " \t\\")
	for _, quotes := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"**", "**"}} {
		if inner, found := strings.CutPrefix(s, quotes[0]); found {
			if text, rest, closed := strings.Cut(firstLine(inner), quotes[1]); closed {
				return settingValue{strings.TrimSuffix(text, `\`), true, rest}
			}
			s = inner
			break
		}
	}
	text := firstField(s)
	if end := strings.IndexAny(text, "\"'`,;"); end >= 0 {
		text = text[:end]
	}
	if first, more, _ := strings.Cut(text, "&"); strings.Contains(more, "=") {
		text = first
	}
	text = strings.TrimRight(text, ".:?)}]\\")
	if strings.HasPrefix(s[len(text):], "...") {
		text += "..."
	}
	return settingValue{text: text, rest: s[len(text):]}
}

// valueOnOrBelow also finds a value that has a line or a code block to itself.
func valueOnOrBelow(s string) settingValue {
	if strings.TrimSpace(firstLine(s)) != "" {
		return readValue(s)
	}
	v := readValue(strings.TrimLeft(s, " \r\n`"))
	if strings.TrimSpace(firstLine(v.rest)) != "" {
		return settingValue{}
	}
	return v
}

// endsClause reports whether the value is all there is, rather than the first word of a phrase.
func (v settingValue) endsClause() bool {
	rest := strings.TrimSpace(firstLine(v.rest))
	return rest == "" || isOneOf(rest[0], ".,;#()") || isAmong("and but btw if for on so -", firstField(rest))
}

// isStandIn reports whether v is a placeholder, or says where the credential is.
func isStandIn(v string) bool {
	if len(v) < 2 || isOneOf(v[0], "{<[(*\\=>|") || strings.HasPrefix(v, "--") {
		return true
	}
	if v[0] == '$' || v[0] == '%' || v[0] == ':' || v[0] == '@' || v[0] == '&' {
		name := v[1:]
		if name == strings.ToUpper(name) || tally(name, isDigit) == 0 {
			return true
		}
	}
	lower := strings.ToLower(v)
	if containsOne(lower, "your example placeholder redacted xxx *** ... … •• ${ {{ #{ :// [secret dummy fake replace _here -here") {
		return true
	}
	isConstant := strings.Contains(v, "_") && v == strings.ToUpper(v) && tally(v, isDigit) < 3 && span(v, inName) == len(v)
	return isConstant || strings.Trim(lower, "x-_.#") == "" || isPath(v)
}

func isPath(v string) bool {
	if v[0] == '/' || strings.HasPrefix(v, "~/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../") || strings.Contains(v, `:\`) {
		return true
	}
	name, _, _ := strings.Cut(v, ":")
	if strings.ContainsAny(name, "@!#") && !endsInOne(name, ".com .org .net .io .dev .test") {
		return false
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		if extension := name[dot+1:]; len(extension) <= 5 && extension != "" && isLower(extension[0]) && tally(extension, isUpper) == 0 {
			return true
		}
	}
	return strings.Contains(v, "/") && tally(v, isUpper) == 0 && span(v, inBase64) == len(v)
}

// isCode reports whether v is an expression, such as a call or a field.
func isCode(v string) bool {
	v = strings.TrimLeft(v, "!&")
	n := span(v, inName)
	if n == 0 || n == len(v) || isDigit(v[0]) {
		return false
	}
	if v[n] == '.' {
		return len(v) > n+1 && !isDigit(v[n+1]) && tally(v, isDigit) < 3 && (!isUpper(v[0]) || !isDigit(v[len(v)-1]))
	}
	return isOneOf(v[n], "([<{|") || strings.HasPrefix(v[n:], "::") || strings.HasPrefix(v[n:], "?.") || v[n-1:n+1] == "->"
}

// namesItself reports whether v is the name of a credential, as in password=db_password.
func namesItself(v string) bool {
	lower := strings.ToLower(v)
	if tally(v, isDigit) > 0 || containsOne(lower, "super top") {
		return false
	}
	return endsInOne(lower, "password passwd pass pwd pw token key hash secretstr") || lower == "secret" || strings.HasSuffix(v, "_secret") || strings.HasSuffix(v, "Secret")
}

// isSecretLike reports whether v is spelt as a secret is and a word is not.
func isSecretLike(v string) bool {
	if len(v) < 4 || strings.Contains(v, " ") {
		return false
	}
	letters, digits := tally(v, isLetter), tally(v, isDigit)
	switch {
	case digits == len(v):
		return digits >= 6
	case letters == 0:
		return false
	case digits == 0 && !strings.ContainsAny(strings.TrimRight(v, "!"), "!@#$%^&*") && !isRandom(v):
		return false
	}
	return !isStandIn(v) && !isCode(v) && (digits == 0 || !isTechnical(v)) && (!strings.Contains(v, "=") || len(v) >= 12)
}

func isTechnical(v string) bool {
	lower := strings.ToLower(v)
	if strings.HasPrefix(lower, "password") && len(v) > len("password") && isDigit(v[len("password")]) {
		return false
	}
	if project, number, _ := strings.Cut(v, "-"); span(project, isUpper) == len(project) && number != "" && span(number, isDigit) == len(number) {
		return true // a ticket
	}
	for part := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r == '-' || r == '_' || r == '/' || r == '.' }) {
		digits := tally(part, isDigit)
		stem := part[span(part, isDigit):]
		stem = stem[:span(stem, isLetter)]
		if digits > 0 && stem != "" && (digits > 5 || len(part)-digits-len(stem) > 2 || !isAmong(technicalWords, stem)) {
			return false
		}
		if digits == 0 && strings.HasPrefix(lower, part) && isUpper(v[0]) && isChosenWord(part) && !isAmong(technicalWords, part) {
			return false // a name with a tail, such as Tulip-9x
		}
		if stem == "" && digits >= 2 && !strings.HasPrefix(lower, part) && !isAmong(technicalWords, lower[:span(lower, isLetter)]) {
			return false
		}
	}
	return true
}

// isChosenWord reports whether v could be a password made of letters alone.
func isChosenWord(v string) bool {
	lower := strings.ToLower(strings.TrimRight(v, "!"))
	return len(v) >= 4 && isLetter(v[0]) && span(lower, inName) == len(lower) && tally(v, isDigit) == 0 && !isStandIn(v) &&
		!isAmong(plainWords, lower) && !isAmong(plainWords, strings.TrimSuffix(lower, "s")) && !endsInOne(lower, plainEndings)
}

// isLiteral reports whether v is a credential where only a credential or a stand-in can be.
func isLiteral(v string) bool {
	return !isStandIn(v) && !isCode(v) && !namesItself(v) && !isAmong(plainWords, strings.ToLower(v))
}
