package redact

import (
	"bytes"
	"strings"
)

// A joiner concatenates strings, and copies nothing while it has only one.
type joiner struct {
	first string
	all   []byte
}

func (j *joiner) add(s string) {
	switch {
	case s == "":
	case j.all != nil:
		j.all = append(j.all, s...)
	case j.first == "":
		j.first = s
	default:
		j.all = append(append(make([]byte, 0, 2*len(j.first)+len(s)), j.first...), s...)
	}
}

// dropLine removes what follows the last LF, and reports whether there was an LF.
func (j *joiner) dropLine() bool {
	if j.all == nil {
		j.first = j.first[:strings.LastIndexByte(j.first, '\n')+1]
		return j.first != ""
	}
	j.all = j.all[:bytes.LastIndexByte(j.all, '\n')+1]
	return len(j.all) > 0
}

func (j *joiner) String() string {
	if j.all == nil {
		return j.first
	}
	return string(j.all)
}
