package process

import "golang.org/x/sys/unix"

const getTermios = unix.TCGETS

// LongestLine is the most bytes of a line that reach a program whose terminal is not raw.
const LongestLine = 4095
