package main

import (
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/mock"
)

func TestDoctorWithNothingInstalled(t *testing.T) {
	wantIn(t, "the report", newUser(t).call(0, "doctor").stdout, "✗ claude", "npm install -g opencode-ai", "battlelab demo")
}

func TestDoctorSaysWhatEachRouteLacks(t *testing.T) {
	u := newUser(t).withScripted()
	mock.Executable(t, filepath.Join(u.folder("bin"), "claude"), "#!/bin/sh\n")
	mock.Executable(t, filepath.Join(u.folder("bin"), "gemini"), "#!/usr/bin/env node\n")
	found := u.doctor()
	want(t, "the scripted agent is ready", found["scripted"].Ready, true)
	for id, says := range map[string]string{
		"claude": "its ACP adapter", "gemini": "node, which was not found", "codex": "not installed",
	} {
		want(t, id+" is ready", found[id].Ready, false)
		wantIn(t, "the problem", found[id].Problem, says)
	}
	want(t, "the remedy", found["claude"].Command, "npm install -g @agentclientprotocol/claude-agent-acp")
}
