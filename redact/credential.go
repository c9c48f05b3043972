package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// IsCredential reports whether a setting looks like a credential, by its name or by its value.
// In doubt it says yes: a secret kept as text costs more than text kept as a secret.
func IsCredential(name, value string) bool {
	return namesCredential(name) || valueShape().MatchString(value)
}

// valueShapes are enough in the value of a setting, where there is no talk or code to tell them from.
var valueShapes = []string{
	`-----BEGIN [A-Z0-9 ]*PRIVATE KEY`,
	`(?i)\b(?:bearer|basic) [\w.~+/-]{20,}`,       // an Authorization header
	`://[^\s/:@]*:(?:[^\s/@]+|[^\s/@\d][^\s@]*)@`, // a URL with a password, which a port is not
	`://[0-9a-f]{32,}@`,                           // a URL whose user is a key
	`\b\w+:\S+@(?:tcp|unix)\(`,                    // a MySQL data source
	`(?i)(?:password|passwd|pwd|secret|token|(?:api|access|account)[_-]?key|[?&](?:key|sig|signature))"?(?:=|": *")[^\s;&"]`,
	`hooks\.slack\.com/\w+/\S{16,}|discord(?:app)?\.com/api/webhooks/\S{16,}`,
}

// vendorShapes are tokens that say who issued them.
var vendorShapes = []string{
	`\beyJ[\w-]{8,}\.[\w-]{8,}\.`,             // a JSON web token
	`\bsk-[\w-]{20,}`,                         // OpenAI, Anthropic, OpenRouter
	`\b(?:[sr]k_(?:live|test)|whsec)_\w{16,}`, // Stripe
	`\b(?:gh[pousr]|github_pat)_\w{20,}`,      // GitHub
	`\bgl(?:pat|rt|dt)-[\w-]{20,}`,            // GitLab
	`\b(?:xox[a-z]|xapp)-[\w-]{10,}`,          // Slack
	`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,           // AWS
	`\b(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}`,     // Google
	`\bSG\.[\w-]{16,}\.[\w-]{16,}`,            // SendGrid
	`\b(?:npm_|hf_|gsk_|xai-|shpat_|dop_v1_|hvs\.|pypi-)[A-Za-z0-9]{24,}`,
	`\bAGE-SECRET-KEY-1\w+`,
}

// vendorInitials are the first letters of vendorShapes, which spare most words the expression.
const vendorInitials = "AGSdeghnprswxy"

// The expressions are compiled on first use, which keeps them out of start-up.
var (
	valueShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + strings.Join(slices.Concat(valueShapes, vendorShapes), `)|(?:`) + `)`)
	})
	vendorStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + strings.Join(vendorShapes, `|`) + `)`)
	})
	// nameWord splits API_KEY, api-key and apiKey alike.
	nameWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`) })
)

const (
	credentialWords = "key keys pass pw pat pin auth authorization bearer cookie salt pepper creds credential credentials secrets passwords mnemonic"
	// credentialEndings count within a word too, as in PGPASSWORD.
	credentialEndings = "password passwd passphrase passcode secret token apikey accesskey secretkey privatekey authkey"
	// factWords end the name of a fact about a credential, as in TOKEN_URL.
	factWords = "url uri endpoint host domain port path file dir name user username email header prefix type method mode provider " +
		"issuer audience scope scopes algorithm region version enabled disabled required length limit count size " +
		"ttl timeout expiry expires expiration lifetime seconds minutes hours days"
	// plainKeys are the words that make a key no credential.
	plainKeys = "public publishable sort partition foreign cache"
)

func namesCredential(name string) bool {
	words := nameWord().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	if len(words) == 0 || isAmong(factWords, words[len(words)-1]) {
		return false
	}
	for i, word := range words {
		endsIn := func(ending string) bool { return strings.HasSuffix(word, ending) }
		switch {
		case word == "key" && i > 0 && isAmong(plainKeys, words[i-1]):
		case word == "pwd" && i > 0, // alone it is the working directory
			isAmong(credentialWords, word),
			slices.ContainsFunc(strings.Fields(credentialEndings), endsIn):
			return true
		}
	}
	return false
}

func isAmong(list, word string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}
