package rail_test

import (
	"testing"
	"time"

	"battlelab/acp/session"
)

func TestAChildHasARowOnlyWhereNoTreeInItsProjectShowsIt(t *testing.T) {
	ofLead := func(s *session.Status) { s.Parent = "Lead" }
	leads := func(s *session.Status) { s.Below = 2 }
	s := newScene(t, status("Near", "/shop", time.Minute, ofLead), status("Far", "/depot", time.Minute, ofLead))
	s.Sees("Near")
	s.Set(status("Lead", "/shop", time.Hour, leads), false)
	s.Lacks("Near")
	s.Sees("Far")
	if len(s.Rows()) != 3 || s.Listed("Near") != "Lead" {
		t.Fatalf("%d rows, and it is listed under %q", len(s.Rows()), s.Listed("Near"))
	}
	s.Set(status("Lead", "/shop", time.Hour, leads, archived), false)
	s.Sees("Near")
	s.Set(status("Lead", "/shop", time.Hour, leads), false)
	s.Lacks("Near")
	s.Remove("Lead")
	s.Sees("Near")
}
