//go:build race

package session_test

// shrink divides the largest inputs, which take a minute under the race detector.
const shrink = 20
