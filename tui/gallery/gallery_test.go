package gallery_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/store/transcript"
	"battlelab/tui/gallery"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

// scene is a gallery on a temporary home, in the room that an 80x24 screen leaves it.
type scene struct {
	*panetest.Driver
	t       testing.TB
	paths   store.Paths
	library *library.Library
	gallery *gallery.Gallery
	used    string
}

func newScene(t testing.TB) *scene {
	t.Setenv("NO_COLOR", "1")
	paths, err := store.Under(t.TempDir())
	s := &scene{Driver: panetest.New(t), t: t, paths: paths, library: library.Open(paths)}
	s.must(err)
	s.gallery = gallery.New(s, gallery.Options{
		Library: s.library, Paths: paths, Show: strings.NewReplacer("hunter2-hunter2", "[secret]").Replace,
		Use: func(used library.Template) tea.Cmd { s.used = used.Name; return nil },
	})
	s.Pane, s.Width, s.Height = s.gallery, 78, 20
	return s
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// with stores templates so that they show in the order given.
func (s *scene) with(templates ...library.Template) *scene {
	slices.Reverse(templates)
	results, err := s.library.SaveTemplates(templates)
	s.must(err)
	for _, result := range results {
		s.must(result.Err)
	}
	return s
}

func (s *scene) withSamples() *scene {
	return s.with(
		library.Template{Name: "Review", Description: "Uses hunter2-hunter2", Tags: []string{"git", "code"}, Body: "Look at it", Images: s.picture()},
		library.Template{Name: "Deploy", Tags: []string{"ops"}, Body: "Ship the kraken"},
		library.Template{Name: "Rebase", Tags: []string{"git"}, Body: "Tidy up"},
	)
}

func (s *scene) withMany(n int, body string) *scene {
	templates := make([]library.Template, n)
	for i := range templates {
		templates[i] = library.Template{
			Name: fmt.Sprintf("Number %03d", i), Description: strings.Repeat("漢字 and words ", 23),
			Tags: []string{fmt.Sprintf("tag%03d", i)}, Body: body, Images: s.picture(),
		}
	}
	return s.with(templates...)
}

// picture is black, which is drawn as the lightest shade.
func (s *scene) picture() []transcript.Image {
	var encoded bytes.Buffer
	s.must(png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 160, 120))))
	uploaded, err := s.library.Upload("shot.png", encoded.Bytes())
	s.must(err)
	return []transcript.Image{uploaded}
}

func (s *scene) enter() *scene {
	loading := s.gallery.Enter()
	s.Screen()
	s.Run(loading)
	return s
}

func (s *scene) click(target string) {
	s.Sees(target)
	before, _, _ := strings.Cut(s.Screen(), target)
	lines := strings.Split(before, "\n")
	s.Send(tea.MouseClickMsg{X: len([]rune(lines[len(lines)-1])), Y: len(lines) - 1, Button: tea.MouseLeft})
}

func TestAnEmptyGalleryLeadsToItsFirstTemplate(t *testing.T) {
	s := newScene(t).enter()
	s.Sees("No templates yet", "n makes one")
	s.Press("enter", "d", "/", "down", "tab", "n")
	s.Type("First")
	s.Press("tab", "tab", "tab", "x", "ctrl+s")
	s.Sees("▌First", "[All 1]")
}

func TestSearchAndTagsNarrowTheCards(t *testing.T) {
	s := newScene(t).withSamples().enter()
	s.Sees("[All 3]  #git 2   #code 1   #ops 1", "▌Review", "Uses [secret]", "#git #code", "░░░░░░░░░░")
	if _, bound := keys.Find(s.gallery.Bindings(), panetest.Key("esc")); bound {
		t.Error("Esc is bound with nothing to clear")
	}
	s.Press("tab")
	s.Sees("[#git 2]", "Review", "Rebase")
	s.Lacks("Deploy")
	s.Type("/KRAKEN")
	s.Sees("No template matches")
	s.Press("shift+tab", "enter", "enter")
	if s.used != "Deploy" {
		t.Errorf("used %q", s.used)
	}
	s.Press("esc")
	s.Sees("Review", "Deploy", "Rebase")
}

func TestTheMouseFiltersSelectsAndUses(t *testing.T) {
	s := newScene(t).withSamples().enter()
	s.click("#git 2")
	s.click("Rebase")
	s.Sees("▌Rebase", "2 of 2")
	if s.click("Rebase"); s.used != "Rebase" {
		t.Errorf("used %q", s.used)
	}
}

func TestDuplicateSavesAndOpensTheCopy(t *testing.T) {
	s := newScene(t).withSamples().enter()
	s.Press("right", "c")
	s.Sees("Instructions", "Deploy (copy)")
	s.Press("esc")
	s.Sees("▌Deploy (copy)", "[All 4]")
}

func TestASavedTemplateIsNotHiddenByTheFilter(t *testing.T) {
	s := newScene(t).withSamples().enter()
	s.Type("/rebase")
	s.Press("enter", "e", "ctrl+u", "Z", "ctrl+s")
	s.Sees("▌Z", "Deploy")
}

func TestDeleteAsksAndSparesWhatChangedElsewhere(t *testing.T) {
	s := newScene(t).withSamples().enter()
	s.Press("d", "enter")
	s.Sees("▌Review")
	_, err := s.library.OverwriteTemplate(library.Template{ID: "review", Name: "Revised", Body: "x"})
	s.must(err)
	s.Press("d", "down", "enter")
	s.Sees("▌Revised")
	if !strings.Contains(s.Notice, "changed elsewhere") {
		t.Errorf("the notice is %q", s.Notice)
	}
	s.Press("d", "down", "enter")
	s.Sees("▌Deploy", "[All 2]")
}

func TestADeletedImageCostsOnlyItsThumbnail(t *testing.T) {
	s := newScene(t).withSamples()
	s.must(os.RemoveAll(s.paths.Uploads))
	s.enter().Sees("▌Review", "missing", "#git #code")
}

func TestAFaultyFileIsExplained(t *testing.T) {
	const good = `{"id": "good", "name": "Good", "body": "x", "created_at": 1, "updated_at": 1}`
	for _, c := range []struct {
		content, seen string
		editors       int
	}{
		{`{"version": 3, "templates": [` + good + `, {"id": "!"}]}`, "▌Good", 1},
		{`{"version": 99, "templates": [` + good + `]}`, "no templates to show", 0},
	} {
		s := newScene(t)
		s.must(os.MkdirAll(filepath.Dir(s.paths.Templates), 0o700))
		s.must(os.WriteFile(s.paths.Templates, []byte(c.content), 0o600))
		s.enter().Sees("▲", "templates.json", c.seen)
		if s.Press("n"); len(s.Dialogs) != c.editors {
			t.Errorf("%s: %d editors opened", c.content, len(s.Dialogs))
		}
	}
}

func TestEveryCardAndTagCanBeReachedInAnyRoom(t *testing.T) {
	for _, room := range [][2]int{{28, 4}, {78, 20}, {198, 46}} {
		s := newScene(t).withMany(31, "x")
		s.Width, s.Height = room[0], room[1]
		s.enter().Press("down", "pgdown", "end")
		s.Sees("31 of 31", "▌Number")
		s.Press("home", "shift+tab")
		s.Sees("[#tag030 1]", "‹", "▌Number 030")
	}
}

func TestThumbnailsFollowScrollingAndResizing(t *testing.T) {
	s := newScene(t).withMany(30, "x").enter()
	wantThumbnails := func(cards, rows int) {
		t.Helper()
		if got := strings.Count(s.Screen(), "│ ░"); got != cards*rows {
			t.Fatalf("%d rows of thumbnails, want %d:\n%s", got, cards*rows, s.Screen())
		}
	}
	s.Press("end")
	wantThumbnails(6, 4)
	s.Width, s.Height = 198, 46
	s.Screen()
	s.Run(s.gallery.Resized())
	wantThumbnails(18, 6)
}

func BenchmarkFullLibrary(b *testing.B) {
	s := newScene(b).withMany(library.MaxTemplates, strings.Repeat("Some words", library.MaxText/10))
	s.Width, s.Height = 198, 46
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			s.gallery.Enter()().(pane.Then)()
		}
	})
	s.enter()
	alternate := func(one, other string) func(*testing.B) {
		return func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				s.Run(pane.Dispatch(s, s.gallery, panetest.Key([]string{one, other}[i%2])))
				s.gallery.View(s.Width, s.Height)
			}
		}
	}
	b.Run("move", alternate("right", "left"))
	s.Type("/words not ther")
	b.Run("search", alternate("e", "backspace"))
}
