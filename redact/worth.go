package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// What a character gives away, and how much makes a fragment: 8 random characters, or 12 letters of words.
const (
	ofRandom = 3
	ofWord   = 2
	telling  = 24
)

// commonShapes are the parts of a secret that ordinary text has too, each in its first group.
var commonShapes = []string{
	`([a-z][\w+.-]*://[^\s/:@]*:)\S+@`,         // a URL up to its password
	`://[^\s/:@]*:\S+(@[^\s?#"]*)`,             // and after it
	`([a-z][\w+.-]*://[\w.:-]+)(?:[/?\s"]|$)`,  // the host of a URL without one
	`(@(?:tcp|unix)\([^\s?]*)`,                 // a MySQL data source after its password
	`((?:^|[?&;\s])[A-Za-z_]+=)[^=\s]`,         // the name of a setting
	`("\w+":)`,                                 // or of a JSON field
	`(-----(?:BEGIN|END) [A-Z0-9 ]+-----)`,     // PEM armour
	`(?i)\b((?:bearer|basic) )[\w.~+/=-]{20,}`, // an Authorization header
	`\b(sk-(?:ant-[a-z]+\d\d-|proj-|svcacct-|admin-|or-v1-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|` +
		`xox[a-z]-|xapp-|AKIA|ASIA|AIzaSy|ya29\.|GOCSPX-|shpat_|dop_v1_|pypi-|AGE-SECRET-KEY-1)`,
}

type worthShapes struct {
	common      []*regexp.Regexp
	token, word *regexp.Regexp
	header      *regexp.Regexp // of a JSON web token: it looks random, and most tokens have the same
}

var shapes = sync.OnceValue(func() worthShapes {
	s := worthShapes{
		token:  regexp.MustCompile(`[\pL\d]+`),
		word:   regexp.MustCompile(`^(\p{Lu}?\p{Ll}+|\p{Lu}+)\d*$`),
		header: regexp.MustCompile(`\b(eyJ[\w-]{8,}\.)[\w-]{8,}\.`),
	}
	for _, shape := range commonShapes {
		s.common = append(s.common, regexp.MustCompile(shape))
	}
	return s
})

// worthOf says for each byte of a secret how much it gives away.
func worthOf(secret string) []byte {
	s, worth := shapes(), make([]byte, len(secret))
	for i := range worth {
		if gapOf(secret[i]) == noGap && utf8.RuneStart(secret[i]) {
			worth[i] = ofRandom
		}
	}
	for _, shape := range s.common {
		clearGroups(worth, shape, secret)
	}
	commonWords := map[string]bool{} // as the password is in postgres://postgres:postgres@localhost
	for _, at := range s.token.FindAllStringIndex(secret, -1) {
		token, part := secret[at[0]:at[1]], worth[at[0]:at[1]]
		switch word := s.word.FindStringSubmatch(token); {
		case word != nil && part[0] == 0 && len(token) < minToken:
			commonWords[token] = true
		case commonWords[token]:
			clear(part)
		case word != nil && part[0] != 0:
			for i := range len(word[1]) {
				part[i] = min(part[i], ofWord)
			}
		case len(token) >= minToken && part[len(part)-1] == 0: // a key where a user or a host should be
			for i := range part {
				part[i] = ofRandom
			}
		}
	}
	clearGroups(worth, s.header, secret)
	for i := 3; i < len(secret); i++ {
		if strings.Count(secret[i-3:i], secret[i:i+1]) == 3 { // a rule or padding
			worth[i] = 0
		}
	}
	return worth
}

func clearGroups(worth []byte, shape *regexp.Regexp, secret string) {
	for _, at := range shape.FindAllStringSubmatchIndex(secret, -1) {
		clear(worth[at[2]:at[3]])
	}
}

func sum(worth []byte) (total int) {
	for _, w := range worth {
		total += int(w)
	}
	return total
}
