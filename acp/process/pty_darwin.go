package process

import "golang.org/x/sys/unix"

const getTermios = unix.TIOCGETA

// LongestLine is the most bytes of a line that reach a program whose terminal is not raw.
const LongestLine = 1023
