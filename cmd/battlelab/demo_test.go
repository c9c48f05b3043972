package main

import (
	"fmt"
	"os"
	"testing"
)

func TestDemoDoesTheMainJob(t *testing.T) {
	for _, size := range [][2]int{{160, 45}, {80, 24}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			u := newUser(t)
			w := u.openSized(size[0], size[1], "demo")
			w.WaitFor("demo: scripted", "Message Scripted agent", "Default mode")
			w.sendTemplate("Fix a bug", "A cent too much", "Fix this bug: A cent too much")
			w.answer("Make this change?", "cart/total.go", "math.Round")
			w.answer("Run this command?", "$ go test -v ./cart/...")
			w.WaitFor("The tests pass.", "Done", "idle")
			w.quit()

			left, err := os.ReadDir(u.folder("tmp"))
			must(t, err)
			want(t, "the files left behind", len(left), 0)
			_, err = os.Stat(u.paths.State)
			want(t, "the user's own state is untouched", os.IsNotExist(err), true)
		})
	}
}
