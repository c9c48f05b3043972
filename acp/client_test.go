package acp_test

import (
	"io"
	"strings"
	"testing"

	"battlelab/acp"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/process"
	"battlelab/store/transcript"
)

func TestAPanicInThePumpEndsItsHarnessAndIsLogged(t *testing.T) {
	program := mock.New(t)
	var log strings.Builder
	client, err := acp.Start(acp.Config{
		Command: process.Command{Args: program.Command()}, Stderr: io.Discard, Stray: &log,
		Dialect: func(acp.Update, transcript.Event, func(transcript.Event)) { panic("a mistake") },
	})
	if err != nil {
		t.Fatal(err)
	}
	agent := program.Accept()
	agent.Say("Hello.")
	if exit := client.Wait(); !strings.Contains(exit.Error(), "battlelab itself failed: a mistake") || mock.Alive(agent.PID) {
		t.Errorf("it ended with %q, and the harness is alive = %v", exit, mock.Alive(agent.PID))
	}
	if !strings.Contains(log.String(), "client_test.go") {
		t.Errorf("the log has no stack:\n%s", &log)
	}
}
