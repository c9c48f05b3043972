package redact

import "strings"

// tellsLogin reports whether a user and a password follow a word about logging in.
func tellsLogin(rest string) bool {
	if strings.HasPrefix(rest, "=(") || strings.HasPrefix(rest, "(") { // auth=("user", "password")
		user := readValue(strings.TrimLeft(rest, "=("))
		password := readValue(strings.TrimPrefix(user.rest, ","))
		return user.quoted && password.quoted && isSecretLike(password.text)
	}
	if rest == "" || !isOneOf(rest[0], " :,") {
		return false
	}
	if !strings.ContainsAny(rest, "/:0123456789!@#") {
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
	if len(words) >= 3 && isAmong("/ : |", words[1]) {
		joint, password = "/", words[2]
	} else if len(words) >= 3 && isAmong("and with using", words[1]) {
		joint, password = "and", words[2]
	} else if led && len(words) >= 2 && strings.HasSuffix(user, ",") {
		joint, password = "and", words[1]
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
		if joint == "and" && isLower(password[len(password)-1]) && tally(password, isDigit) < 2 && tally(password, isUpper) == 0 {
			return false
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

// offersPair reads "use alice / Tulip99", which has no word about logging in.
func offersPair(rest string) bool {
	if !strings.HasPrefix(rest, " ") || !strings.HasPrefix(rest[1+len(firstField(rest[1:])):], " / ") {
		return false
	}
	return startsPair(wordsOf(rest, 3), false)
}
