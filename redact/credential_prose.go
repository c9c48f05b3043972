package redact

import "strings"

// isTold reports whether a sentence gives the credential away, as "the password for staging is ..." does.
func (k credentialKind) isTold(before, rest string) bool {
	if strings.HasPrefix(rest, "'s ") || strings.HasPrefix(rest, "’s ") {
		rest = " is" + rest[strings.IndexByte(rest, ' '):]
	}
	if k.isToldFirst(before) {
		return true
	}
	if !strings.HasPrefix(rest, " ") {
		return false
	}
	if v := readValue(strings.TrimLeft(rest, " (")); k.accepts(v) && (!v.quoted || !strings.Contains(v.text, " ")) &&
		(k != issuedToken || len(v.text) >= 8 && isSecretLike(v.text)) {
		return true
	}
	qualified := false
	for i := range 9 {
		rest = strings.TrimLeft(rest, " ")
		word := firstField(rest)
		rest = rest[len(word):]
		switch word = strings.ToLower(word); {
		case word == "" || strings.HasSuffix(word, ".") || strings.HasSuffix(word, "?"):
			return false
		case isAmong("is was be to as = - -> => — – → ist est", word) || strings.HasSuffix(word, ":") || word == "it's":
			v := valueOnOrBelow(rest)
			for n := 0; n < 3 && isAmong("now just still currently actually simply probably literally set", v.text); n++ {
				v = readValue(v.rest)
			}
			states := (i == 0 || qualified) && isAmong("is is: was", word)
			if states && k.acceptsWord(v) || k.accepts(v) && (i == 0 || qualified || isSecretLike(v.text) && tally(v.text, isLetter) > 0 && !isDigest(v.text)) {
				return true
			}
		case i == 0:
			qualified = isAmong("for on of i we here there", word)
			if !qualified && !isAmong("should has will got changed value in you that from which again now set", bare(word)) {
				return false
			}
		}
	}
	return false
}

// isToldFirst reads "use hunter2 as the password" and "hunter2 is the root password".
func (k credentialKind) isToldFirst(before string) bool {
	words := strings.Fields(before[max(strings.LastIndexByte(before, '\n')+1, len(before)-80):])
	for i := len(words) - 1; i > 0 && i >= len(words)-3; i-- {
		if isAmong("as is for", words[i]) && (i == len(words)-1 || isAmong("the my our its your", words[i+1])) {
			v := readValue(words[i-1])
			return isSecretLike(v.text) && k.accepts(v) && (words[i] != "for" || i > 1 && isAmong("use enter type try", strings.ToLower(words[i-2])))
		}
	}
	return false
}

func isDigest(v string) bool {
	return (len(v) == 7 || len(v) == 8 || len(v) == 40) && strings.Trim(v, "0123456789abcdef") == ""
}

// tellsLogin reports whether a user and a password follow a word about logging in.
func tellsLogin(rest string) bool {
	if strings.HasPrefix(rest, "=(") || strings.HasPrefix(rest, "(") { // auth=("user", "password")
		user := readValue(strings.TrimLeft(rest, "=("))
		password := readValue(strings.TrimPrefix(user.rest, ","))
		return user.quoted && password.quoted && isSecretLike(password.text)
	}
	if rest == "" || !strings.Contains(" :,", rest[:1]) {
		return false
	}
	if strings.IndexByte(rest, '/') < 0 && strings.IndexByte(rest, ':') < 0 && !strings.Contains(rest, " and ") {
		return false
	}
	words := wordsOf(rest, 14)
	for i, word := range words[:min(len(words), 11)] {
		led := i > 0 && (isAmong("with as using are is use try", words[i-1]) || strings.HasSuffix(words[i-1], ":"))
		if (led || i == 0 || strings.Contains(word, "@")) && startsPair(words[i:], led) {
			return true
		}
		if strings.HasSuffix(word, ".") && !strings.Contains(word, "/") && i > 5 {
			break
		}
	}
	return false
}

// startsPair reports whether words start with a user and a password. Where the sentence has led up to them, plain words will do.
func startsPair(words []string, led bool) bool {
	user, password, joint := words[0], "", ""
	if len(words) >= 3 && isAmong("/ : | and", words[1]) {
		joint, password = words[1], words[2]
	} else if at := strings.IndexAny(user, "/:"); at > 0 {
		user, password = user[:at], user[at+1:]
	}
	user, password = bare(user), bare(password)
	if user == "" || password == "" || strings.Contains(user, "/") || strings.Contains(password, "/") || strings.Contains(password, ":") {
		return false
	}
	isAccount := strings.Contains(user, "@") || isAmong("admin administrator root test demo guest postgres sa", strings.ToLower(user))
	if isSecretLike(password) {
		if tally(password, isLetter) == 0 || isDigest(password) {
			return isAccount && led
		}
		isSlug := joint == "" && strings.ContainsAny(password, "-_.") && tally(password, isUpper) == 0
		return isAccount && (led || joint != "and" && !isSlug) || (led || joint == "/") && !isSlug && !isTechnicalTerm(user) && !isPath(user)
	}
	if !led || joint == "and" {
		return false
	}
	return isAccount && (isAmong(weakPasswords, password) || password == "password") ||
		(isAccount || joint == "/" && isChosenWord(user) && tally(password, isUpper) == 0) && isChosenWord(password) && !namesItself(password)
}
