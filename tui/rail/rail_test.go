package rail_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/rail"
	"battlelab/tui/tree"
)

const day = 24 * time.Hour

var (
	// The zone is far from UTC, where it is still the day before.
	morning = time.Date(2027, 3, 10, 9, 0, 0, 0, time.FixedZone("", 11*60*60))
	claude  = &harness.Harness{Mark: "CC", Name: "Claude Code"}
)

func status(title, project string, ago time.Duration, changes ...func(*session.Status)) session.Status {
	s := session.Status{Harness: claude}
	s.ID, s.Title, s.Project, s.Active, s.Glyph = title, title, project, morning.Add(-ago).UTC(), 1
	for _, change := range changes {
		change(&s)
	}
	return s
}

func archived(s *session.Status) { s.Archived = true }

func in(state session.State) func(*session.Status) {
	return func(s *session.Status) { s.State, s.Since = state, s.Active }
}

type scene struct {
	*rail.Rail
	*panetest.Driver
	t      testing.TB
	now    time.Time
	opened string
	// offered is the row that the page was last asked for its keys.
	offered *rail.Row
	pinned  []string
	// below is the session that has a tree.
	below   session.Status
	stopped string
}

func newScene(t testing.TB, statuses ...session.Status) *scene {
	s := &scene{Driver: panetest.New(t), t: t, now: morning}
	s.Rail = rail.New(rail.Options{
		ArchiveDays: 14,
		Now:         func() time.Time { return s.now },
		Open:        func(id string) tea.Cmd { s.opened = id; return nil },
		Actions:     func(row *rail.Row) []keys.Binding { s.offered = row; return nil },
		Tree:        func(string) tea.Cmd { s.OpenTree(s.below); return nil },
		Below: func(string) tree.Source {
			return tree.Source{Host: s.Driver, Status: &s.below, Stop: func(id string) { s.stopped = id }}
		},
		Pin: func(project string, pinned bool) tea.Cmd {
			if s.pinned = slices.DeleteFunc(s.pinned, func(p string) bool { return p == project }); pinned {
				s.pinned = append(s.pinned, project)
			}
			s.SetPinned(s.pinned)
			return nil
		},
	})
	s.Pane, s.Width, s.Height = s.Rail, 32, 30
	for _, status := range statuses {
		s.Set(status, false)
	}
	return s
}

func (s *scene) reads(want string) {
	s.t.Helper()
	if got := s.Screen(); !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
		s.t.Errorf("want %q in\n%s", want, got)
	}
}

func (s *scene) opens(want string) {
	s.t.Helper()
	if s.Press("enter"); s.opened != want {
		s.t.Errorf("opened %q, want %q", s.opened, want)
	}
}

func (s *scene) lists(want ...string) {
	s.t.Helper()
	var got []string
	for _, row := range s.Rows() {
		got = append(got, row.ID)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the rows are %q, want %q", got, want)
	}
}

func TestSessionsAreGroupedByProjectAndLocalDay(t *testing.T) {
	careful := func(s *session.Status) { s.Loadout, s.Usage = "careful", transcript.Usage{Used: 41, Size: 100} }
	s := newScene(t,
		status("Old", "/src/shop", 3*day),
		status("Post", "/src/blog", time.Hour, in(session.Failed)),
		status("Late", "/src/shop", 10*time.Hour, in(session.Idle), careful, func(s *session.Status) { s.HasDraft = true }),
		status("Fix", "/src/shop", 12*time.Second, in(session.Working), careful),
		status("Done", "/src/shop", day, archived),
		status("Ancient", "/src/blog", 400*day),
	)
	s.SetCurrent("Fix")
	const want = ` shop
 Today
▌CC ◆ Fix
▌   ● working careful 41%   12s
 Yesterday
 CC ◆ Late
    ○ idle caref… 41% draft 10h
 Sun 7 Mar
 CC ◆ Old
    ◌ detached               3d
 ▸ Archived (1)

 blog
 Today
 CC ◆ Post
    ✗ failed                 1h
 3 Feb 2026
 CC ◆ Ancient
    ◌ detached               1y`
	if got := strings.TrimRight(s.Screen(), "\n"); got != want {
		t.Errorf("the rail reads\n%s\nwant\n%s", got, want)
	}
}

func TestEveryStateReadsInTwentyColumns(t *testing.T) {
	for want, change := range map[string]func(*session.Status){
		"● working 41% 4m":    in(session.Working),
		"! needs you 4m":      in(session.NeedsYou),
		"✓ unread 41% 4m":     in(session.Idle),
		"✗ failed 41% 4m":     in(session.Failed),
		"◌ detached 41% 4m":   in(session.Detached),
		"◌ detached draft":    func(s *session.Status) { s.HasDraft = true },
		"↗ in another window": func(s *session.Status) { s.Elsewhere = &registry.Holder{} },
	} {
		s := newScene(t)
		s.Width = 20
		s.Set(status("A long title for so few columns", "/shop", 4*time.Minute, change, func(s *session.Status) {
			s.Loadout, s.Usage = "careful", transcript.Usage{Used: 41, Size: 100}
		}), true)
		s.reads(want)
	}
}

func TestProjectsOfOneNameReadApart(t *testing.T) {
	s := newScene(t, status("a", "/work/client/shop", 1), status("b", "/home/shop", 2), status("c", "/", 3))
	s.Width = 20
	s.Sees("shop client", "shop home", " /\n")
	if got := s.Row("a").ProjectName(); got != "client/shop" {
		t.Errorf("the project is called %q", got)
	}
	s.Remove("b")
	s.reads("shop Today")
}

func TestPinnedProjectsStayOnTopInTheOrderPinned(t *testing.T) {
	s := newScene(t, status("a", "/a", time.Minute), status("b", "/b", time.Hour), status("c", "/c", day))
	s.Press("end", "ctrl+o", "end", "ctrl+o")
	s.Set(status("b", "/b", 0), false)
	s.lists("c", "b", "a")
	s.Sees("c ⚑")
	s.Press("home", "ctrl+o")
	s.lists("b", "a", "c")
	s.opens("c")
}

func TestTheSelectionStaysOnItsSessionWhenRowsMove(t *testing.T) {
	s := newScene(t, status("first", "/a", time.Minute), status("second", "/a", time.Hour), status("third", "/a", day))
	s.Press("down")
	s.Set(status("second", "/a", 0), false)
	s.opens("second")
	s.Remove("second")
	s.opens("first")
	if s.offered != s.Row("first") {
		t.Errorf("the page's keys were for %v", s.offered)
	}
}

func TestTypingFilters(t *testing.T) {
	codex := func(s *session.Status) { s.Harness = &harness.Harness{Mark: "CX", Name: "Codex"} }
	s := newScene(t, status("Fix total", "/src/shop", time.Minute), status("Migrate", "/src/shop", time.Hour, codex), status("Größe", "/src/blog", day))
	for typed, want := range map[string]string{"TOTAL": "Fix total", "blog": "Größe", "GRÖ": "Größe", "shop codex": "Migrate", "cx": "Migrate"} {
		s.Type(typed)
		s.lists("Fix total", "Migrate", "Größe")
		s.Press("end")
		s.opens(want)
		s.Lacks("Filter")
	}
	s.Type("jk")
	s.Sees("Filter jk", "Nothing matches")
	s.Set(status("Größe", "/src/blog", day, func(s *session.Status) { s.Title = "Renamed jk" }), false)
	s.Sees("Renamed")
	s.Press("esc")
	s.Sees("Migrate")
	if _, bound := keys.Find(s.Bindings(), panetest.Key("esc")); bound {
		t.Error("Esc is bound with no filter to clear")
	}
}

func TestTheArchivedFoldStaysClosedAndReachesBackSomeDays(t *testing.T) {
	s := newScene(t, status("kept", "/a", 0), status("recent", "/a", 14*day, archived), status("older", "/a", 15*day, archived),
		status("forgotten", "/b", 15*day, archived))
	s.SetCurrent("kept")
	s.Set(status("kept", "/a", 0, archived), false)
	s.reads("a ▸ Archived (2)")
	s.Lacks("kept", " b\n")
	s.lists()
	s.Press("enter")
	s.reads("▾ Archived (2) ▌CC ◆ kept ▌ ◌ archived now CC ◆ recent ◌ archived 14d 1 older in the Logbook")
	s.now = morning.Add(day)
	s.reads("2 older in the Logbook")
	s.Send(tea.MouseClickMsg{Y: 2})
	if s.opened != "kept" {
		t.Errorf("the click opened %q", s.opened)
	}
}

func TestNextChangeIsWhenTheScreenChanges(t *testing.T) {
	s := newScene(t)
	if next := s.NextChange(); next != 0 {
		t.Errorf("an empty rail changes in %v", next)
	}
	for _, only := range []session.Status{
		status("a", "/a", 1500*time.Millisecond, in(session.Working)), status("a", "/a", 90*time.Second, in(session.Working)),
		status("a", "/a", 10*time.Second), status("a", "/a", 100*time.Minute), status("a", "/a", 25*time.Hour),
	} {
		s := newScene(t, only)
		before, next := s.Screen(), s.NextChange()
		s.now = morning.Add(next - time.Millisecond)
		early := s.Screen()
		if s.now = morning.Add(next); early != before || s.Screen() == before {
			t.Errorf("this does not change after exactly %v:\n%s", next, before)
		}
	}

	s = newScene(t, status("seen", "/a", 90*time.Minute), status("unseen", "/b", 0, in(session.Working)))
	s.SetPinned([]string{"/a"})
	s.Height = 4
	s.Sees("seen")
	if next := s.NextChange(); next != 30*time.Minute {
		t.Errorf("a clock off the screen counts: %v", next)
	}
}

func TestTheSelectionIsOnScreenWhateverHappens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := newScene(t)
	s.SetFocused(true)
	presses := []string{"up", "down", "down", "pgup", "pgdown", "home", "end", "enter", "ctrl+o", "1", "esc", "esc"}
	for range 3000 {
		id := fmt.Sprint("s", random.IntN(30))
		switch random.IntN(6) {
		case 0:
			s.Remove(id)
		case 1, 2:
			next := status(id, fmt.Sprint("/p", random.IntN(6)), time.Duration(random.IntN(20))*day)
			next.Archived = random.IntN(3) == 0
			s.Set(next, false)
		case 3:
			s.Width, s.Height = 20+random.IntN(13), 7+random.IntN(20)
		default:
			s.Press(presses[random.IntN(len(presses))])
		}
		if screen := s.Screen(); strings.Count(screen, "›") != 1 && strings.Contains(screen, "◆") {
			t.Fatalf("the selection is not in\n%s", screen)
		}
	}
}
