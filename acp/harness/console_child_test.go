package harness

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/term"

	"battlelab/acp/acptest/rig"
)

const childVariable = "CONSOLE_CHILD"

func TestMain(m *testing.M) {
	if quirk := os.Getenv(childVariable); quirk != "" {
		(&child{quirk: quirk, dialog: quirk == "dialog first"}).run()
		return
	}
	rig.Main(m)
}

// child is a small interface in the manner of Codex's. It notes what it is made to do in the file "done".
type child struct {
	quirk, prompt string
	dialog        bool
	pasted        time.Time
}

func (c *child) run() {
	if _, err := term.MakeRaw(0); err != nil {
		panic(err)
	}
	fmt.Print("\x1b[?2004h")
	for in := bufio.NewReader(os.Stdin); ; {
		c.draw()
		key, _, err := in.ReadRune()
		if err != nil {
			return
		}
		if key != '\x1b' {
			c.press(key)
			continue
		}
		var paste string
		for !strings.HasSuffix(paste, "\x1b[201~") && err == nil {
			var more string
			more, err = in.ReadString('~')
			paste += more
		}
		c.prompt += strings.TrimSuffix(strings.TrimPrefix(paste, "[200~"), "\x1b[201~")
		c.pasted, c.dialog = time.Now(), c.dialog || c.quirk == "dialog after paste"
	}
}

func (c *child) press(key rune) {
	switch {
	case c.dialog && key == '\r':
		c.dialog = false
		c.note("approved")
	case c.dialog || key == '\x0b':
	case key == '\x15':
		c.prompt = ""
	case key != '\r':
		c.prompt += string(key)
	case c.quirk == "absorbs" && time.Since(c.pasted) < 400*time.Millisecond:
	default:
		c.note(c.prompt)
		c.prompt = ""
		fmt.Print("\x1b]7501;state=working\x07")
	}
}

func (c *child) draw() {
	if c.dialog {
		fmt.Print("\x1b[H\x1b[2J› 1. Yes\r\n  2. No")
		return
	}
	shown := strings.ReplaceAll(c.prompt[:min(len(c.prompt), 40)], "\n", " ")
	fmt.Printf("\x1b[H\x1b[2J────\r\n› %s\x1b7\r\n────\x1b8\x1b]7501;state=idle\x07", shown)
}

func (c *child) note(what string) {
	done, _ := os.ReadFile("done")
	if err := os.WriteFile("done", append(done, "<"+what+">"...), 0o600); err != nil {
		panic(err)
	}
}
