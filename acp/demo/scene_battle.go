package demo

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

const (
	roundedLine = "math.Round(line.Net() * (1 + taxRate))"
	plainLine   = "line.Net() * (1 + taxRate)"
)

// workshop opens the session's directory if it is a git worktree inside the demo's own home, and otherwise gives nil.
// No link leads a write out of what it opens.
func (t *turn) workshop() *os.Root {
	home, err := filepath.EvalSymlinks(t.agent.home)
	if t.agent.home == "" || err != nil {
		return nil
	}
	inside, err := filepath.Rel(home, t.dir)
	outer, rootErr := os.OpenRoot(home)
	if rootErr != nil {
		return nil
	}
	defer outer.Close()
	if link, linkErr := outer.Stat(filepath.Join(inside, ".git")); cmp.Or(err, linkErr) != nil || link.IsDir() {
		return nil
	}
	root, _ := outer.OpenRoot(inside) // nil on a failure
	return root
}

// compete is the fix as a contender makes it: for real, and as well as its model and effort allow.
func compete(t *turn, dir *os.Root) {
	const file, tests = "cart/total.go", "cart/total_test.go"
	t.think("A total that is off by a cent usually means rounding in more than one place.")
	t.pause(beat)
	switch {
	case t.current(modelOption) == "scripted-mini":
		if t.replace(dir, file, "int(math.Round(sum))", "int(math.Floor(sum))") {
			t.say("The sum is now rounded down.")
		}
	case t.current(effortOption) == "high":
		t.think("Each line is rounded, and then the sum. A test should hold the fix in place.")
		const row = "\t\t{\"one line\""
		if t.replace(dir, file, roundedLine, plainLine) && t.replace(dir, tests, row, "\t\t{\"two small lines\", []Line{{3, 1}, {3, 1}}, 7},\n"+row) {
			t.say("Each line was rounded, and then the sum. Now it is rounded **once**, and a new test covers that.")
		}
	default:
		if t.replace(dir, file, roundedLine, plainLine) {
			t.say("Lines are no longer rounded before they are added.")
		}
	}
}

// replace reports whether it has changed the file.
func (t *turn) replace(dir *os.Root, name, old, with string) bool {
	content, err := dir.ReadFile(name)
	before := string(content)
	if err != nil || !strings.Contains(before, old) {
		t.say("My script has nothing left to change in `" + name + "`.")
		return false
	}
	after := strings.Replace(before, old, with, 1)
	if !t.edit(name, before, after) {
		return false
	}
	t.err = errors.Join(t.err, dir.WriteFile(name, []byte(after), 0o600))
	return t.err == nil
}
