package importer

import "strings"

// lineFeeds ends lines as a save would, so that they can be parsed.
var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
