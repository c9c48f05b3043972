package registry

import (
	"fmt"
	"testing"
	"time"
)

func TestNeighboursAreTheProjectsFirstAndThenTheLatest(t *testing.T) {
	r := open(t, t.TempDir())
	here, there := Workspace{Dir: "/a", Project: "/a", Harness: "x"}, Workspace{Dir: "/b", Project: "/b", Harness: "x"}
	for i, w := range []Workspace{here, there, here, there, {Dir: "/a", Project: "/a", Harness: "y"}, here} {
		must(t, r.Save(Session{ID: fmt.Sprint(i), Workspace: w, Active: time.Unix(int64(i), 0)}, nil))
	}
	must(t, r.SetArchived("5", true))
	for most, want := range map[int]string{1: "2", 2: "20", 3: "203", 9: "2031"} {
		found, err := r.Neighbours(here, most)
		must(t, err)
		got := ""
		for _, s := range found {
			got = fmt.Sprint(got, s.ID)
		}
		if got != want {
			t.Errorf("at most %d: %s, want %s", most, got, want)
		}
	}
}
