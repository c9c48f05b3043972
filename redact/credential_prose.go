package redact

import (
	"slices"
	"strings"
)

// isTold reports whether a sentence gives the credential away, as "the password for staging is ..." does.
func (k credentialKind) isTold(before, rest string) bool {
	if strings.HasPrefix(rest, "'s ") || strings.HasPrefix(rest, "’s ") {
		rest = " is" + rest[strings.IndexByte(rest, ' '):]
	}
	if strings.HasSuffix(before, "--- ") {
		return false
	}
	if k.isToldFirst(before) {
		return true
	}
	if !strings.HasPrefix(rest, " ") {
		return false
	}
	if k.isNext(before, readValue(strings.TrimLeft(rest, " ("))) {
		return true
	}
	changes := k == chosenSecret && containsOne(strings.ToLower(before[max(0, len(before)-32):]), "set change update")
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
			if word == "to" && containsOne(before[max(0, len(before)-24):], "send sent mail give") {
				return false
			}
			states := (i == 0 || qualified) && (isAmong("is is: was", word) || changes && word == "to")
			if states && k == chosenSecret && isStated(v, followsUser(before)) {
				return true
			}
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

// isNext judges a value that follows its name with nothing between.
func (k credentialKind) isNext(before string, v settingValue) bool {
	switch {
	case k == issuedToken:
		return len(v.text) >= 8 && isSecretLike(v.text)
	case v.quoted:
		return k.accepts(v) && !strings.Contains(v.text, " ") && (len(v.text) >= 5 || k == pinNumber)
	}
	return k.accepts(v) || k == chosenSecret && followsUser(before) && !strings.HasSuffix(before, "the ") && k.acceptsWord(v)
}

// isStated takes what only "the password is" makes a password: a common one, or a word after a user's name.
func isStated(v settingValue, afterUser bool) bool {
	isCommon := isAmong(weakPasswords, v.text) || v.text == "password"
	return isCommon && (v.quoted || v.endsClause() && v.text != "secret") || afterUser && isChosenWord(v.text) || isPassphrase(v)
}

// isPassphrase reports whether the rest of the sentence is four or five words without any that grammar needs.
func isPassphrase(v settingValue) bool {
	sentence, _, _ := strings.Cut(firstLine(v.rest), ".")
	words := wordsOf(sentence, 5)
	return len(words) >= 3 && len(words) < 5 && !endsInOne(v.text, plainEndings) && len(v.text) >= 4 &&
		!slices.ContainsFunc(words, func(word string) bool { return !isChosenWord(word) })
}

// followsUser reports whether the last few words name a user, as in "as deploy," and "username is alice and".
func followsUser(before string) bool {
	words := strings.Fields(strings.ToLower(before[max(0, len(before)-60):]))
	for i := max(0, len(words)-5); i < len(words)-1; i++ {
		name := words[i+1]
		if name == "is" && i+2 < len(words) {
			name = words[i+2]
		}
		name = bare(name)
		if isAmong("user username login as email", bare(words[i])) && (isChosenWord(name) || isSecretLike(name) || strings.Contains(name, "@") || len(name) == 3 && !isAmong(plainWords, name)) {
			return true
		}
	}
	return false
}

// isPassNoun tells the short form of password from the verb, and from a pass over something.
func isPassNoun(previous, before, rest string) bool {
	if after, found := strings.CutPrefix(strings.TrimLeft(rest, `"' `), ":"); found {
		return isSecretLike(readValue(after).text) || followsUser(before) || strings.TrimSpace(lastField(before)) != "" ||
			strings.HasSuffix(before, "  ") || !strings.HasPrefix(after, " ")
	}
	return strings.HasPrefix(strings.TrimLeft(rest, " "), "=") || strings.HasPrefix(rest, " is ") ||
		isAmong("the my admin root db with", previous) || followsUser(before)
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
