//go:build harness

package harness

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/rig"
)

func TestGeminiGetsPicturesWithTheirMessage(t *testing.T) {
	l := openLive(t, rig.New(t, "gemini", rig.Asking), "gemini", "")
	var paths, encoded []string
	for side := 1; side <= 3; side++ {
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, side, side))); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "my shot.png")
		l.rig.WriteFile(path, picture.String())
		paths, encoded = append(paths, path), append(encoded, base64.StdEncoding.EncodeToString(picture.Bytes()))
	}
	l.turn(Paste{Images: paths[:1]})
	text := strings.Repeat("a line that is folded away\n", 10) + "compare these"
	l.turn(Paste{Text: text, Images: paths[1:]})
	request := l.arrived(text)
	for i, picture := range encoded {
		if n := strings.Count(string(request.Body), `"`+picture+`"`); n != 1 || len(request.ToolResults()) > 0 {
			l.fail(fmt.Sprintf("picture %d was attached %d times", i, n))
		}
	}
}

func TestGeminiIsFollowedThroughResumeAndClear(t *testing.T) {
	l := openLive(t, rig.New(t, "gemini", rig.Asking), "gemini", "")
	fresh := func(topic string) string {
		before := l.Look().Conversation
		l.send(Paste{Text: "/clear", Command: true}, nil)
		id := l.until("a new id", func(s Sight) bool { return s.Conversation != before }).Conversation
		l.turn(Paste{Text: topic})
		return id
	}
	browse := func() {
		l.untilIn(ConsoleIdle)
		l.send(Paste{Text: "/resume", Command: true}, nil)
		l.untilShown(geminiPicker)
		l.send(Paste{Text: "into the picker"}, ErrNotIdle)
	}
	// The picker draws a change before it acts on keys accordingly, and gives no sign when it does.
	press := func(key string) {
		if err := l.pause(t.Context(), echoTime); err != nil {
			t.Fatal(err)
		}
		l.types(key)
	}
	pickOldest := func(id string) {
		browse()
		press("G")
		l.untilShown("❯ #3")
		press("\r")
		l.until("the picked id", func(s Sight) bool { return s.Conversation == id })
	}
	first := l.Look().Conversation
	l.turn(Paste{Text: "about apples"})
	second := fresh("about pears")
	third := fresh("about plums")
	pickOldest(first)
	l.turn(Paste{Text: "more apples"})
	pickOldest(second)

	// Another process resumes a conversation while this one's picker is open, and is left without a pick.
	browse()
	openLive(t, l.rig, "gemini", third).Stop()
	press("q")
	l.turn(Paste{Text: "back again"})
	if request := l.arrived("back again"); request.Count("about pears") != 1 || request.Count("about ") != 1 || l.Look().Conversation != second {
		l.fail("another conversation is open")
	}
}
