package harness

import (
	"regexp"
	"sync"
)

// lazy compiles an expression on first use, which keeps it out of start-up.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
