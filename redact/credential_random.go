package redact

import (
	"encoding/base64"
	"strings"
)

const minRandom = 20

// publicPrefixes start ids and digests that look random and open nothing.
const publicPrefixes = "sha1 sha256 sha384 sha512 toolu call msg req resp chatcmpl run thread asst file ses cus pi ch sub price prod evt acct pk user org dpl prj pr ic"

// isVendorToken looks at a word, and at the text from its start.
func isVendorToken(word, text string) bool {
	if len(word) < 11 && word != "SG" && word != "ya29" && word != "hvs" || !isOneOf(word[0], vendorInitials) {
		return false
	}
	if len(word) >= 11 && tally(word, isDigit) == 0 && tally(word, isUpper) == 0 {
		return false
	}
	found := vendorStart().FindString(text)
	isPhrase := strings.Count(found, "-") >= 3 && tally(found, isDigit) < 3 && tally(found, isUpper) == 0
	return found != "" && !isPhrase && !containsOne(strings.ToLower(found), "xxxx your ...")
}

// holdsRandom reports whether a field has a long random string that nothing around it explains.
func holdsRandom(field, before string) bool {
	for pos := 0; pos < len(field); pos++ {
		start := pos
		pos += span(field[pos:], inBase64)
		if strings.HasPrefix(field[pos:], "://") || strings.HasPrefix(field[pos:], ";base64,") {
			return false
		}
		run := field[start:pos]
		if len(run) < minRandom || !isRandom(run) {
			continue
		}
		isFile := pos+1 < len(field) && field[pos] == '.' && isLower(field[pos+1]) || start > 0 && (run[0] == '/' || field[start-1] == '.' && strings.Contains(run, "/"))
		if !isFile && !isPublic(run, before+field[max(0, start-reach):start]) {
			return true
		}
	}
	return false
}

func isPublic(run, before string) bool {
	if end := strings.IndexAny(run, "-_"); end > 0 && isAmong(publicPrefixes, strings.ToLower(run[:end])) {
		return true
	}
	for part := range strings.SplitSeq(run, "/") {
		if len(part) >= 3 && len(part) < len(run) && isAmong("tmp var home Users src node_modules dist build assets cache nix", part) {
			return true
		}
	}
	label := strings.ToLower(strings.TrimRight(before, " \"'`:=("))
	label = strings.TrimSuffix(label, " is")
	isULID := len(run) == 26 && strings.HasPrefix(run, "01")
	return isULID || strings.HasPrefix(run, "AAAA") || strings.HasPrefix(run, "iVBOR") || isAmong("id uid ids", lastField(label)) ||
		endsInOne(label, `h1 sha256 sha512 hash digest checksum integrity etag fingerprint nonce cursor _id -id "id public_key publickey pubkey pagetoken page_token`) ||
		strings.HasSuffix(label, "public key") || strings.HasSuffix(strings.TrimRight(before, " \"':="), "Id")
}

// isRandom reports whether a run changes between cases and digits more often than words put together do.
// Hexadecimal is not random here: without a name it cannot be told from a digest.
func isRandom(run string) bool {
	var size, inWords, changes, beyondHex, numbers, longest, length int
	for pos := 0; pos < len(run); {
		start := pos
		switch c := run[pos]; {
		case isDigit(c):
			pos += span(run[pos:], isDigit)
			numbers++
		case isUpper(c) && span(run[pos:], isUpper) > 1:
			pos += span(run[pos:], isUpper)
			if pos < len(run) && isLower(run[pos]) {
				pos--
			}
		case isLetter(c):
			pos += 1 + span(run[pos+1:], isLower)
		default:
			pos, length = pos+1, 0
			continue
		}
		part := run[start:pos]
		if length > 0 {
			changes++
		}
		size, length = size+len(part), length+len(part)
		longest = max(longest, length)
		if strings.Trim(part, "0123456789abcdefABCDEF") != "" {
			if isPronounceable(part) {
				inWords += len(part)
			} else {
				beyondHex++
			}
		}
	}
	if numbers >= 4 && longest >= minRandom && beyondHex >= 2 && inWords*5 < size*3 { // few names have so many numbers in one piece
		return changes*5 >= size
	}
	return longest >= 12 && beyondHex >= 3 && changes*4 >= size && inWords*5 < size*2
}

func isPronounceable(part string) bool {
	vowels, consonants := 0, 0
	for i := range len(part) {
		if strings.IndexByte("aeiouy", part[i]|' ') >= 0 {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > 3 {
			return false
		}
	}
	return len(part) >= 3 && vowels*5 >= len(part) && !strings.ContainsAny(part, "qzjQZJ") && (len(part) > 3 || tally(part, isUpper) < 2)
}

// encodesLogin reports whether v is user:password in base64.
func encodesLogin(v string) bool {
	plain, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(v, "="))
	login := string(plain)
	return err == nil && len(login) >= 5 && strings.Contains(login, ":") && printable(login) == len(login)
}
