//go:build !(linux && harness)

package rig

func isolate() error { return nil }
