package library

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	nameForm      = `[a-z][a-z0-9_]{0,31}`
)

// textRule is what a stored or given text must satisfy. Its limit counts code points.
type textRule struct {
	limit    int
	oneLine  bool
	required bool
	// noControls refuses even tab and LF.
	noControls bool
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// apply checks a text and leaves it in its stored form. The error calls it what.
func (r textRule) apply(what string, text *string) error {
	s := *text
	if strings.Contains(s, "\r") {
		s = lineEnds.Replace(s)
	}
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not valid UTF-8", what)
	}
	length := 0
	for _, c := range s {
		if (c < ' ' || c > '~') && unicode.IsControl(c) && (r.noControls || c != '\t' && c != '\n') {
			return fmt.Errorf("%s holds the control character %U", what, c)
		}
		length++
	}
	if length > r.limit {
		return fmt.Errorf("%s has %d characters, over the limit of %d", what, length, r.limit)
	}
	if r.oneLine {
		if s = strings.TrimSpace(s); strings.Contains(s, "\n") {
			return fmt.Errorf("%s is more than one line", what)
		}
	}
	if r.required && isBlank(s) {
		return fmt.Errorf("%s is blank", what)
	}
	*text = s
	return nil
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// whole matches entire strings. It is compiled on first use, which keeps it out of start-up.
func whole(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expression + `)$`) })
}

// shape is the form of an identifier.
type shape struct {
	pattern func() *regexp.Regexp
	wanted  string
}

var (
	nameShape       = shape{whole(nameForm), "up to 32 of a-z, 0-9 and _, starting with a letter"}
	templateIDShape = shape{whole(`[a-z0-9][a-z0-9-]{0,63}`), "up to 64 of a-z, 0-9 and -"}
	tagShape        = shape{whole(`[a-z0-9][a-z0-9_-]{0,23}`), "up to 24 of a-z, 0-9, _ and -"}
	projectIDShape  = shape{whole(`[a-z0-9][a-z0-9_-]{0,63}`), "up to 64 of a-z, 0-9, _ and -"}
	recordIDShape   = shape{whole(`[0-9a-f]{32}`), "32 hex digits"}
)

func (s shape) check(what, text string) error {
	return require(s.pattern().MatchString(text), what+" must be "+s.wanted)
}

// CheckName says why a name will not do for a field or a variable, or returns nil.
func CheckName(name string) error { return nameShape.check("the name", name) }

// require turns a condition into an error, so that a record's rules can be listed in one [cmp.Or].
func require(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

// checkList checks each item, and that there are at most limit.
func checkList[T any](part Part, items []T, limit int, check func(*T) error) error {
	if len(items) > limit {
		return &RuleError{Part: part, Index: limit, Err: fmt.Errorf("there are %d %ss, over the limit of %d", len(items), part, limit)}
	}
	for i := range items {
		if err := check(&items[i]); err != nil {
			return atItem(part, i, err)
		}
	}
	return nil
}

// set remembers what has been seen.
type set[K comparable] map[K]bool

// once adds a key, and is an error if it was there already.
func (s set[K]) once(what string, key K) error {
	repeated := s[key]
	s[key] = true
	return require(!repeated, what+" is repeated")
}

// Time is seconds since the Unix epoch. It stays a float, as a record's time of update is
// also its revision, and is compared exactly.
type Time float64

const maxTime = 1 << 53

// noTime marks a mandatory time before decoding, so that its absence shows.
const noTime Time = -1

// UnmarshalJSON accepts only a number from 0 to 2^53.
func (t *Time) UnmarshalJSON(number []byte) error {
	seconds, err := strconv.ParseFloat(string(number), 64)
	if err != nil || seconds < 0 || seconds > maxTime {
		return errors.New("not a time")
	}
	*t = Time(seconds)
	return nil
}

// MarshalJSON writes the shortest digits that read back the same, with no exponent, and always as a float.
func (t Time) MarshalJSON() ([]byte, error) {
	number := strconv.FormatFloat(float64(t), 'f', -1, 64)
	if !strings.Contains(number, ".") {
		number += ".0"
	}
	return []byte(number), nil
}

// Stamps are the times on every record.
type Stamps struct {
	CreatedAt Time `json:"created_at"`
	UpdatedAt Time `json:"updated_at"`
}

var unstamped = Stamps{CreatedAt: noTime, UpdatedAt: noTime}

func (s Stamps) check() error {
	return cmp.Or(require(s.CreatedAt != noTime, "created_at is missing"), require(s.UpdatedAt != noTime, "updated_at is missing"))
}
