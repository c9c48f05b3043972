package importer

import (
	"regexp"
	"strings"
	"sync"
)

// lazy compiles an expression on first use, which keeps it out of start-up.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// lineFeeds ends lines as a save would, so that they can be parsed.
var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
