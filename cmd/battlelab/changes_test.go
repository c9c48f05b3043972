package main

import (
	"path/filepath"
	"testing"
)

func TestTheChangesTabShowsEachFilesDiff(t *testing.T) {
	const secret = "made-up-7Kd2Lm9Qx4"
	u := newUser(t).withScripted()
	u.withShop()
	u.pipe(secret, 0, "var", "set", "token", "--secret")
	w := u.openSized(80, 24, "--harness", "scripted")
	w.WaitFor("idle")
	w.menu("C")
	w.WaitFor("No file has changed.")

	u.write(filepath.Join(u.project, ".gitignore"), ".env\nbin\n")
	u.write(filepath.Join(u.project, "cart/new.go"), "key := \""+secret+"\"\x1b[2J\n")
	w.Press("r")
	w.WaitFor("2 files", "M .gitignore", "A cart/new.go")
	w.Press("enter")
	w.WaitFor("file 1 of 2", "+ bin")
	w.Press("right")
	w.WaitFor("file 2 of 2", `+ key := "[secret]"`)
	w.Press("esc")
	w.WaitGone("file 2 of 2")
	w.Press("esc")
	w.WaitGone("▌Changes")

	u.write(filepath.Join(u.project, "later.txt"), "one\n")
	w.menu("C")
	w.WaitFor("3 files", "A later.txt")
}
