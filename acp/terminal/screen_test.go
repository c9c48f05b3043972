package terminal

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"battlelab/redact"
)

const secret = "hunter2-Zq81-xK42-mm07"

// A bare terminal has no program: the test draws on it.
type bare struct {
	*Terminal
	replies strings.Builder
}

func newBare(cols, rows int) *bare {
	b := &bare{Terminal: &Terminal{redactor: redact.New()}}
	b.screen = newScreen(cols, rows, func(reply string) { b.replies.WriteString(reply) })
	return b
}

func (b *bare) show(output string) *bare {
	for rest := []byte(output); len(rest) > 0; {
		rest = b.draw(rest)
	}
	return b
}

func (b *bare) text() string { return strings.Join(b.Text(), "|") }

func TestDrawing(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"wrapping":                  {"0123456789ab", "0123456789|ab"},
		"a full row":                {"0123456789\r\nab", "0123456789|ab"},
		"no wrapping":               {"\x1b[?7l0123456789ab", "012345678b"},
		"wide at the edge":          {"012345678世界", "012345678|世界"},
		"wide up to the edge":       {"01234567世界", "01234567世|界"},
		"accents and emoji":         {"e\u0301👩‍💻🇳🇱❤️x\x1b[8Gy", "e\u0301👩‍💻🇳🇱❤️y"},
		"deleting before wide":      {"ab世界\r\x1b[P", "b世界"},
		"insert mode":               {"ac\b\x1b[4hb", "abc"},
		"line drawing":              {"\x1b(0q\x1b(Bq\x1b)0\x0ex\x0fx", "─q│x"},
		"saved cursor":              {"a\x1b[sbc\x1b[ud", "adc"},
		"erasing above":             {"ab\r\ncde\x1b[2G\x1b[1J", "|  e"},
		"scrolling":                 {"a\r\nb\r\nc\r\nd\r\ne", "a|b|c|d|e"},
		"clearing the scrollback":   {"a\r\nb\r\nc\r\nd\x1b[3J", "b|c|d"},
		"a region below the top":    {"a\x1b[2;3r\x1b[3Hb\r\nc\r\nd", "a|c|d"},
		"the alternate screen":      {"a\x1b[?1049h1\n2\n3\n4\n5\x1b[?1049lb", "ab"},
		"margins beyond the screen": {"\x1b[1;40r\x1b[L\x1b[?69h\x1b[1;99s\x1b[@\x1b[Ta", "a"},
		"a title with 0x9C":         {"\x1b]0;✳ hello\aa", "a"},
		"strings":                   {"\x1b]52;c;aGk=\a\x1bPq✳\x1b\\\x1b_Gx\x1b\\\x1b]8;;http://x\x1b\\a", "a"},
		"a string with no end":      {"\x1b]0;" + strings.Repeat("x", maxString-1) + "a", "a"},
		"a string cut short":        {"\x1bPxx\x1b[ma", "a"},
		"huge counts":               {"é\x1b[99999999999999999999b\x1b[999999999999X\x1b[999999999Z", "éééééééééé|é"},
		"controls and bad bytes":    {"a\u009b\u202e\x00\xff\xe2b", "a��b"},
	} {
		t.Run(name, func(t *testing.T) {
			whole, bytewise := newBare(10, 3).show(c.output), newBare(10, 3)
			for i := range len(c.output) {
				bytewise.screen.write([]byte{c.output[i]})
			}
			if whole.text() != c.want || bytewise.text() != c.want || whole.screen.mishaps > 0 {
				t.Errorf("got %q, byte by byte %q, and %d panics; want %q", whole.text(), bytewise.text(), whole.screen.mishaps, c.want)
			}
		})
	}
}

func TestQueries(t *testing.T) {
	for query, want := range map[string]string{
		"\x1b]7501;?\x1b\\\x1b[c":           "\x1b]7501;?\x1b\\\x1b[?62;22c",
		"ab\x1b[6n\x1b[5n":                  "\x1b[1;3R\x1b[0n",
		"\x1b[>1u\x1b[>5u\x1b[<u\x1b[?u":    "\x1b[?1u",
		"\x1b[>0q":                          "\x1bP>|battlelab\x1b\\",
		"\x1b]11;?\a":                       "\x1b]11;rgb:0000/0000/0000\x1b\\",
		"\x1b[18t":                          "\x1b[8;24;80t",
		"\x1b[?2004h\x1b[?2004$p\x1b[?77$p": "\x1b[?2004;1$y\x1b[?77;0$y",
		"\x1b]52;c;?\a\x1b[21t":             "",
	} {
		if got := newBare(80, 24).show(query).replies.String(); got != want {
			t.Errorf("%q was answered with %q, want %q", query, got, want)
		}
	}
}

func TestSnapshot(t *testing.T) {
	b := newBare(30, 2).show("\x1b]0;✳ a;b\a\x1b]7501;state=idle\a\x1b]7501;state=working\a\x1b]7501;state=done\a\x1b]7501;state=clear:id=child\a")
	snap := b.show("世 \x1b[2mdim\x1b[m \x1b[38;5;244mgrey\x1b[m \x1b[31mred").Snapshot()
	got := []string{snap.Title, snap.Status, strings.Join(snap.StatusesSince(1), " "), snap.Lines[0], snap.Solid[0]}
	want := []string{"✳ a;b", "state=done", "state=working state=done", "世 dim grey red", "世          red"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if snap.Faint(0, 0) || !snap.Faint(3, 0) || snap.Faint(12, 0) {
		t.Error("only the dim and grey words should be faint")
	}
}

func TestMasking(t *testing.T) {
	head, tail := secret[:11], secret[11:]
	for name, c := range map[string]struct {
		output   string
		scrollUp int
		want     string
	}{
		"wrapped":               {"k=" + secret + "!", 0, "k=[secret]******|********!"},
		"in two colours":        {"\x1b[31m" + head + "\x1b[32m" + tail, 0, "[secret]********|******"},
		"broken by the program": {head + "\r\n" + tail, 0, "[secret]***|***********"},
		"broken and indented":   {head + "\x1b[44m  \x1b[m\r\n  " + tail, 0, "[secret]*****|*************"},
		"in a box":              {"│ " + head + " │\r\n│ " + tail + " │", 0, "│ [secret]*** │|│ *********** │"},
		"half drawn":            {"k=" + head, 0, "k=[secret]***|"},
		"half drawn in a box":   {"│ " + head + " │", 0, "│ [secret]*** │|"},
		"only a like start":     {head[:5] + "\r\nx", 0, head[:5] + "|x"},
		"half above":            {secret + "\r\nx", 0, "******|x"},
		"half below":            {"x\r\n" + secret, 1, "x|[secret]********"},
		"half forgotten":        {secret + "\r\nx\x1b[3J", 9, "******|x"},
		"half above, alternate": {"\x1b[?1049h" + secret + "\r\nx", 0, "******|x"},
	} {
		b := newBare(16, 2).show(c.output)
		b.redactor.Add(secret)
		if got := ansi.Strip(strings.Join(b.View(c.scrollUp).Lines, "|")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if all := b.text() + b.Output(); strings.Contains(all, "hunter") || strings.Contains(all, "mm07") {
			t.Errorf("%s: the text shows the secret: %q", name, all)
		}
	}
}

func TestShrinkingShowsNoPartOfASecret(t *testing.T) {
	for _, screen := range []string{"", "\x1b[?1049h"} {
		b := newBare(40, 4).show(screen + secret)
		b.redactor.Add(secret)
		b.Resize(12, 4)
		if got := b.text(); strings.Contains(got, "hunter") {
			t.Errorf("after %q: %q", screen, got)
		}
	}
}

func TestResizingLosesNothing(t *testing.T) {
	b := newBare(10, 4).show("one\r\nabcd世界ghij\r\n$ ")
	b.Resize(5, 4)
	if got, want := b.text(), "one|abcd|世界g|hij|$"; got != want || b.View(0).Scrollback != 1 {
		t.Errorf("narrower: got %q, want %q", got, want)
	}
	b.Resize(20, 2)
	if got, want := b.show("x").text(), "one|abcd世界ghij|$ x"; got != want {
		t.Errorf("wider: got %q, want %q", got, want)
	}
}

func TestViewIsScrolledAndStyled(t *testing.T) {
	got := newBare(10, 2).show("\x1b[31ma\r\nb\x1b[m\r\nc").View(5)
	want := View{Lines: []string{"\x1b[31ma\x1b[m", "\x1b[31mb\x1b[m"}, Cursor: uv.Pos(1, 2), Scrollback: 1, Scrolled: 1}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func buildLog(lines int) string {
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "\x1b[1;32m   Compiling\x1b[m crate-%d v0.3.1 \x1b[2m(/home/someone/src/project/crates/part)\x1b[m\r\n", i)
	}
	return log.String()
}

func TestMemoryIsBounded(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	b := newBare(160, 45)
	empty := heap() - before
	b.show(buildLog(3 * maxScrollback))
	if got := b.View(0).Scrollback; got != maxScrollback {
		t.Errorf("the scrollback has %d rows", got)
	}
	b.show("\x1b[?1049h" + buildLog(3*maxScrollback))
	full := heap() - before
	runtime.KeepAlive(b)
	if t.Logf("%d KB empty, %d KB full", empty>>10, full>>10); full > 5<<20 {
		t.Error("that is too much")
	}
}

var sgr = regexp.MustCompile("\x1b\\[[0-9;:]*m")

func TestRandomSequencesAreSafeToDraw(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	number := func() string { return pick("", "0", "1", "2", "4", "7", "19", "38", "99999999999") }
	for range 1000 {
		var output strings.Builder
		for range 60 {
			output.WriteString(pick(
				pick("x", "世", "\u0301", "\ufe0f", "\u200d", "🇳", "❤", "\u0600", "│", "\r", "\n", "\t", "\b", secret),
				"\x1b["+number()+pick("", ";", ":")+number()+pick(strings.Split("@ABCDEFGHIJKLMPSTXZ`abdefghlmrsu", "")...),
				pick("\x1b[?"+pick("6", "7", "47", "69", "1048", "1049")+pick("h", "l"), "\x1b"+pick("7", "8", "D", "E", "H", "M")),
				pick("世界", "abc", "\x00"+string([]byte{byte(1 + random.IntN(255))})),
			))
		}
		if checkOutput(t, output.String()); t.Failed() {
			t.Fatalf("after %q", output.String())
		}
	}
}

func FuzzOutput(f *testing.F) {
	for _, seed := range []string{
		"a世e\u0301👩‍💻\r\n\t\b" + secret, "\x1b[2;40r\x1b[9L\x00\x11\x1b[9M\x1bM\x1b[3S\x1b[3T", "\x1b[?69h\x1b[2;9s\x1b[4h世\x1b[2@\x1b[2P\n",
		"\x1b[9;19H\x1b7\x00\x01\x1b8x\x1b[?1049h\x00\x77\x1b[?1048lx\x1b[J", "\x1b]0;✳\a\x1bPq\x1b\\\x1bc", "\x1b[38;2;1;2;3;4:3;58:5:9mx\x1b[9b\x1b[1K\x1b[?6h\x1bH\x1b[g",
	} {
		f.Add(seed)
	}
	f.Fuzz(checkOutput)
}

// checkOutput takes each NUL and the byte after it for a resize.
func checkOutput(t *testing.T, output string) {
	b := newBare(20, 10)
	b.redactor.Add(secret)
	for i, part := range strings.Split(output, "\x00") {
		if i > 0 && part != "" {
			b.Resize(int(part[0]>>4), int(part[0]&15))
			part = part[1:]
		}
		b.show(part)
	}
	if b.screen.mishaps > 0 {
		t.Error("the emulator panicked")
	}
	for _, p := range b.screen.pages {
		for y, line := range p.grid.Lines {
			if known := len(line) - int(p.spare[y]); len(trimmed(line)) > known {
				t.Fatalf("row %d is taken to end at %d, but is %q", y, known, rowOf(line).styled)
			}
		}
	}
	b.Snapshot()
	b.Text()
	for _, scrollUp := range []int{0, 3} {
		view := b.View(scrollUp)
		if len(view.Lines) != b.screen.Height() {
			t.Fatalf("%d lines on a screen of %d", len(view.Lines), b.screen.Height())
		}
		for _, line := range view.Lines {
			text, styles := sgr.ReplaceAllString(line, ""), sgr.FindAllString(line, -1)
			if strings.ContainsFunc(text, unicode.IsControl) || !utf8.ValidString(text) || ansi.StringWidth(line) > b.screen.Width() ||
				len(styles) > 0 && styles[len(styles)-1] != ansi.ResetStyle {
				t.Fatalf("not safe to draw: %q", line)
			}
		}
	}
}

func BenchmarkOutput(b *testing.B) {
	for name, output := range map[string]string{
		"yes":       strings.Repeat("y\r\n", 10000),
		"build log": buildLog(1000),
		"wide":      strings.Repeat("日本語の文章と絵文字👩‍👩‍👧\r\n", 1000),
		"progress":  strings.Repeat("\r\x1b[K[=====>      ] 45% compiling", 1000),
	} {
		b.Run(name, func(b *testing.B) {
			term := newBare(160, 45)
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				term.show(output)
			}
		})
	}
}

func BenchmarkResize(b *testing.B) {
	term := newBare(160, 45).show(buildLog(maxScrollback))
	for i := 0; b.Loop(); i++ {
		term.screen.resize(159+i%2, 45)
		term.View(0)
	}
}

func BenchmarkView(b *testing.B) {
	term := newBare(160, 45).show(buildLog(maxScrollback))
	term.redactor.Add(secret)
	for b.Loop() {
		term.View(0)
	}
}
