package control

import (
	"io"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/library"
)

func newManager(t *testing.T) *session.Manager {
	paths, err := store.Under(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sessions := session.NewManager(session.Config{Paths: paths, Redactor: redact.New(), Socket: NewSocket(paths)})
	t.Cleanup(func() { sessions.Close() })
	return sessions
}

func serve(t *testing.T) (*Server, Client) {
	sessions := newManager(t)
	server := Serve(sessions, library.Open(sessions.Paths), nil)
	t.Cleanup(server.Close)
	client := Client{Socket: sessions.Socket}
	awaitSocket(t, client)
	return server, client
}

func awaitSocket(t *testing.T, client Client) {
	mock.Eventually(t, "the socket to answer", func() bool {
		_, err := client.call(t.Context(), request{Verb: verbList})
		return err == nil
	})
}

func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("the error is %v, want one that says %q", err, says)
	}
}

func TestABadRequestGetsItsReason(t *testing.T) {
	_, client := serve(t)
	for line, says := range map[string]string{
		"hello\n":                              "invalid character",
		`{"verb":"dance"}` + "\n":              "restart it",
		`{"verb":"wait","session":"x"}` + "\n": "no session",
		strings.Repeat("x", maxLine):           "32 MiB",
	} {
		conn, err := dial(t.Context(), client.Socket)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(conn, line); err != nil {
			t.Fatal(err)
		}
		if result, err := readLine[response](lines(conn)); !strings.Contains(result.Error, says) {
			t.Errorf("%.40q got %+v and %v, want an error that says %q", line, result, err, says)
		}
		conn.Close()
	}
}

func TestApprovalsAreSafeToDrawCappedAndEndWithTheWorkbench(t *testing.T) {
	server, client := serve(t)
	server.sessions.Redactor.Add("a-made-up-secret")
	client.Agent = "asker"
	proposal := Proposal{Act: Launch, Text: "use a-made-up-secret", Mode: "plan\x1b[8m hidden"}
	results := make(chan error)
	for range maxWaiting + 1 {
		go func() { results <- client.Approve(t.Context(), proposal) }()
	}
	wantError(t, <-results, "already waiting")

	waiting, err := server.Approvals.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := waiting[0]; got.Text != "use [secret]" || got.Mode != redact.Reveal(proposal.Mode) || got.Asker != "session asker" {
		t.Errorf("the user would see %+v", got.Proposal)
	}
	server.Close()
	for range maxWaiting {
		wantError(t, <-results, "the workbench closed")
	}
}
