package rig

import (
	"fmt"
	"os"
	"testing"
)

var isolated bool

// Main is a whole TestMain: it isolates the tests and runs them.
func Main(m *testing.M) {
	Isolate()
	os.Exit(m.Run())
}

// Isolate is for the first line of a TestMain that has more to do. It starts the
// test binary again in new network and process namespaces, and returns only in
// that copy; whatever the tests leave running dies with it. Without the tag
// "harness" it does nothing, so one TestMain serves both kinds of build.
func Isolate() {
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, "rig: cannot isolate the tests:", err)
		os.Exit(1)
	}
}
