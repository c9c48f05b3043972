package redact

import "strings"

// A joiner concatenates strings, and allocates nothing while it has only one.
type joiner struct {
	earlier []string
	last    string
}

func (j *joiner) add(s string) {
	if s == "" {
		return
	}
	if j.last != "" {
		j.earlier = append(j.earlier, j.last)
	}
	j.last = s
}

// dropLine removes what follows the last LF, and reports whether there was an LF.
func (j *joiner) dropLine() bool {
	for {
		j.last = j.last[:strings.LastIndexByte(j.last, '\n')+1]
		n := len(j.earlier) - 1
		if j.last != "" || n < 0 {
			return j.last != ""
		}
		j.earlier, j.last = j.earlier[:n], j.earlier[n]
	}
}

func (j *joiner) String() string {
	if len(j.earlier) == 0 {
		return j.last
	}
	return strings.Join(append(j.earlier, j.last), "")
}
