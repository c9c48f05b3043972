package redact

import (
	"bytes"
	"strings"
)

// A credentialKind is what a name promises of its value.
type credentialKind uint8

const (
	noCredential credentialKind = iota
	maybeKey                    // most often something else: only a long value counts
	issuedToken                 // made by a machine
	chosenSecret                // made by a person, so perhaps a plain word
	pinNumber
)

// kindOfName goes by how a name ends. Its tail is in lower case.
func kindOfName(name string, tail []byte, previous string) credentialKind {
	ends := func(ending string) bool { return bytes.HasSuffix(tail, []byte(ending)) }
	endsInWord := func(word string) bool {
		at := len(name) - len(word)
		return ends(word) && (at == 0 || !isLetter(name[at-1]) || isUpper(name[at]) && isLower(name[at-1]))
	}
	qualifier := func(ending string) string {
		if first := strings.Trim(string(tail[:len(tail)-len(ending)]), "_-"); first != "" {
			return first
		}
		return strings.ToLower(previous[max(0, len(previous)-len(tail)-16):])
	}
	switch {
	case name == "NOPASSWD":
	case ends("password"), ends("passwd"), ends("passphrase"), ends("pwd"), endsInWord("pass"), endsInWord("pw"), endsInWord("psk"),
		ends("requirepass"), ends("storepass"), ends("sshpass") && name == "SSHPASS", ends("passwort"), endsInWord("passe"), endsInWord("senha"):
		return chosenSecret
	case ends("passcode"), endsInWord("pin"):
		return pinNumber
	case ends("secret"), ends("secret_key_base"):
		return issuedToken
	case ends("token"):
		if !endsInOne(qualifier("token"), "page next continuation unexpected eos bos pad cancellation design") {
			return issuedToken
		}
	case ends("key"):
		first := qualifier("key")
		if endsInOne(first, "api access secret private auth account master encryption signing license app") {
			return issuedToken
		}
		if endsInWord("key") && !endsInOne(first, plainKeys+" primary idempotency object row host gpg site") {
			return maybeKey
		}
	case endsInWord("auth"), endsInWord("pat"), endsInWord("sig"), ends("credential"), ends("cookie"), ends("sessionid") && name == "sessionid", ends("sessid"):
		return maybeKey
	}
	return noCredential
}

// isSet reports whether a setting, a field, an element or a flag gives the name a value.
func (k credentialKind) isSet(name, before, rest string) bool {
	if strings.HasSuffix(before, "$") && strings.HasPrefix(rest, ":") || strings.HasSuffix(before, "[") && name == "secret" || strings.HasSuffix(before, "{{") {
		return false
	}
	if name == "PASS" && !strings.HasPrefix(rest, "=") { // a test's result
		return false
	}
	if strings.HasSuffix(before, "/") && strings.HasPrefix(rest, ":") { // a file and its line, or an image and its tag
		return false
	}
	if element, found := strings.CutPrefix(rest, ">"); found {
		text, _, closed := strings.Cut(element, "</"+name)
		return closed && k.accepts(settingValue{text: text, quoted: true})
	}
	after := strings.TrimLeft(rest, "\"'`\\]* \t")
	if after == "" {
		return false
	}
	// Kubernetes and its like put the value on the next line.
	if next, found := strings.CutPrefix(strings.TrimLeft(after, ", \t\r\n"), "value:"); found {
		return k.acceptsWord(readValue(next))
	}
	sign := span(after, func(c byte) bool { return c == ':' || c == '=' || c == '>' })
	v := readValue(strings.TrimPrefix(after[sign:], "** "))
	switch after[:sign] {
	case "":
		if after[0] == ',' && name == strings.ToUpper(name) && strings.HasSuffix(strings.TrimRight(before, `"'`), "(") {
			v = readValue(after[1:])
			return v.quoted && k.accepts(v)
		}
		v = readValue(rest)
		isFlag := name[0] == '-' || name == "requirepass" || strings.HasSuffix(before, "ENV ")
		return rest[0] == ' ' && isFlag && (k.accepts(v) || k == chosenSecret && isChosenWord(v.text) && !namesItself(v.text))
	case "=":
		isArgument := strings.HasPrefix(v.rest, ")") || strings.HasPrefix(v.rest, ",") || strings.HasSuffix(before, "(")
		if rest[0] == '=' && len(rest) > 1 && rest[1] <= ' ' {
			return false
		}
		if rest[0] == '=' && !v.quoted && !isArgument && k != maybeKey && len(v.text) >= 4 {
			return isLiteral(v.text) || name == strings.ToUpper(name) && isAmong("secret password", v.text)
		}
		return k.accepts(v) || k == chosenSecret && isAmong(weakPasswords, v.text)
	case ":":
		if v.text == "" && !v.quoted {
			return k.accepts(valueOnOrBelow(after[1:]))
		}
		if typed, found := strings.CutPrefix(v.rest, " = "); found {
			return k.accepts(readValue(typed))
		}
		return k.acceptsWord(v) && (name != "secret" || !strings.HasPrefix(v.rest, "]"))
	case ":=", "=>", "==", "===":
		return k.accepts(v) && (v.quoted || sign == 2 && after[1] == '>')
	}
	return false
}

// accepts reports whether a value is a credential of this kind by its quotes or its spelling.
func (k credentialKind) accepts(v settingValue) bool {
	switch {
	case k == pinNumber:
		return len(v.text) >= 4 && span(v.text, isDigit) == len(v.text)
	case k == maybeKey:
		return len(v.text) >= 16 && isSecretLike(v.text) && (tally(v.text, isDigit) >= 5 && isUnbroken(v.text) || isRandom(v.text))
	case isSecretLike(v.text):
		return k == chosenSecret || len(v.text) >= 6
	case !v.quoted:
		return k == chosenSecret && len(v.text) >= 4 && span(v.text, isDigit) == len(v.text) && v.endsClause()
	case strings.Contains(v.text, " "): // a passphrase, unless it is a label or a message
		return k == chosenSecret && isLower(v.text[0]) && !isStandIn(v.text) && !containsOne(v.text, "pass must required invalid enter + = , :")
	}
	return len(v.text) >= 3 && (k == chosenSecret || len(v.text) >= 8) && (isLiteral(v.text) && !isTechnicalTerm(v.text) || v.text == "secret")
}

// acceptsWord also takes a plain word that stands alone.
func (k credentialKind) acceptsWord(v settingValue) bool {
	if k.accepts(v) {
		return true
	}
	isName := strings.Contains(v.text, "_") || tally(v.text, isUpper) > 0 && (strings.HasPrefix(v.rest, ",") || strings.HasPrefix(v.rest, ";") || strings.HasPrefix(v.rest, ")"))
	return (k == chosenSecret || k == issuedToken && len(v.text) >= 11 && span(v.text, isLower) == len(v.text)) &&
		!isName && v.endsClause() && isChosenWord(v.text) && (!namesItself(v.text) || v.text == "secret")
}

func isTechnicalTerm(v string) bool {
	return tally(v, isDigit) > 0 && tally(v, isLetter) > 0 && isTechnical(v)
}

// isUnbroken tells a key from a name made of parts, such as user:1234:cart.
func isUnbroken(v string) bool {
	return !strings.Contains(v, ":") && strings.Count(v, "-")+strings.Count(v, "_") <= 1
}
