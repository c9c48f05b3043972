package composer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane/panetest"
)

func TestDroppedPaths(t *testing.T) {
	for pasted, want := range map[string]string{
		"DIR/a.png":                 "<a.png>",
		"DIR/a.png ":                "<a.png>",
		"~/a.png":                   "<a.png>",
		"DIR/my shot.JPG":           "<my shot.JPG>",
		`DIR/my\ shot.JPG`:          "<my shot.JPG>",
		`"DIR/my shot.JPG"`:         "<my shot.JPG>",
		`'DIR/it'\''s.gif' `:        "<it's.gif>",
		"file://DIR/my%20shot.JPG":  "<my shot.JPG>",
		"a.png\r'DIR/my shot.JPG'":  "<a.png><my shot.JPG>",
		"missing.png":               "missing.png",
		"notes.txt":                 "notes.txt",
		"look at a.png":             "look at a.png",
		"https://example.com/a.png": "https://example.com/a.png",
	} {
		b := newBench(t, "a.png", "my shot.JPG", "it's.gif", "notes.txt")
		b.paste(strings.ReplaceAll(pasted, "DIR", b.dir))
		if got := describe(b.Draft()); got != want {
			t.Errorf("pasting %q gave %q, want %q", pasted, got, want)
		}
	}
}

func TestWrittenPaths(t *testing.T) {
	for typed, want := range map[string]string{
		"see a.png, then ./a.png.":           "<a.png>",
		`it's in "my shot.webp", isn't it`:   "<my shot.webp>",
		`compare (~/a.png) my\ shot.webp`:    "<a.png><my shot.webp>",
		"`a.png` and @\"my shot.webp\" here": "<a.png><my shot.webp>",
		"write it to new.png":                "",
		"what is in folder.png":              "",
	} {
		b := newBench(t, "a.png", "my shot.webp", "folder.png/file")
		b.say(typed)
		b.wantSent(typed + want)
	}
}

func TestMessagesKeepTheirOrderBehindAnImage(t *testing.T) {
	b := newBench(t, "a.png")
	b.Type("first a.png")
	attaching := b.start(panetest.Key("enter"))
	b.say("second")
	b.Type("third")
	b.Sees("2 messages waiting")
	b.wantSent()
	b.Run(attaching)
	b.wantSent("first a.png<a.png>", "second")
	b.wantDraft("third")
}

func TestEnterRightAfterADropWaitsForIt(t *testing.T) {
	b := newBench(t, "a.png", "b.png")
	first, second := b.start(tea.PasteMsg{Content: "a.png"}), b.start(tea.PasteMsg{Content: "b.png"})
	b.say("why?")
	b.Run(tea.Batch(first, second))
	b.wantSent("why?<a.png><b.png>")
}

func TestAFailedImageGivesEverythingBack(t *testing.T) {
	b := newBench(t, "broken.png", "a.png")
	b.Type("fix broken.png")
	attaching := b.start(panetest.Key("enter"))
	b.say("second")
	dropping := b.start(tea.PasteMsg{Content: "a.png"})
	b.Run(tea.Batch(attaching, dropping))
	b.wantNotice("broken.png is not an image; enter sends the message without that image")
	b.wantSent()
	b.Press("enter")
	b.wantSent("fix broken.png\nsecond\na.png<a.png>")
}

func TestImagesAreRemovedByKey(t *testing.T) {
	b := newBench(t, "a.png", "b.png", "c.png")
	b.paste("a.png b.png c.png")
	b.Sees("[Image a.png] [Image b.png] [Image c.png]")
	b.Width = 24
	b.Sees("+2 [Image c.png]")
	b.Press("ctrl+x", "backspace")
	b.wantDraft("<a.png>")
	b.Press("ctrl+_", "enter")
	b.wantSent("<a.png><b.png>")
}

func TestPasteFromTheClipboard(t *testing.T) {
	b := newBench(t)
	t.Setenv("PATH", b.dir)
	b.Press("ctrl+v")
	b.wantNotice("no clipboard program")
	for _, held := range []string{`words`, `\211PNG\r\n\032\n`} {
		if err := os.WriteFile(filepath.Join(b.dir, "wl-paste"), []byte("#!/bin/sh\nprintf '"+held+"'"), 0o700); err != nil {
			t.Fatal(err)
		}
		b.Press("ctrl+v")
	}
	b.wantDraft("words<clipboard.png>")
}
