//go:build !race

package session_test

const shrink = 1
