package picker_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"

	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

// pause lets the guard against a double press lapse.
func (s *scene) pause() *scene {
	s.now = s.now.Add(time.Second)
	return s
}

// beginSend presses Enter, and returns the sends without running them.
func (s *scene) beginSend() tea.Cmd { return pane.Dispatch(s, s.Dialogs[0], panetest.Key("enter")) }

func TestThePickerWaitsForItsSend(t *testing.T) {
	s := newScene(t).open().pick("stand")
	send := s.beginSend()
	s.Press("enter", "esc", "ctrl+o")
	s.Sees("Sending…")
	s.wantSent()
	s.Run(send)
	s.wantSent(standUp)
}

func TestLeavingDuringASendAsksAndReportsAFailure(t *testing.T) {
	s := newScene(t)
	s.options.Send = func(string, library.Message) error { return errors.New("it did not start") }
	send := s.open().pick("stand").beginSend()
	s.Run(pane.Leave(s.Dialogs[0], func() tea.Cmd { return nil }))
	s.Press("down", "enter")
	if s.Run(send); len(s.Dialogs) > 0 || s.Notice != "not sent to Fix checkout: it did not start" {
		t.Errorf("notice = %q, with %d dialogs", s.Notice, len(s.Dialogs))
	}
}

func TestSeveralSessionsEachGetItOnce(t *testing.T) {
	s, down := newScene(t), true
	var got []string
	s.options.Send = func(id string, _ library.Message) error {
		if id == "orders" && down {
			return errors.New("it did not start")
		}
		got = append(got, id)
		return nil
	}
	s.open().pick("stand").Press("ctrl+t", "down", "tab", "tab")
	t.Log("\n" + s.Screen())
	s.Press("enter", "enter")
	s.Sees("› Send to 3 sessions: Fix checkout, Migrate orders")
	s.pause().Press("enter")
	t.Log("\n" + s.Screen())
	s.says("Fix checkout ✓ Sent", "Migrate orders ✗ Not sent: it did not start", "Write docs ✓ Sent", "› Send to Migrate orders")
	down = false
	s.pause().Press("enter")
	if diff := cmp.Diff([]string{"checkout", "docs", "orders"}, got); diff != "" || len(s.Dialogs) > 0 {
		t.Errorf("%d dialogs are open; %s", len(s.Dialogs), diff)
	}
	if s.Notice != "✓ Sent to Fix checkout, Migrate orders, Write docs." {
		t.Errorf("notice = %q", s.Notice)
	}
}

func TestChoosingAnotherSession(t *testing.T) {
	s := newScene(t)
	s.options.Session, s.options.Template = "", "stand-up"
	s.open().Sees("No session is marked")
	s.Press("ctrl+t")
	s.Type("DOCS")
	s.Press("enter")
	s.Sees("› Send to Write docs")
	s.pause().Press("enter")
	s.wantSent(standUp)
}

func TestSecretFields(t *testing.T) {
	s := newScene(t)
	var message library.Message
	s.options.Send = func(_ string, m library.Message) error { message = m; return nil }
	s.Height = 26
	s.open().pick("deploy").Sees("Stored · hidden", "One-time code needs a value")
	s.Press("enter")
	s.Type("typed-once")
	t.Log("\n" + s.Screen())
	s.Sees("Token: [secret: deploy_token]", "One-time code: [secret: otp]")
	s.Lacks("typed-once")
	if s.Press("ctrl+o"); len(s.inserted) > 0 || !strings.Contains(s.Notice, "sent but not inserted") {
		t.Errorf("inserted %q, notice = %q", s.inserted, s.Notice)
	}
	if s.Press("enter"); !message.HasSecrets() || strings.Contains(message.Text, "typed-once") {
		t.Errorf("sent %q", message.Text)
	}
}

func TestOneKeyMendsAVariableAndKeepsTheOtherValues(t *testing.T) {
	for _, c := range []struct {
		name       string
		kind       library.Kind
		lack, sent string
	}{
		{"gone", library.KindText, "gone is missing; ctrl+n creates it", "SHOP-1234"},
		{"ticket", library.KindText, "ticket has no value; ctrl+n sets it", "SHOP-1234"},
		{"key", library.KindSecret, "key is missing", "[secret: key]"},
		{"db_password", library.KindSecret, "db_password needs re-entry", "[secret: db_password]"},
	} {
		s, changes := newScene(t), 0
		s.options.Changed = func() { changes++ }
		s.must(os.Remove(s.paths.Key))
		s.only("{{own}} {{"+c.name+"}}", library.Field{Name: "own"}, library.Field{Name: c.name, Kind: c.kind, Source: library.FromLibrary})
		s.open().pick("").Type("mine")
		s.Press("enter", "ctrl+o")
		s.says(c.lack)
		s.Press("ctrl+n")
		s.Type("SHOP-1234")
		s.Press("ctrl+s", "enter")
		s.wantSent("mine " + c.sent)
		if changes != 1 || len(s.inserted) > 0 {
			t.Errorf("%s: %d changes, inserted %q", c.name, changes, s.inserted)
		}
	}
}
