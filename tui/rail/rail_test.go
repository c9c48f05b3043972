package rail_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/rail"
)

func status(title, project string, active int64, state session.State) session.Status {
	s := session.Status{Harness: &harness.Harness{Mark: "XX"}, State: state}
	s.ID, s.Title, s.Project, s.Active = title, title, project, time.Unix(active, 0)
	return s
}

func newRail(t testing.TB) (r *rail.Rail, d *panetest.Driver, opened *string) {
	opened = new(string)
	r = rail.New(rail.Options{Open: func(id string) tea.Cmd { *opened = id; return nil }})
	d = panetest.New(t)
	d.Pane, d.Width, d.Height = r, 24, 13
	return r, d, opened
}

func TestSessionsAreGroupedByProjectWithTheLatestFirst(t *testing.T) {
	r, d, _ := newRail(t)
	r.Set(status("old", "/src/shop", 1, session.Detached), false)
	r.Set(status("between", "/src/blog", 2, session.Idle), true)
	r.Set(status("new", "/src/shop", 3, session.NeedsYou), false)
	want := "shop XX new ! needs you XX old ◌ detached blog XX between ✓ unread"
	if got := strings.Join(strings.Fields(d.Screen()), " "); got != want {
		t.Errorf("the rail reads %q, want %q", got, want)
	}
}

func TestTheSelectionStaysOnItsSessionWhenRowsMove(t *testing.T) {
	r, d, opened := newRail(t)
	r.Set(status("first", "/a", 2, session.Idle), false)
	r.Set(status("second", "/a", 1, session.Idle), false)
	d.Press("down")
	r.Set(status("second", "/a", 3, session.Working), false)
	if d.Press("enter"); *opened != "second" {
		t.Errorf("opened %q, want second", *opened)
	}
}

func TestTheSelectionIsAlwaysOnScreen(t *testing.T) {
	r, d, _ := newRail(t)
	const n = 30
	for i := range n {
		r.Set(status(fmt.Sprint("title", i, "."), fmt.Sprint("/p", i/4), int64(n-i), session.Detached), false)
	}
	for i := range n {
		d.Sees(fmt.Sprint("title", i, "."))
		d.Press("down")
	}
	d.Press("home")
	d.Sees("title0.")
}
