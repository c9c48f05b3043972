package session_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

func asWindow(c *session.Config) { c.Window = true }

func TestAQuitKeepsTheDraftAndTheQueueAndMarksTheTurn(t *testing.T) {
	w := newWindow(t, asWindow)
	s, _ := w.working()
	s.send("queued with " + secret)
	image := transcript.Image{Name: "a.png", Path: "/a.png"}
	s.SetDraft(session.Typed("half a thought on "+secret, image))
	must(t, w.Close())
	lacks(t, w.onDisk(), secret)

	back := w.another().open(s.ID())
	status := back.catchUp()
	equal(t, back.Draft().Same(session.Typed("half a thought on [secret]", image)), true)
	equal(t, []bool{status.WasLive, len(status.Queue) == 1 && status.Queue[0].Paused}, []bool{true, true})
	contains(t, drawable(back), string(transcript.StopCutOff))
}

func TestOnlyASessionThatWasLeftLiveIsOfferedForResuming(t *testing.T) {
	w := newWindow(t, asWindow)
	s, _ := w.working()
	s.stop()
	must(t, w.Close())
	found, err := w.another().Find(s.ID())
	must(t, err)
	equal(t, found.WasLive, false)
}

func TestADraftAloneKeepsASession(t *testing.T) {
	w := newWindow(t)
	s, _ := w.idle()
	s.SetDraft(session.Typed("not sent yet"))
	must(t, w.Close())
	equal(t, w.another().open(s.ID()).Draft().Text, "not sent yet")
}

func TestARenameFromElsewhereOutlastsTheHarnessAndTheHoldersSaves(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	must(t, w.another().Rename(s.ID(), "  Mine\n"))
	agent.Update("session_info_update", `"title":"Theirs"`)
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	must(t, w.Close())
	found, err := w.another().Find(s.ID())
	must(t, err)
	equal(t, found.Title, "Mine")
}

func TestAnotherWindowSeesWhoHoldsASessionAndWhatBecomesOfIt(t *testing.T) {
	w := newWindow(t, asWindow)
	other := w.another()
	roster := other.Roster()
	until := func(holds func(session.Status) bool) {
		for {
			listing, err := roster.Next(t.Context())
			must(t, err)
			if n := len(listing.Changed); n > 0 && holds(listing.Changed[n-1]) {
				return
			}
		}
	}
	s, _ := w.working()
	until(func(status session.Status) bool { return status.Elsewhere != nil && status.Elsewhere.Window })
	equal(t, errors.Is(other.Archive(t.Context(), s.ID()), registry.ErrHeld), true)
	must(t, w.Archive(t.Context(), s.ID()))
	equal(t, s.Status().State, session.Detached)
	until(func(status session.Status) bool { return status.Elsewhere == nil && status.Archived })
}

func TestRunningListsTheTurnAndCommandsInTheBackground(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Detach("exec /bin/sleep 4711")
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	mock.Eventually(t, "the command is listed", func() bool {
		work := s.Running()
		return len(work) == 1 && strings.Contains(work[0], "sleep")
	})
}

func TestPinnedProjectsKeepTheOrderOfPinning(t *testing.T) {
	w := newWindow(t)
	for _, step := range []registry.Project{{Dir: "/b", Pinned: true}, {Dir: "/c", Pinned: true}, {Dir: "/a", Pinned: true}, {Dir: "/b"}, {Dir: "/c", Pinned: true}} {
		must(t, w.ChangeProject(step.Dir, func(p *registry.Project) { p.Pinned = step.Pinned }))
	}
	listing, err := w.Roster().Next(t.Context())
	must(t, err)
	equal(t, listing.Projects, []registry.Project{{Dir: "/c", Pinned: true}, {Dir: "/a", Pinned: true}, {Dir: "/b"}})
}

func TestTheListComesOnceTheRegistryIsMended(t *testing.T) {
	w := newWindow(t)
	obstacle := filepath.Join(w.Paths.State, "registry.db")
	must(t, os.MkdirAll(obstacle, 0o700))
	roster := w.Roster()
	_, err := roster.Next(t.Context())
	contains(t, err.Error(), obstacle)

	must(t, os.Remove(obstacle))
	ctx, cancel := context.WithTimeout(t.Context(), mock.Patience)
	defer cancel()
	_, err = roster.Next(ctx)
	must(t, err)
}
